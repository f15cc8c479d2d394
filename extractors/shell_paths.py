"""The usual ways in which a shell script names a file relative to itself, worked out without running it."""

import re

SCRIPT = "<script>"
ROOT = "<root>"

_MAX_LENGTH = 400
_MAX_STEPS = 12
_ASSIGNMENT = re.compile(r"(?m)^[ \t]*(?:(?:export|readonly|local|declare|typeset)(?: +-\w+)* +)?(\w+)=(.*)")
_VARIABLE = re.compile(r"\$([A-Za-z_]\w*)|\$\{([A-Za-z_]\w*)(?::?[-=]([^${}]*))?\}")
_PATH = r"((?:<script>|<root>)[^\s$()`;&|<>]*)"
_OPTIONS = r"(?:\s+-[\w-]*)*\s+"
_ITSELF = r"(?:0|BASH_SOURCE(?:\[0])?|\(%\):-%[xN])"
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"`([^`]*)`", r"$(\1)"),
        (rf"\$\{{{_ITSELF}(?:%/\*|(?::[aA])?:h)\}}", f"{SCRIPT}/.."),
        (rf"\$\{{{_ITSELF}(?::-(?:\$0|{SCRIPT}))?\}}|\$(?:0|BASH_SOURCE)\b", SCRIPT),
        (r"\$\(\s*git rev-parse --show-toplevel\s*\)", ROOT),
        (rf"\$\(\s*dirname{_OPTIONS}{_PATH}\s*\)", r"\1/.."),
        (rf"\$\(\s*(?:realpath|g?readlink){_OPTIONS}{_PATH}\s*\)", r"\1"),
        (rf"\$\(\s*(?:CDPATH=\s+)?cd{_OPTIONS}{_PATH}[^$()]*?\bpwd(?: -[LP])?\s*\)", r"\1"),
    )
]


def variables_of(script: str) -> dict[str, str]:
    """The path in each variable; empty if it holds something else, or different things in turn."""
    variables: dict[str, str] = {}
    for name, written in _ASSIGNMENT.findall(script):
        value = evaluate(re.sub(r"[\"']|\s#.*", "", written[:_MAX_LENGTH]).rstrip("; \t"), variables)
        # Any other value could be a secret, and what is worked out here is stored.
        is_anchored = value.startswith((SCRIPT, ROOT, "."))
        variables[name] = value if is_anchored and variables.get(name, value) == value else ""
    return variables


def evaluate(expression: str, variables: dict[str, str]) -> str:
    """A path that may start with SCRIPT or ROOT; empty if it depends on anything else. Takes no quotes."""

    def value_of(match: re.Match[str]) -> str:
        return variables.get(match[1] or match[2], match[3]) or match[0]

    for _ in range(_MAX_STEPS):
        before = expression
        if len(before) > _MAX_LENGTH:
            return ""
        expression = _VARIABLE.sub(value_of, expression)
        for pattern, replacement in _REWRITES:
            expression = pattern.sub(replacement, expression)
        if expression == before:
            break
    is_path = re.fullmatch(rf"{_PATH}|[\w.][\w./@+-]*", expression)
    return expression if is_path else ""
