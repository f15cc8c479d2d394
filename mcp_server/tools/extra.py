"""Tools that only `--tools all` includes."""

from mcp_server.tool import Tool

TOOLS: list[Tool] = []
