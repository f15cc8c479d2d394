"""Tools that only `--tools all` includes."""

from mcp_server.tool import Tool
from mcp_server.tools import knowledge, memory, vault

TOOLS: list[Tool] = [*memory.EXTRA_TOOLS, *knowledge.TOOLS, *vault.TOOLS]
