"""package.json, pnpm-workspace.yaml, and the compiler settings of tsconfig.json and jsconfig.json."""

import re
from typing import Any

from extractors.facts import MalformedError, Manifest
from extractors.manifests.documents import json_object, present, string_at, strings_at, table_at

_DEPENDENCY_KEYS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
# In the order in which they are likely to name source rather than a build.
_MAIN_KEYS = ("source", "types", "typings", "module", "main")
_LINK_PROTOCOLS = ("file:", "link:", "portal:")
_CONFIG_KEYS = ('"compilerOptions"', '"extends"', '"references"')


def package_json(text: str) -> Manifest:
    package = json_object(text)
    versions = {
        name: version if isinstance(version, str) else ""
        for key in _DEPENDENCY_KEYS
        for name, version in table_at(package, key).items()
    }
    commands = strings_at(package, "bin") + strings_at(list(table_at(package, "bin").values()))
    settings = present(
        entry_points=list(dict.fromkeys(commands + strings_at(package, "main"))),
        main=[path for key in _MAIN_KEYS for path in strings_at(package, key)],
        exports=_subpaths(package.get("exports")),
        imports=_subpaths(package.get("imports")),
        workspaces=strings_at(package, "workspaces") or strings_at(package, "workspaces", "packages"),
        links={
            name: version.partition(":")[2]
            for name, version in versions.items()
            if version.startswith(_LINK_PROTOCOLS) and "//" not in version
        },
        local=sorted(name for name, version in versions.items() if version.startswith("workspace:")),
    )
    scripts = sorted(table_at(package, "scripts"))
    return Manifest(string_at(package, "name"), sorted(versions), scripts, settings)


def _subpaths(declared: Any) -> dict[str, list[str]]:
    """The targets of each subpath of `exports` or `imports`, under any condition."""
    if isinstance(declared, dict) and any(key.startswith((".", "#")) for key in declared):
        return {subpath: _targets(value) for subpath, value in declared.items()}
    return {".": _targets(declared)} if declared else {}


def _targets(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        options = value.values() if isinstance(value, dict) else value
        return list(dict.fromkeys(target for option in options for target in _targets(option)))
    return [value] if isinstance(value, str) and "://" not in value else []


def pnpm_workspace(text: str) -> Manifest:
    """Only the `packages` list is read, in block or flow style."""
    listed = re.search(r"""(?m)^["']?packages["']? *+:(.*+(?:\n(?:[ \t#\]-].*+)?)*+)""", text)
    items = re.sub(r"(?m)(?:^|\s)#.*|^[ \t]*+- ", " ", listed[1] if listed else "")
    patterns = re.findall(
        r"""["']([^"'\n]++)|([^\s"',\[\]]++)""", re.sub(r"""["'](?=[\s,\]]|$)""", "\n", items)
    )
    return Manifest(settings=present(workspaces=[quoted or bare for quoted, bare in patterns]))


def compiler_config(text: str) -> Manifest | None:
    """What a JSON file says about finding modules, if it is a compiler's configuration."""
    if not any(key in text for key in _CONFIG_KEYS):
        return None
    try:
        config = json_object(text)
    except MalformedError:
        if re.match(r'\s*\{(?s:.*?)"compilerOptions"\s*:', text):
            raise
        return None
    options = table_at(config, "compilerOptions")
    references = config.get("references")
    settings = present(
        extends=[name for name in strings_at(config, "extends") if "://" not in name],
        references=[path for item in references for path in strings_at(item, "path")]
        if isinstance(references, list)
        else [],
    )
    if not settings and "compilerOptions" not in config:
        return None
    # An empty or null value matters here: it overrides the one inherited.
    settings |= {key: strings_at(config, key) for key in ("include", "files") if key in config}
    settings |= {key: string_at(options, key) for key in ("outDir", "rootDir") if key in options}
    if "baseUrl" in options:
        settings["baseUrl"] = None if options["baseUrl"] is None else string_at(options, "baseUrl")
    if "rootDirs" in options:
        settings["rootDirs"] = strings_at(options, "rootDirs")
    if "paths" in options:
        aliases = table_at(options, "paths")
        settings["paths"] = {alias: _targets(targets) for alias, targets in aliases.items()}
    return Manifest(settings=settings)
