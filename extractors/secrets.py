"""Finds values that must reach neither the index, nor a reply, nor a memory."""

import re
from collections.abc import Iterator
from functools import cache

MASK = "…"

_Span = tuple[int, int, str]

# Every pattern starts with a literal, which `re` finds many times faster than an alternation.
_FORMATS = {
    "a private key": r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----([\w+/=\s\\:,\"'-]*?-----END|[\w+/=\s\\]*)",
    "a password in a URL": r"://[^\s/:@\"']{0,64}:([^\s/@\"'{$<%][^\s/@\"']{2,127})@",
    "an AWS access key": r"(A[KS]IA[0-9A-Z]{16})\b",
    "a Google API key": r"(AIza[\w-]{35})",
    "a GitHub token": r"(g(?:h[pousr]_|ithub_pat_|lpat-)[\w-]{20,})",
    "a Slack token": r"(xox[abeprs]-[\w-]{10,})",
    "an API key": r"(sk(?<!\wsk)[-_](?=[\w-]{0,80}\d)[\w-]{20,})",
    "a JSON web token": r"(eyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]{8,})",
    "an authorisation header": r"B(?:earer|asic) ((?=[\w.~+/-]{0,80}\d)[\w.~+/-]{16,}=*)",
}
_SECRET_NAMES = ("pass", "pwd", "secret", "token", "key", "credential", "密码", "密钥", "口令")
_ASSIGNMENT = (
    r"(?:word|wd|phrase)?s?(?:[_.-]?(?:hash|id|base|value|b64|hex|\d{1,3}))?[\"'\]]{0,2}"
    r"(?:(?:[ \t]*:[ \t]*[&\w\[\].|' ]{1,30}?| string)?[ \t]*(?:=>|:=|=(?!=))|[ \t]*[:：](?![:=])|(?P<tag>>))"
    r"[ \t]*(?:(?:\(\s*)?[bru]?(?P<quote>\"\"\"|'''|[\"'`])(?P<quoted>(?:\\.|[^\\\n]){1,4096}?)(?P=quote)"
    r"|[|>][+-]?\n(?P<block>(?P<indent>[ \t]+)\S.*(?:\n(?P=indent).*)*)"
    r"|(?P<bare>(?(tag)[^<\n]+(?=</)|[^\s\"'`]+(?: +[^\s#]+)*)))"
)
_PLACEHOLDER_STARTS = "$%{<[(*.…"
_PROSE_PASSWORD = r"(?:password|passphrase|api key|secret|token) is[: ]+[\"'`]?([^\s\"'`]{6,})"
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


def _named_values(text: str) -> Iterator[tuple[str, str, int, int]]:
    """The name, the form of the value (`quoted`, `block` or `bare`) and its span."""
    lower = text.lower()
    if len(lower) != len(text):
        lower = text.translate(_ASCII_LOWER)
    for name in _SECRET_NAMES:
        start = lower.find(name)
        while start >= 0:
            end = start + len(name)
            if match := _pattern(_ASSIGNMENT).match(lower, end):
                form = "quoted" if match["quoted"] else "block" if match["block"] else "bare"
                yield name, form, *match.span(form)
                end = match.end() if form != "bare" else end
            start = lower.find(name, end)


def mask_secrets(text: str, *, is_code: bool) -> str:
    """The text with secret values replaced by MASK, on the same lines.

    In code, an unquoted value is an expression and stays.
    """
    spans = [(start, end) for start, end, _ in _known_formats(text)]
    spans += [(start, end) for _, form, start, end in _named_values(text) if form == "quoted" or not is_code]
    if not spans:
        return text
    kept, position = [], 0
    for start, end in sorted(spans):
        if start >= position:
            kept += [text[position:start], MASK]
        kept.append("\n" * text.count("\n", max(start, position), end))
        position = max(position, end)
    return "".join([*kept, text[position:]])


def find_credential(text: str) -> tuple[str, int] | None:
    """What kind of credential a note seems to hold, and on which line.

    Stricter than masking, as a refusal costs more than a dropped word: talk about passwords passes.
    """
    found = [(start, reason) for start, _, reason in _known_formats(text)]
    for name, form, start, end in _named_values(text):
        value = text[start:end] if form == "quoted" else text[start:end].split()[0].rstrip(".,;)。，")
        if _is_credential(name, value, quoted=form == "quoted"):
            found.append((start, "a value under a name such as password, token or key"))
    for match in re.finditer(_PROSE_PASSWORD, text, re.I):
        if _is_credential("pass", match[1].rstrip(".,;"), quoted=False):
            found.append((match.start(1), "a password or token spelled out"))
    if not found:
        return None
    start, reason = min(found)
    return reason, text.count("\n", 0, start) + 1


def _is_credential(name: str, value: str, *, quoted: bool) -> bool:
    if len(value) < 6 or value[0] in _PLACEHOLDER_STARTS or not value.isascii():
        return False
    if re.fullmatch(r"[A-Z]+(_[A-Z0-9]+)+|[\w.]+[(\[].*|(os|env|process|settings)\..*|\S*/\S*\.\w+", value):
        return False
    has_digit = any(character.isdigit() for character in value)
    if name in ("key", "token"):
        return len(value) >= 12 and has_digit and not re.search(r"[\s:{]", value)
    return quoted or has_digit or bool(re.search(r"[!@#$%^&*]|\w[-_]\w+[-_]\w", value))
