import json
import os
from contextlib import suppress

import pytest

from packer.ranks import TABLE_FOLDER, load_table
from packer.tokens import DEFAULT_TOKENIZER
from scoped_memory.cli.main import main
from tests.support import GIT_ENVIRONMENT, Outcome


@pytest.fixture(scope="session")
def rank_tables(tmp_path_factory):
    """Built once and linked into each test's home."""
    folder = tmp_path_factory.mktemp("ranks")
    load_table(folder, DEFAULT_TOKENIZER)
    return folder / TABLE_FOLDER


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch, rank_tables):
    """Keeps every test away from the real home and the user's Git settings."""
    user = tmp_path_factory.mktemp("user")
    for name in list(os.environ):
        if name.startswith(("SCOPED_MEMORY_", "XDG_", "GIT_", "CODEX_", "CLAUDE_", "DSH_")):
            monkeypatch.delenv(name)
    settings = {"HOME": user, "USERPROFILE": user, "SCOPED_MEMORY_HOME": user / "store", **GIT_ENVIRONMENT}
    for name, value in settings.items():
        monkeypatch.setenv(name, str(value))
    (user / "store").mkdir(mode=0o700)
    # Windows may forbid links; the table is then built again where it is needed.
    with suppress(OSError):
        (user / "store" / TABLE_FOLDER).symlink_to(rank_tables, target_is_directory=True)
    return user / "store"


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process."""

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def mcp_tool(home):
    """Calls a tool of `--tools all` through the SDK's client, with the server in this process.

    The outcome has status 2 and the text in `err` when the result is marked as an error.
    """
    import anyio
    from mcp import Client

    from mcp_server.call import Workspace
    from mcp_server.server import build_server
    from mcp_server.tools import select_tools

    server = build_server(Workspace(home, roots=[], time_limit=60), select_tools("all"), "")

    async def call(name, arguments):
        async with Client(server) as client:
            return await client.call_tool(name, arguments)

    def run(name, /, **arguments):
        result = anyio.run(call, name, json.loads(json.dumps(arguments, default=os.fspath)))
        (block,) = result.content
        return Outcome(2, "", block.text) if result.is_error else Outcome(0, block.text, "")

    return run
