import pytest

from scoped_memory import CodeIndex
from scoped_memory.cli.commands import COMMANDS
from scoped_memory.cli.main import main


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(name, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([name, "--help"])
    assert capsys.readouterr().out.startswith(f"usage: scoped-memory {name}")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [([], "a command is required"), (["ingset"], "Did you mean `ingest`?"), (["ingest", "--fast"], "--fast")],
)
def test_bad_usage_is_a_json_error(cli, arguments, cause):
    assert cause in cli(*arguments).error


def test_a_fault_of_ours_is_told_apart_from_a_refusal(cli, monkeypatch):
    monkeypatch.delenv("SCOPED_MEMORY_DEBUG")
    monkeypatch.setattr(CodeIndex, "ingest", None)
    outcome = cli("ingest")
    assert outcome.status == 70 and outcome.err.startswith('{"error": "A fault in scoped-memory (TypeError')
