"""Maven and Gradle. A dependency is named `group:artifact`, or as the build script refers to it."""

import re
from collections.abc import Iterator

from extractors.facts import MalformedError, Manifest
from extractors.manifests.markup import xml_root

_COORDINATE = re.compile(r"[\w.${}-]+:[\w.${}-]+")
_LITERAL_OR_COMMENT = re.compile(
    r""""{3}(?s:.*?)(?:"{3}|\Z)|'{3}(?s:.*?)(?:'{3}|\Z)|(?<=[~(=,])[ ]?/(?![/*])(?:\\.|[^/\\\n])++/"""
    r"""|(?P<string>"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?)|//.*|/\*(?s:.*?)(?:\*/|\Z)"""
)
_BRACE = re.compile(r"""(\bdependencies\s*)?\{|\}|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?""")
_DEPENDENCY = re.compile(
    r"""\b(?:exclude|because|substitute|files|fileTree)\b[^\n{}]*"""
    r"""|\bproject\s*\(\s*(?:path\s*[:=]\s*)?["'](?P<project>[\w:.-]+)["']"""
    r"""|\bgroup\s*[:=]\s*["'](?P<group>[\w.-]+)["']\s*,\s*name\s*[:=]\s*["'](?P<name>[\w.-]+)["']"""
    r"""|\bkotlin\s*\(\s*"(?P<kotlin>[\w-]+)\""""
    r"""|["'](?P<coordinate>[\w.-]+:[\w.-]+)[:@"']"""
    r"""|(?<![\w.])(?P<catalog>(?:libs|projects)\.(?!versions\.)[\w.]+?)(?:\.get\(|(?![\w.]))"""
)
_TASK = re.compile(
    r"""(?m)^[ \t]*task[ \t]+(\w+)"""
    r"""|\b(?:task|tasks\s*\.\s*(?:register|create))\s*(?:<[\w.]+>)?[\s(]*["']([\w:.-]+)["']"""
    r"""|\bval\s+(\w+)(?:\s*:\s*[\w.<>]+)?\s+by\s+tasks\s*\.\s*(?:registering|creating)"""
)


def pom(text: str) -> Manifest:
    """Its scripts are its profiles."""
    project = xml_root(text, "project")
    values = {f"${{{item.tag}}}": (item.text or "").strip() for item in project.iterfind("properties/*")}
    for key in ("groupId", "artifactId"):
        inherited = project.findtext(f"parent/{key}", "").strip()
        values[f"${{project.parent.{key}}}"] = inherited
        values[f"${{project.{key}}}"] = project.findtext(key, inherited).strip()
    names = (
        re.sub(
            r"\$\{[\w.-]+\}",
            lambda match: values.get(match[0], match[0]),
            ":".join(item.findtext(key, "").strip() for key in ("groupId", "artifactId")),
        )
        for parent in (".", "profiles/profile")
        for item in project.iterfind(f"{parent}/dependencies/dependency")
    )
    profiles = {(item.text or "").strip() for item in project.iterfind("profiles/profile/id")}
    dependencies = sorted({name for name in names if _COORDINATE.fullmatch(name)})
    return Manifest(project.findtext("artifactId", "").strip(), dependencies, sorted(profiles - {""}))


def gradle(text: str) -> Manifest:
    """A build script in Groovy or Kotlin. Its scripts are the tasks that it adds."""
    code = _LITERAL_OR_COMMENT.sub(lambda match: match["string"] or " ", text)
    dependencies = {
        _dependency_name(match) for block in _dependency_blocks(code) for match in _DEPENDENCY.finditer(block)
    }
    tasks = {"".join(groups) for groups in _TASK.findall(code)}
    return Manifest("", sorted(dependencies - {""}), sorted(tasks))


def _dependency_blocks(code: str) -> Iterator[str]:
    depth, start, start_depth = 0, 0, -1
    for token in _BRACE.finditer(code):
        if token[0] == "}":
            depth -= 1
            if depth < 0:
                break
            if depth == start_depth:
                start_depth = -1
                yield code[start : token.start()]
        elif token[0][0] not in "\"'":
            if token[1] and start_depth < 0:
                start, start_depth = token.end(), depth
            depth += 1
    if depth:
        raise MalformedError("not a valid Gradle script: its braces don't match")


def _dependency_name(match: re.Match[str]) -> str:
    if match["group"]:
        return f"{match['group']}:{match['name']}"
    if match["kotlin"]:
        return f"org.jetbrains.kotlin:kotlin-{match['kotlin']}"
    if (accessor := match["catalog"] or "").startswith("projects."):
        # Gradle makes `projects.libs.payCore` of `:libs:pay-core`.
        path = accessor.removeprefix("projects").replace(".", ":")
        return re.sub(r"(?<=[a-z\d])([A-Z])", r"-\1", path).lower()
    return match["project"] or match["coordinate"] or accessor
