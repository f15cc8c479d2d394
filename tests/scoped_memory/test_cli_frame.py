import re

import pytest

from scoped_memory import CodeIndex
from scoped_memory.cli.commands import COMMANDS
from scoped_memory.cli.main import main


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([name, "--help"])
    assert capsys.readouterr().out.startswith(f"usage: scoped-memory {name}")


def test_help_leads_with_a_few_commands_and_lists_each_once(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--help"])
    groups = [re.findall(r"(?m)^  ([a-z-]+)  ", text) for text in capsys.readouterr().out.split("\n\n")]
    groups = [names for names in groups if COMMANDS.keys() & names]
    assert len(groups[0]) <= 8 and {"install", "engineering-context", "remember"} <= set(groups[0])
    assert sorted(name for names in groups for name in names) == sorted(COMMANDS)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "a command is required"),
        (["ingset"], "Did you mean `ingest`?"),
        (["ingest", "--fast"], "--fast"),
        (["status", "--home", "elsewhere"], "--home goes before the command"),
        (["engineering-context", "where is the cart"], "go after --query"),
        (["recall", "carts"], "go after --query"),
    ],
)
def test_bad_usage_is_a_json_error(cli, arguments, cause):
    assert cause in cli(*arguments).error


def test_a_fault_of_ours_is_told_apart_from_a_refusal(cli, monkeypatch):
    monkeypatch.delenv("SCOPED_MEMORY_DEBUG")
    monkeypatch.setattr(CodeIndex, "ingest", None)
    outcome = cli("ingest")
    assert outcome.status == 70 and outcome.err.startswith('{"error": "A fault in scoped-memory (TypeError')
