"""Tools that only `--tools all` includes."""

from mcp_server.tool import Tool
from mcp_server.tools import memory, vault

TOOLS: list[Tool] = [*memory.EXTRA_TOOLS, *vault.TOOLS]
