"""Claude Code: the server in `.claude.json` or a project's `.mcp.json`, the hooks in `settings.json`."""

import os
from pathlib import Path
from typing import Any

from scoped_memory.hosts.edits import edit_json, parse_json, read_text, table_at
from scoped_memory.hosts.hook_entries import edit_hooks
from scoped_memory.hosts.setup import SERVER_NAME, Host, Plan, Setup, server_command, settings_folder


def _servers_file(project: Path | None) -> Path:
    if project:
        return project / ".mcp.json"
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~").expanduser().absolute() / ".claude.json"


def _hooks_file(project: Path | None) -> Path:
    return settings_folder(project, ".claude", "CLAUDE_CONFIG_DIR") / "settings.json"


def _plan(project: Path | None, setup: Setup | None) -> Plan:
    path = _servers_file(project)

    def change(document: dict[str, Any]) -> None:
        if setup:
            entry = table_at(path, table_at(path, document, "mcpServers"), SERVER_NAME)
            entry.update(type="stdio", command=setup.server[0], args=setup.server[1:])
        elif "mcpServers" in document and SERVER_NAME in (servers := table_at(path, document, "mcpServers")):
            del servers[SERVER_NAME]
            if not servers:
                del document["mcpServers"]

    changes = [*edit_json(path, change), *edit_hooks(_hooks_file(project), setup.hooks if setup else {})]
    approval = " and approve the server when it asks" if project else ""
    return Plan(changes, [f"Restart Claude Code{approval}; /mcp then lists {SERVER_NAME}."])


def _registered(project: Path | None) -> list[str] | None:
    path = _servers_file(project)
    return server_command(table_at(path, parse_json(path, read_text(path)), "mcpServers").get(SERVER_NAME))


HOST = Host(_plan, _registered, _hooks_file, "CLAUDE.md")
