"""The script behind the GitHub Action, on real repositories."""

import json
import os
import subprocess
import sys

import pytest
import yaml

from scoped_memory.hosts.setup import program
from tests.support import CHECKOUT, commit, git, make_repo, write

PROJECT = {
    "pricing.py": "def total(items):\n    return sum(items)\n",
    "cart.py": "from pricing import total\n\ndef checkout(items):\n    return total(items)\n",
    "tests/test_pricing.py": "from pricing import total\n\ndef test_total():\n    assert total([1])\n",
}


@pytest.fixture
def refresh(tmp_path):
    """Returns the step's outputs and the job's summary."""
    outputs, summary = tmp_path / "outputs", tmp_path / "summary"

    def run(root, base, *options):
        for path in (outputs, summary):
            path.write_text("")
        script = [sys.executable, CHECKOUT / "scripts/refresh-index", "--program", program("scoped-memory")]
        done = subprocess.run(
            [*script, f"--bundle={tmp_path / 'cache/index.bundle'}", f"--base={base}", *options, "--", root],
            env={**os.environ, "GITHUB_OUTPUT": str(outputs), "GITHUB_STEP_SUMMARY": str(summary)},
            capture_output=True,
            text=True,
        )
        if done.returncode:
            return None, json.loads(done.stderr)["error"]
        return dict(line.split("=", 1) for line in outputs.read_text().splitlines()), summary.read_text(
            "utf-8"
        )

    return run


def test_a_later_run_parses_only_what_changed_and_reports_it(refresh, cli, tmp_path):
    repo = make_repo(tmp_path / "repo", PROJECT)
    first, summary = refresh(repo, "0" * 40)
    assert first["parsed"] == "3"
    assert "fetch-depth: 0" in summary
    assert first.keys() == yaml.safe_load((CHECKOUT / "action.yml").read_text())["outputs"].keys()

    git(repo, "branch", "feature")
    base = commit(write(repo, {"only_on_main.py": "LATER = 1\n"}))
    git(repo, "checkout", "-q", "feature")
    commit(write(repo, {"pricing.py": "def total(items, tax=0):\n    return sum(items) + tax\n"}))
    git(tmp_path, "clone", "-q", repo, "clone")
    second, summary = refresh(tmp_path / "clone", base)
    assert second["parsed"] == "1"
    assert second["digest"] == cli("ingest", repo).json["digest"]
    plain = summary.replace("\\", "")
    assert all(text in plain for text in ("tax=0", "cart.py", "tests/test_pricing.py"))
    assert "only_on_main" not in plain
    assert refresh(tmp_path / "clone", "origin/main...")[1].partition("\n")[2] == summary.partition("\n")[2]
    assert git(tmp_path / "clone", "status", "--porcelain") == ""


def test_a_damaged_bundle_is_reported_and_replaced(refresh, cli, tmp_path):
    repo = make_repo(tmp_path / "repo", PROJECT)
    write(tmp_path, {"cache/index.bundle": b"damaged"})
    outputs, summary = refresh(repo, "--no-such-revision")
    assert "was not used" in summary
    assert cli("ingest", repo, "--from-bundle", outputs["bundle"]).json["parsed"] == 0


def test_a_refusal_fails_the_step_with_its_message(refresh, tmp_path):
    assert "does not exist" in refresh(tmp_path / "missing", "")[1]
