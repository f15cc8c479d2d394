"""Finds values that must reach neither the index, nor a reply, nor a memory."""

import re
from collections.abc import Iterator
from functools import cache

MASK = "…"

_Span = tuple[int, int, str]

# Every pattern starts with a literal, which `re` finds many times faster than an alternation.
_FORMATS = {
    "a private key": (
        r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----((?:[\w+/=\s\\:,\"']|-(?!----))*+-----END|[\w+/=\s\\]*)"
    ),
    "a password in a URL": r"://[^\s/:@\"']{0,64}:([^\s/@\"'{$<%][^\s/@\"']{2,127})@",
    "an AWS access key": r"(A[KS]IA[0-9A-Z]{16})\b",
    "a Google API key": r"(AIza[\w-]{35})",
    "a GitHub token": r"(g(?:h[pousr]_|ithub_pat_|lpat-)[\w-]{20,})",
    "an npm token": r"(npm_[A-Za-z0-9]{36})\b",
    "a Hugging Face token": r"(hf_(?=[a-z0-9]*[A-Z])[A-Za-z0-9]{34})\b",
    "a Slack token": r"(xox[abeprs]-[\w-]{10,})",
    "an API key": r"(sk(?<!\wsk)[-_](?=[\w-]{0,80}\d)[\w-]{20,})",
    "a JSON web token": r"(eyJ(?<![\w-]eyJ)[\w-]{8,}+\.[\w-]{8,}+\.[\w-]{8,})",
    "an authorisation header": r"B(?:earer|asic) ((?=[\w.~+/-]{0,80}\d)[\w.~+/-]{16,}=*)",
}
_SECRET_NAMES = ("pass", "pwd", "secret", "token", "key", "credential", "密码", "密钥", "口令")
_ASSIGNMENT = (
    r"(?:word|wd|phrase)?s?(?:[_.-]?(?:hash|id|base|value|b64|hex|\d{1,3}))?[\"'\]]{0,2}"
    r"(?:(?:[ \t]*+:[ \t]*+[&\w\[\].|' ]{1,30}?| string)?[ \t]*+(?:=>|:=|=(?!=))"
    r"|[ \t]*+[:：](?![:=])|(?P<tag>>))"
    r"[ \t]*+(?:(?:\(\s*+)?[bru]?(?:(?P<fence>\"\"\"|'''|`(?=\n))|(?P<quote>[\"'`]))"
    r"(?P<quoted>(?(fence)(?s:.){1,4096}?|(?:\\.|[^\\\n]){1,4096}?))(?(fence)(?P=fence)|(?P=quote))"
    r"|[|>][+-]?\n(?P<block>(?P<indent>[ \t]+)\S.*(?:\n(?P=indent).*)*)"
    r"|(?P<bare>(?(tag)(?:[^<>\n]++|[^<\n]{1,128}+)(?=</)|[^\s\"'`])))"
)
# An unquoted value runs to the end of its line, or to a comment.
_REST_OF_BARE_VALUE = r"[^\s\"'`]*+(?: ++[^\s#]++)*+"
# For notes: a name, what joins it to a value, and the value.
_STATEMENT = r"""(?ix)
    (?: (?P<password> pass(?:word|wd|phrase) | _pass | pwd | 密码 | 口令 ) | (?P<secret> secret )
      | token | credentials? | 密钥 | 令牌
      | (?:api|access|secret|private|signing|encryption|licen[cs]e|master|auth)[ _-]?key )
    ["'`*\]]{0,2}
    (?: (?P<assigned> =(?!=) ) | [ \t]*(?:=>|:=|[=:：>是为])[:：*]{0,2}[ \t]*(?:\n[ \t]+)?
      | (?:[ ](?:for|of|to|on)(?:[ ][\w.@-]{1,40}){1,5})?[ ](?:is|was)(?:[ ]now)?[: ]+ | (?P<beside> [ ] ) )
    (?= (?P<quote> ["'`] ) (?P<quoted> [^\n]{1,200}? ) (?P=quote) | (?P<bare> (?:(?![<"'`])[!-~]){1,200} ) )
"""
_PLACEHOLDER = r"(?i)[$%{<\[(*.…~/].*|x+|redacted|hidden|masked|your.*|.*(pass(word|wd)?|pwd|secret|token)"
_REFERENCE = (
    r"[A-Z]+(_[A-Z0-9]+)+|[\w.]+[(\[].*|[A-Za-z_]\w*(\.[A-Za-z_]+)+|\S*/\S*\.\w+|[a-z]+(_[a-z]+)+|\w+://.*"
)
_ORDINARY_VALUES = frozenset({"required", "optional", "string", "undefined", "disabled", "enabled"})
_TECHNICAL_TERM = (
    r"(?i)(?:argon|base|sha|md|pbkdf|aes|[hre]s|ed|oauth|auth|utf|x|k)-?\d+[a-z]{0,2}\b|\bv\d+\b|\b1password"
    r"|\b2fa\b|\b\d+\+?-?(?:char|byte|bit|digit|sec|min|hour|day)[a-z]*|\b\d{4}-\d\d-\d\d\b"
)
_ASCII_LOWER = {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}


@cache
def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source)


def looks_random(word: str) -> bool:
    """Whether a word is a run of letters and digits that no person would choose as a name."""
    return len(word) >= 20 and len(_pattern(r"[A-Za-z]\d|\d[A-Za-z]").findall(word)) * 4 >= len(word)


def _known_formats(text: str) -> Iterator[_Span]:
    for reason, source in _FORMATS.items():
        for match in _pattern(source).finditer(text):
            yield *match.span(1), reason


def _named_values(text: str, *, quoted_only: bool) -> Iterator[tuple[int, int]]:
    """The span of each value under a name such as password."""
    lower = text.lower()
    if len(lower) != len(text):
        lower = text.translate(_ASCII_LOWER)
    for name in _SECRET_NAMES:
        start, bare_end = lower.find(name), 0
        while start >= 0:
            end = start + len(name)
            if match := _pattern(_ASSIGNMENT).match(lower, end):
                form = "quoted" if match["quoted"] else "block" if match["block"] else "bare"
                first, last = match.span(form)
                if form != "bare":
                    end = match.end()
                elif not (quoted_only or match["tag"]):
                    # A value inside an earlier one ends with it; reading on each time would be quadratic.
                    if last > bare_end and (rest := _pattern(_REST_OF_BARE_VALUE).match(lower, last)):
                        bare_end = rest.end()
                    last = bare_end
                if form == "quoted" or not quoted_only:
                    yield first, last
            start = lower.find(name, end)


def mask_secrets(text: str, *, is_code: bool) -> str:
    """The text with secret values replaced by MASK, on the same lines.

    In code, an unquoted value is an expression and stays.
    """
    spans = [(start, end) for start, end, _ in _known_formats(text)]
    spans += _named_values(text, quoted_only=is_code)
    if not spans:
        return text
    kept, position = [], 0
    for start, end in sorted(spans):
        if end <= position:
            continue
        if start >= position:
            kept += [text[position:start], MASK]
        kept.append("\n" * text.count("\n", max(start, position), end))
        position = end
    return "".join([*kept, text[position:]])


def find_credential(text: str) -> tuple[str, int] | None:
    """What kind of credential a note seems to hold, and on which line.

    Stricter than masking, as a refusal costs more than a dropped word: talk about passwords passes.
    """
    found = [
        (start, reason) for start, end, reason in _known_formats(text) if _is_real(text[start:end], reason)
    ]
    for match in _pattern(_STATEMENT).finditer(text):
        if _states_credential(match):
            found.append((match.end(), "a password" if match["password"] else "a key, token or secret"))
    if not found:
        return None
    start, reason = min(found)
    return reason, text.count("\n", 0, start) + 1


def _is_real(value: str, reason: str) -> bool:
    """Whether what has a credential's format is one, rather than a description of the format."""
    if reason == "a private key":
        return bool(_pattern(r"[A-Za-z0-9+/]{32}").search(value))
    if reason == "an API key":
        return _is_opaque(value) or bool(_pattern(r"[A-Za-z0-9]{16}").search(value))
    return reason != "a password in a URL" or not _pattern(_PLACEHOLDER).fullmatch(value)


def _is_opaque(value: str) -> bool:
    """Whether letters and digits, or the cases, alternate more often than in any name."""
    changes = _pattern(r"[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z](?![a-z]{2})").findall(value)
    return len(value) >= 12 and len(changes) >= 3 + len(value) // 32


def _states_credential(match: re.Match[str]) -> bool:
    value = match["quoted"] or match["bare"].rstrip(".,;:!?)")
    if len(value) < 6 or not value.isascii() or value.lower() in _ORDINARY_VALUES:
        return False
    if _pattern(_PLACEHOLDER).fullmatch(value) or _pattern(_REFERENCE).fullmatch(value):
        return False
    rest = _pattern(_TECHNICAL_TERM).sub("", value)
    if " " not in rest and _is_opaque(rest):
        return True
    if not match["password"] and not match["secret"]:
        return bool(match["assigned"] or match["quoted"]) and bool(
            _pattern(r"(?=.*[A-Za-z]\d)\S{12,}").fullmatch(rest)
        )
    if match["beside"]:
        return bool(match["password"] and _pattern(r"[A-Za-z@$]{3,}\d+[!@#$%^&*]*").fullmatch(rest))
    # Backticks mark code as often as values.
    if match["assigned"] or (match["quote"] and match["quote"] != "`"):
        return len(rest) >= 6
    return bool(_pattern(r"[A-Za-z][-_]?\d|\d[A-Za-z]|\w[!@#$%^&*]\w|^\d+$").search(rest))
