"""What the server tells a model about itself. Hosts may show only the first 512 characters."""

from collections.abc import Sequence

from mcp_server.tool import Tool
from scoped_memory.legend import CODE_LEGEND, MEMORY_LEGEND

# Each with the tool that it is of no use without.
_SENTENCES = [
    (
        "memory_engineering_context",
        "Ask memory_engineering_context before searching or reading files. It is always fresh.",
    ),
    ("memory_recall", "Recall before a task."),
    ("memory_remember", "Remember decisions and dead ends that the code does not show."),
    (None, "project_root is absolute. token_budget: 128-100000, default 2000."),
    ("memory_engineering_context", CODE_LEGEND),
    (None, MEMORY_LEGEND),
]


def instructions(tools: Sequence[Tool]) -> str:
    offered = {None, *(tool.name for tool in tools)}
    return " ".join(sentence for tool, sentence in _SENTENCES if tool in offered)
