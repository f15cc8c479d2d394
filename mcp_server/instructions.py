"""What the server tells a model about itself. Hosts may show only the first 512 characters."""

from scoped_memory.legend import CODE_LEGEND, MEMORY_LEGEND

_CODE = "Ask memory_engineering_context before searching or reading files. It is always fresh."
_MEMORY = "Recall before a task; remember decisions and dead ends that the code does not show."
_ARGUMENTS = "project_root is absolute. token_budget: 128-100000, default 2000."


def instructions(choice: str | None) -> str:
    """For a value of `--tools`."""
    code, memory = choice != "memory", choice != "code"
    return " ".join(
        filter(None, [code and _CODE, memory and _MEMORY, _ARGUMENTS, code and CODE_LEGEND, MEMORY_LEGEND])
    )
