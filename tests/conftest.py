import os

import pytest

from scoped_memory.cli.main import main
from tests.support import GIT_ENVIRONMENT, Outcome


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keeps every test away from the real home and the user's Git settings."""
    user = tmp_path_factory.mktemp("user")
    for name in list(os.environ):
        if name.startswith(("SCOPED_MEMORY_", "XDG_", "GIT_", "CODEX_", "CLAUDE_", "DSH_")):
            monkeypatch.delenv(name)
    settings = {"HOME": user, "USERPROFILE": user, "SCOPED_MEMORY_HOME": user / "store", **GIT_ENVIRONMENT}
    for name, value in settings.items():
        monkeypatch.setenv(name, str(value))
    return user / "store"


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process."""

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run
