"""DeepSeek Harness: rows in a patch file, kept between two marker comments."""

import json
from pathlib import Path
from textwrap import indent
from typing import Any

import yaml

from scoped_memory.hosts.edits import edit_text, marked_block, read_text, refusal, split_at_block
from scoped_memory.hosts.hook_entries import edit_hooks
from scoped_memory.hosts.setup import (
    SERVER_NAME,
    Host,
    Plan,
    Setup,
    server_command,
    settings_folder,
    shell_command,
)

_BRIDGE = "@deepseek-ai/dsh-hooks-codex"


def _folder(project: Path | None) -> Path:
    return settings_folder(project, ".dsh", "DSH_HOME")


def _patch_file(project: Path | None) -> Path:
    return _folder(project) / ("scoped-memory.cordis.yml" if project else "cordis.patch.yml")


def _hooks_file(project: Path | None) -> Path:
    return _folder(project) / "scoped-memory-hooks.json"


def _has_bridge() -> bool:
    """Older harnesses lack the plugin that runs hooks, and none starts if a row names a missing one."""
    profiles = _folder(None) / "profiles"
    folders = [manifest.parent for manifest in profiles.glob("*/package.json")]
    return any(
        places and all((place / "node_modules" / _BRIDGE).is_dir() for place in places)
        for places in ([profiles], folders)
    )


def patch_rows(server: list[str], hooks_file: str | None) -> str:
    def quoted(value: object) -> str:
        return json.dumps(value, ensure_ascii=False)

    rows = (
        "- insert:\n"
        "    - id: scoped-memory\n"
        '      name: "@deepseek-ai/dsh-mcp-client"\n'
        "      config:\n"
        "        transport: stdio\n"
        f"        serverName: {SERVER_NAME}\n"
        f"        command: {quoted(server[0])}\n"
        f"        args: {quoted(server[1:])}\n"
    )
    if hooks_file:
        rows += (
            "    - id: scoped-memory-hooks\n"
            f"      name: {quoted(_BRIDGE)}\n"
            "      config:\n"
            f"        configPath: {quoted(hooks_file)}\n"
        )
    return rows


def _parse(path: Path, text: str) -> yaml.SequenceNode | None:
    try:
        patches = yaml.compose(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise refusal(path, f"it is not YAML ({' '.join(str(error).split())})") from error
    if patches is not None and not isinstance(patches, yaml.SequenceNode):
        raise refusal(path, "it does not hold a list of patches")
    return patches


def _our_config(path: Path, text: str) -> dict[str, Any] | None:
    # The base loader builds only strings, lists and tables, and leaves `!!js` expressions as text.
    for patch in yaml.load(text, yaml.BaseLoader) if _parse(path, text) else []:
        for row in patch.get("insert", []) if isinstance(patch, dict) else []:
            config = row.get("config") if isinstance(row, dict) else None
            if isinstance(config, dict) and config.get("serverName") == SERVER_NAME:
                return config
    return None


def _rewrite(path: Path, text: str, rows: str | None) -> str:
    patches = _parse(path, text)
    around = split_at_block(path, text)
    if _our_config(path, "".join(around) if around else text):
        raise refusal(path, f"it has a row for {SERVER_NAME} that `install` did not write; remove that row")
    if rows is None:
        rest = "".join(around) if around else text
        # The harness rejects a file that holds only comments, or nothing.
        needs_list = around and (rest.strip() or path.is_symlink()) and not _parse(path, rest)
        return rest + "[]\n" if needs_list else rest
    if patches and patches.flow_style:
        if patches.value:
            raise refusal(path, "its list is in brackets; write each patch after a `- `")
        text = text[: patches.start_mark.index] + text[patches.end_mark.index :].removeprefix("\n")
    before, after = around or (text and text.removesuffix("\n") + "\n", "")
    margin = patches.start_mark.column if patches and patches.value else 0
    changed = before + marked_block(indent(rows, " " * margin)) + after
    _parse(path, changed)
    return changed


def _plan(project: Path | None, setup: Setup | None) -> Plan:
    path, hooks_file = _patch_file(project), _hooks_file(project)
    hooks = setup.hooks if setup and _has_bridge() else {}
    shown_file = hooks_file.relative_to(project) if project else hooks_file
    rows = setup and patch_rows(setup.server, shown_file.as_posix() if hooks else None)
    changes = [*edit_text(path, lambda text: _rewrite(path, text, rows)), *edit_hooks(hooks_file, hooks)]
    notes = [f"The tools appear as mcp__{SERVER_NAME}__*."]
    if project:
        start = shell_command(["dsh", "web", "--patch", path.relative_to(project).as_posix()])
        notes.append(f"The harness has no project settings; start it in the project's root with `{start}`.")
    if setup and setup.hooks and not hooks:
        notes.append(
            f"The hooks need {_BRIDGE}. Start the harness once (from 0.1.5 it brings that along)"
            " or add it to each profile with `dsh plugin`, then install again."
        )
    return Plan(changes, notes)


def _registered(project: Path | None) -> list[str] | None:
    path = _patch_file(project)
    return server_command(_our_config(path, read_text(path)))


HOST = Host(_plan, _registered, _hooks_file, "AGENTS.md")
