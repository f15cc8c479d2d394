"""Standard input and output, with a moment to finish after the client's last message."""

import os
import signal
import threading
from typing import Any

import anyio
import mcp_types as types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

# The SDK drops every open request when input ends, which would leave `... | scoped-memory-mcp` unanswered.
_GRACE_SECONDS = 2
# For a cancelled call to notice. Every write is a transaction, so one that does not may be cut off.
_EXIT_SECONDS = 1.5


def serve(server: Server[Any]) -> None:
    """Returns when the client has gone, and sees to it that the process then ends."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        anyio.run(_converse, server)
    except* BrokenPipeError:
        pass
    last_resort = threading.Timer(_EXIT_SECONDS, os._exit, [0])
    last_resort.daemon = True
    last_resort.start()


async def _converse(server: Server[Any]) -> None:
    unanswered: set[object] = set()
    to_server, server_input = anyio.create_memory_object_stream[SessionMessage | Exception]()
    server_output, from_server = anyio.create_memory_object_stream[SessionMessage]()

    async def pass_in() -> None:
        async with to_server:
            async for item in incoming:
                if isinstance(item, SessionMessage) and isinstance(item.message, types.JSONRPCRequest):
                    unanswered.add(item.message.id)
                await to_server.send(item)
            with anyio.move_on_after(_GRACE_SECONDS):
                while unanswered:
                    await anyio.sleep(0.01)

    async def pass_out() -> None:
        async with outgoing, from_server:
            async for item in from_server:
                await outgoing.send(item)
                if isinstance(item.message, types.JSONRPCResponse | types.JSONRPCError):
                    unanswered.discard(item.message.id)

    async with stdio_server() as (incoming, outgoing), anyio.create_task_group() as tasks:
        tasks.start_soon(pass_in)
        tasks.start_soon(pass_out)
        async with server_output:
            await server.run(server_input, server_output, server.create_initialization_options())
