"""Tools for the home's vault. Making one, `--global` and the audit are left to the command line."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from mcp_server.tool import FLAG, INTEGER, OBJECT, TEXT, TEXTS, Tool

if TYPE_CHECKING:
    from mcp_server.call import Call

_CALLER = {"actor": TEXT, "session_id": TEXT}


def _vault(method: str) -> Callable[..., object]:
    def run(call: "Call", actor: str | None = None, session_id: str | None = None, **given: Any) -> object:
        from scoped_memory import Vault

        vault = Vault(home=call.store.home, actor=actor or call.actor, session_id=session_id)
        return getattr(vault, method)(**given)

    return run


TOOLS: list[Tool] = [
    Tool(
        "memory_vault_search",
        "Search the shared Markdown vault. r=[v,title,excerpt,path], n=[line,type,status,verified]."
        " filters: front-matter values, such as memory_type, status, project_id.",
        {"query!": TEXT, "filters": OBJECT, "limit": INTEGER, "token_budget": INTEGER, "actor": TEXT},
        "RI",
        _vault("search"),
    ),
    Tool(
        "memory_vault_claim",
        "Claim the vault notes that you write or edit. conflicts lists other sessions at work on them.",
        {"files!": TEXTS, "release": FLAG, **_CALLER},
        "I",
        _vault("claim"),
    ),
    Tool(
        "memory_vault_closeout",
        "Check this session's claimed notes; commit commits just those. If not ok, mend the problems.",
        {"commit": FLAG, "dry_run": FLAG, "allow_warnings": FLAG, "message": TEXT, **_CALLER},
        "",
        _vault("closeout"),
    ),
]
