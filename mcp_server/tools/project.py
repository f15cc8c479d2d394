"""Tools that every selection includes."""

from mcp_server.tool import Tool

TOOLS: list[Tool] = []
