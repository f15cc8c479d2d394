import json
import shutil

import pytest

from scoped_memory import Vault
from tests.support import GIT_ENVIRONMENT, git, write


@pytest.fixture(autouse=True)
def no_host(monkeypatch):
    monkeypatch.delenv("CLAUDECODE", raising=False)


@pytest.fixture(scope="session")
def new_vault(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vault")
    with pytest.MonkeyPatch.context() as patch:
        for name, value in GIT_ENVIRONMENT.items():
            patch.setenv(name, value)
        Vault(folder / "notes", home=folder / "home").init()
    return folder / "notes"


class Desk:
    """The home's vault, and what a session does in it."""

    def __init__(self, root, cli):
        self.root, self.cli = root, cli

    def __call__(self, *arguments):
        outcome = self.cli("vault", *arguments)
        assert outcome.status in (0, 1), outcome.err
        result = json.loads(outcome.out)
        assert outcome.status == (result.get("ok") is False)
        return result

    def write(self, files):
        write(self.root, files)

    def found(self, *arguments):
        return [row[3] for row in self("search", *arguments)["r"]]

    def claim(self, actor, files):
        self.write(files)
        return self("claim", "--file", *files, "--actor", actor, "--session-id", f"{actor}-session")

    def closeout(self, actor, *options):
        return self("closeout", "--actor", actor, "--session-id", f"{actor}-session", *options)

    def files_of(self, commit="HEAD"):
        return git(self.root, "show", "-z", "--name-only", "--format=", commit).split("\0")[:-1]

    def hook(self, name, script):
        path = write(self.root, {f".git/hooks/{name}": f"#!/bin/sh\n{script}\n"}) / ".git/hooks" / name
        path.chmod(0o755)
        return path


@pytest.fixture
def vault(new_vault, tmp_path, home, cli):
    root = shutil.copytree(new_vault, tmp_path.resolve() / "notes", ignore=shutil.ignore_patterns("*.sample"))
    (home / "vault-path").write_text(str(root), encoding="utf-8")
    return Desk(root, cli)


@pytest.fixture
def days_pass(monkeypatch):
    import time

    def move(days):
        real = time.time_ns
        monkeypatch.setattr(time, "time_ns", lambda: real() + int(days * 86_400e9))

    return move
