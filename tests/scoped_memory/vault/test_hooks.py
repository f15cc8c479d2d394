import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from scoped_memory.vault.caller import session_hash
from tests.support import run_cli


@pytest.fixture
def hook(cli, monkeypatch, tmp_path):
    def send(name, *options, session_id="codex-session", **more):
        event = {"hook_event_name": name, "cwd": str(tmp_path), "session_id": session_id, **more}
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps(event).encode())))
        return cli("hook", name, *options).json

    return send


def test_the_start_hook_passes_the_session_on_to_the_host_s_commands(vault, tmp_path):
    """This process is the host."""

    def start(session_id, source):
        event = {"cwd": str(tmp_path), "session_id": session_id, "source": source}
        return run_cli("hook", "SessionStart", input=json.dumps(event).encode()).json

    context = start("first", "startup")["hookSpecificOutput"]["additionalContext"]
    assert json.dumps(str(vault.root)) in context and 'session_id="first"' in context
    start("second", "clear")
    assert run_cli("vault", "claim", "--file", "INDEX.md").json["session"] == session_hash("second")
    start("third", "startup")
    assert "--session-id" in run_cli("vault", "claim", "--file", "INDEX.md").error


@pytest.mark.skipif(os.name != "posix", reason="needs sh")
def test_claude_code_gets_the_session_as_a_variable(vault, hook, tmp_path, monkeypatch):
    monkeypatch.setenv("CLAUDE_ENV_FILE", str(tmp_path / "env"))
    hook("SessionStart", session_id="it's $HOME")
    script = '. "$CLAUDE_ENV_FILE"; printf %s "$SCOPED_MEMORY_SESSION_ID"'
    assert subprocess.check_output(["sh", "-c", script]) == b"it's $HOME"


def test_without_a_vault_the_hooks_do_nothing_for_it(hook, home):
    assert hook("SessionStart") == hook("Stop", "--closeout") == {"continue": True}
    assert not (home / "sessions").exists()


def test_the_stop_hook_reminds_a_session_once(vault, hook):
    assert hook("Stop") == {"continue": True}
    vault.claim("codex", {"a.md": "heron"})
    assert hook("Stop", session_id="another") == {"continue": True}
    reply = hook("Stop")
    assert reply["decision"] == "block" and "a.md" in reply["reason"]
    vault.claim("codex", {"b.md": "stork"})
    assert hook("Stop") == {"continue": True} and "a.md" not in vault.files_of()


def test_the_stop_hook_closes_out_and_never_blocks_twice_for_one_cause(vault, hook):
    vault.claim("codex", {"a.md": "password: hunter22x"})
    assert "a.md:1" in hook("Stop", "--closeout")["reason"]
    assert hook("Stop", "--closeout") == {"continue": True}
    vault.write({"a.md": "heron", "b.md": "stork"})
    assert "b.md" in hook("Stop", "--closeout")["reason"] and vault.files_of() == ["a.md"]


def test_install_adds_the_stop_hook_only_on_request(cli):
    def stop_hooks(*options):
        assert cli("install", "claude", *options).json
        return json.loads((Path.home() / ".claude/settings.json").read_text())["hooks"].get("Stop")

    ((entry,),) = (group["hooks"] for group in stop_hooks("--stop-hook", "closeout"))
    assert entry["command"].endswith("hook Stop --closeout") and entry["timeout"] > 15
    assert stop_hooks("--stop-hook", "remind")[0]["hooks"][0]["command"].endswith("hook Stop")
    assert stop_hooks() is None
