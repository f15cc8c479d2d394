"""pyproject.toml, setup.cfg, Pipfile and requirements files."""

import re
from collections.abc import Iterable
from typing import Any

from extractors.facts import MalformedError, Manifest
from extractors.manifests.documents import list_at, present, string_at, strings_at, table_at, toml_table

# A name, followed by what may follow one: a path, a URL or an archive's file name is no match.
_REQUIREMENT = re.compile(
    r"\s*+([A-Za-z0-9][\w.-]*+)(?<!\.whl)(?<!\.zip)(?<!\.gz)\s*+(?:$|[\[(<>=!~;#\\]|@|--)"
)
_EGG = re.compile(r"[#&]egg=([\w.-]+)")
_LOCAL_PROJECT = re.compile(r"\s*+(?:(?:-e|--editable)[\s=]*+(?:file:)?|(?=\.))([\w./-]++)(?![:+@])")
_ENTRY_MODULE = re.compile(r"\s*+([\w.]++)\s*+(?::\s*+[\w.]++\s*+)?(?:\[.*\])?")
_PIPFILE_SETTINGS = ("source", "requires", "scripts", "pipenv")
# configparser takes quadratic time to report many bad lines.
_MAX_INI_LINES = 5000

# Keys under `[tool]` that name folders on the import path.
_ROOT_KEYS = (
    ("setuptools", "packages", "find", "where"),
    ("hatch", "build", "sources"),
    ("hatch", "build", "targets", "wheel", "sources"),
    ("pdm", "build", "package-dir"),
    ("maturin", "python-source"),
    ("uv", "build-backend", "module-root"),
    ("pytest", "ini_options", "pythonpath"),
    ("pytest", "pythonpath"),
    ("pyright", "extraPaths"),
    ("mypy", "mypy_path"),
)


def pyproject(text: str) -> Manifest:
    document = toml_table(text)
    project, tool = table_at(document, "project"), table_at(document, "tool")
    poetry = table_at(tool, "poetry")
    commands = {
        **table_at(project, "scripts"),
        **table_at(project, "gui-scripts"),
        **table_at(poetry, "scripts"),
    }
    tasks = {*table_at(tool, "pdm", "scripts"), *table_at(tool, "poe", "tasks")} - {"_"}
    folders = table_at(tool, "setuptools", "package-dir")
    settings = present(
        entry_points=_entry_modules(commands.values()),
        roots=list(dict.fromkeys(strings_at(folders, "") + _declared_roots(tool))),
        packages={name: folder for name, folder in folders.items() if name and isinstance(folder, str)},
        workspaces=strings_at(tool, "uv", "workspace", "members"),
    )
    name = string_at(project, "name") or string_at(poetry, "name")
    return Manifest(name, _pyproject_dependencies(document), sorted({*commands, *tasks}), settings)


def _pyproject_dependencies(document: dict[str, Any]) -> list[str]:
    poetry = table_at(document, "tool", "poetry")
    lists = [
        list_at(document, "project", "dependencies"),
        list_at(document, "tool", "uv", "dev-dependencies"),
        *table_at(document, "project", "optional-dependencies").values(),
        *table_at(document, "dependency-groups").values(),
        *table_at(document, "tool", "pdm", "dev-dependencies").values(),
        list(table_at(poetry, "dev-dependencies")),
        *(list(table_at(group, "dependencies")) for group in (poetry, *table_at(poetry, "group").values())),
    ]
    return _names(line for lines in lists for line in strings_at(lines) if line != "python")


def _declared_roots(tool: dict[str, Any]) -> list[str]:
    hatch = table_at(tool, "hatch", "build")
    packages = strings_at(hatch, "packages") + strings_at(hatch, "targets", "wheel", "packages")
    return [
        *(folder for keys in _ROOT_KEYS for folder in strings_at(tool, *keys)),
        *(folder for package in packages if (folder := package.rstrip("/").rpartition("/")[0])),
        *(folder for row in list_at(tool, "poetry", "packages") for folder in strings_at(row, "from")),
    ]


def setup_cfg(text: str) -> Manifest:
    import configparser

    if text.count("\n") > _MAX_INI_LINES:
        raise MalformedError(f"longer than {_MAX_INI_LINES} lines")
    parser = configparser.RawConfigParser(strict=False, inline_comment_prefixes=["#"])
    try:
        parser.read_string(text)
    except configparser.Error:
        raise MalformedError("not a valid INI file") from None
    config = {
        section: {key.replace("-", "_"): value for key, value in parser.items(section)}
        for section in parser.sections()
    }
    lists = [string_at(config, "options", key) for key in ("install_requires", "tests_require")]
    lists += table_at(config, "options.extras_require").values()
    commands = {
        **_assignments(string_at(config, "options.entry_points", "console_scripts")),
        **_assignments(string_at(config, "options.entry_points", "gui_scripts")),
    }
    folders = _assignments(string_at(config, "options", "package_dir"))
    roots = [
        *strings_at(folders, ""),
        *string_at(config, "options.packages.find", "where").split(),
        *string_at(config, "tool:pytest", "pythonpath").split(),
    ]
    settings = present(
        entry_points=_entry_modules(commands.values()),
        roots=list(dict.fromkeys(roots)),
        packages={name: folder for name, folder in folders.items() if name},
    )
    # A list is one item a line, or one line with semicolons between the items.
    lines = [line for value in lists for line in value.split("\n" if "\n" in value else ";")]
    dependencies = _names(
        line for line in lines if not re.match(r"\s*+(python|sys|platform|os)_\w+\s*[<>=!]", line)
    )
    return Manifest(string_at(config, "metadata", "name"), dependencies, sorted(commands), settings)


def _assignments(value: str) -> dict[str, str]:
    pairs = (line.partition("=") for line in value.split("\n"))
    return {name.strip(): target.strip() for name, sign, target in pairs if sign}


def pipfile(text: str) -> Manifest:
    document = toml_table(text)
    names = [name for key in document if key not in _PIPFILE_SETTINGS for name in table_at(document, key)]
    return Manifest("", _names(names), sorted(table_at(document, "scripts")))


def requirements(text: str) -> Manifest:
    lines = [line for line in text.split("\n") if not line.lstrip().startswith("#")]
    eggs = [match[1] for line in lines if (match := _EGG.search(line))]
    projects = [match[1] for line in lines if (match := _LOCAL_PROJECT.match(line))]
    return Manifest("", _names(lines + eggs), (), present(workspaces=projects))


def _names(requirements: Iterable[str]) -> list[str]:
    """The names as first written; spellings that mean the same distribution count once."""
    names: dict[str, str] = {}
    for match in filter(None, map(_REQUIREMENT.match, requirements)):
        # `user@host:path` is the address of a repository.
        if not re.match(r"[\w.-]+@[\w.-]+:(?!//)", match.string.lstrip()):
            names.setdefault(re.sub(r"[-_.]+", "-", match[1]).lower(), match[1])
    return sorted(names.values())


def _entry_modules(targets: Iterable[Any]) -> list[str]:
    matches = map(_ENTRY_MODULE.fullmatch, strings_at(list(targets)))
    return sorted({match[1] for match in matches if match})
