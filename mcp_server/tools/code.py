"""Tools that ask about the code."""

from mcp_server.tool import Tool

TOOLS: list[Tool] = []
