"""Which language and manifest format a file name stands for."""

from functools import lru_cache
from typing import NamedTuple


class Language(NamedTuple):
    name: str
    extensions: str
    dialect: str = ""
    """`module.Class` under `extractors.dialects`; without one, a file gives only its words."""
    resolver: str = ""
    """`module.Class` under `eir.resolvers`."""
    file_names: str = ""


LANGUAGES = {
    language.name: language
    for language in (
        Language("python", "py pyi pyw", "python.Python", "python.PythonResolver"),
        Language("notebook", "ipynb", "notebook.Notebook", "python.PythonResolver"),
        Language("javascript", "js jsx mjs cjs", "javascript.JavaScript", "javascript.JavaScriptResolver"),
        Language("typescript", "ts mts cts", "javascript.TypeScript", "javascript.JavaScriptResolver"),
        Language("tsx", "tsx", "javascript.Tsx", "javascript.JavaScriptResolver"),
        Language("vue", "vue", "component.Component", "javascript.JavaScriptResolver"),
        Language("svelte", "svelte", "component.Component", "javascript.JavaScriptResolver"),
        Language("go", "go", "go.Go", "go.GoResolver"),
        Language("rust", "rs", "rust.Rust", "rust.RustResolver"),
        Language("c", "c", "c.C", "includes.IncludeResolver"),
        Language("cpp", "cc cpp cxx c++ hh hpp hxx h++ ipp inl", "c.Cpp", "includes.IncludeResolver"),
        Language("h", "h", "c.Header", "includes.IncludeResolver"),
        Language("swift", "swift", "swift.Swift", "swift.SwiftResolver"),
        Language("shell", "sh bash zsh", "shell.Shell", "shell.ShellResolver"),
        Language("java", "java", "java.Java", "jvm.JvmResolver"),
        Language("kotlin", "kt kts", "kotlin.Kotlin", "jvm.JvmResolver"),
        Language("scala", "scala sc", "scala.Scala", "jvm.JvmResolver"),
        Language("csharp", "cs", "csharp.CSharp", "csharp.CSharpResolver"),
        Language("ruby", "rb rake gemspec ru", "ruby.Ruby", "ruby.RubyResolver", "gemfile rakefile"),
        Language("php", "php", "php.Php", "php.PhpResolver"),
        Language("elixir", "ex exs", "elixir.Elixir", "elixir.ElixirResolver"),
        Language("sql", "sql", "sql.Sql"),
        Language("protobuf", "proto", "protobuf.Protobuf"),
        Language("lua", "lua", "lua.Lua"),
        Language("markdown", "md markdown mdx", "markdown.Markdown"),
        Language("json", "json jsonc"),
        Language("yaml", "yaml yml"),
    )
}

# Values are `module.function` under `extractors.manifests`.
_MANIFEST_BY_NAME = {
    "pyproject.toml": "python.pyproject",
    "setup.cfg": "python.setup_cfg",
    "pipfile": "python.pipfile",
    "package.json": "node.package_json",
    "cargo.toml": "cargo.cargo_toml",
    "go.mod": "go.go_mod",
    "go.work": "go.go_work",
    "pom.xml": "jvm.pom",
    "build.gradle": "jvm.gradle",
    "build.gradle.kts": "jvm.gradle",
    "gemfile": "ruby.gemfile",
    "composer.json": "php.composer_json",
    "mix.exs": "elixir.mix",
    "package.swift": "swift.package_swift",
}
_MANIFEST_BY_EXTENSION = {"csproj": "dotnet.csproj", "gemspec": "ruby.gemspec"}
# Not manifests, but they may steer import resolution. A tsconfig can extend a JSON file of any name.
_SETTINGS_BY_LANGUAGE = {"json": "node.compiler_config"}
_SETTINGS_BY_NAME = {"pnpm-workspace.yaml": "node.pnpm_workspace"}

_BY_EXTENSION = {ending: row.name for row in LANGUAGES.values() for ending in row.extensions.split()}
_BY_FILE_NAME = {name: row.name for row in LANGUAGES.values() for name in row.file_names.split()}


def _name_and_extension(path: str) -> tuple[str, str]:
    name = path[path.rfind("/") + 1 :].lower()
    dot = name.rfind(".")
    return name, name[dot + 1 :] if dot > 0 else ""


# Scanning, linking and export each ask about every path.
@lru_cache(1 << 17)
def language_of(path: str) -> str:
    """The language's name, else the bare extension, else `text`."""
    name, extension = _name_and_extension(path)
    # An extension that merely spells a language's name, as in `LICENSE.python`, is not that language.
    other = extension if extension and extension not in LANGUAGES else "text"
    return _BY_FILE_NAME.get(name) or _BY_EXTENSION.get(extension) or other


def manifest_format(path: str) -> str:
    """The reader of a manifest, or an empty string for any other file."""
    name, extension = _name_and_extension(path)
    if extension in ("txt", "in") and (
        "requirements" in name or path.lower().split("/")[-2:-1] == ["requirements"]
    ):
        return "python.requirements"
    return _MANIFEST_BY_NAME.get(name) or _MANIFEST_BY_EXTENSION.get(extension, "")


def reader_of(path: str) -> str:
    """All that extraction may know of a path, as `language:manifest format`. Facts are keyed by it."""
    language = language_of(path)
    settings = _SETTINGS_BY_NAME.get(path.rpartition("/")[2]) or _SETTINGS_BY_LANGUAGE.get(language, "")
    declared = manifest_format(path) or settings
    return f"{language if language in LANGUAGES else ''}:{declared}"
