"""Tools that keep and recall memories."""

from mcp_server.tool import Tool

TOOLS: list[Tool] = []
