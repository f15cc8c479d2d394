"""The tools, one module per group."""

from mcp_server.tool import Tool
from mcp_server.tools import code, extra, memory, project

GROUPS = {"code": code.TOOLS, "memory": memory.TOOLS, "extra": extra.TOOLS}
DEFAULT_GROUPS = ("code", "memory")


def select_tools(choice: str | None = None, *, read_only: bool = False) -> list[Tool]:
    """The tools for a value of `--tools`."""
    groups = DEFAULT_GROUPS if choice is None else GROUPS if choice == "all" else [choice]
    tools = [*project.TOOLS, *(tool for group in groups for tool in GROUPS[group])]
    return [tool for tool in tools if not (read_only and tool.writes)]
