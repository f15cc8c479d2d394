"""Makes C and C++ parseable without expanding their macros. Every line stays in its place.

Each pattern starts with a literal, mostly the line feed, which lets the regex engine skip ahead.
"""

import re
from functools import lru_cache

LABEL = b"/*="
"""Opens the comment that names a function which a macro defines."""

_CONDITIONAL = re.compile(rb"\n[ \t]*#[ \t]*(if|el|endif)((?:[^\n\\/]++|\\\n?|/(?!\*)|/\*.*?\*/)*+)")
_NEVER = re.compile(rb"\s+0\s*(?:/[/*].*)?")
_CODE_LINE = re.compile(rb"(?m)^(?![ \t]*#[ \t]*include).+")
_NOT_CODE = re.compile(
    rb"""//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|\n[ \t]*#(?:.*\\\n)*.*"""
)

_MACRO = rb"_{0,2}[A-Z][A-Z0-9_]{2,}+\b"
_ARGUMENTS = rb"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
_ATTRIBUTE = rb"(?:%s|__[a-z_]++\b)(?:%s)?" % (_MACRO, _ARGUMENTS)
_MACRO_LINE = re.compile(
    rb"\n([ \t]*+)(%s)[ \t]*+(%s)?(?:(?=\s*+\{)()|(?=[ \t]*+(?://.*|/\*.*\*/)?\n))" % (_MACRO, _ARGUMENTS)
)
_CONTINUES = re.compile(rb"\s*+[-+*|&,.;:?)=<>\"]|\n[\w:~]++\s*\(")
_CLASS_HEAD = re.compile(
    rb"((?:class|struct)[ \t]+)((?:%s\s+)+)(?=(?!final\b)[\w:]+\s*(?:final\s*)?(?:\{|:[^:]|<[^;(]*\{))"
    % _ATTRIBUTE
)
_WORD = rb"(?:(?:%s|__[a-z_]++)%s|[A-Za-z_][\w:]*+(?:<[^;{}()\n=]*?>[\w:]*+)?)" % (_MACRO, _ARGUMENTS)
_DECLARATION_HEAD = re.compile(
    rb"\n([ \t]*+(?:template ?<[^;{}\n]*?> ?)?+)((?:%s(?:[ \t*&]++\n?|\n)[ \t]*+(?![(=;,\[{:]))(?:(?!operator\b)%s"
    rb"(?:[ \t*&]++\n?|\n)(?=[ \t]*+[\w~]))++)(?=[ \t]*+[\w~])" % (_WORD, _WORD)
)
_WORDS = re.compile(_WORD)
_IS_MACRO = re.compile(_ATTRIBUTE)
_TRAILING = re.compile(
    rb"\)((?: const| noexcept| override)*+)((?:\s++(?!__(?:attribute|asm))%s)++)(?=\s*+(?:[{;]|: |-> |= ))"
    % _ATTRIBUTE
)
_POINTER_ANNOTATION = re.compile(rb" __(?<=\w __)(?<!const __)(?<!struct __)(?<!union __)[a-z]++(?= ++\*)")

_QUALIFIERS = frozenset(
    b"static extern inline const volatile register restrict typedef virtual explicit constexpr consteval "
    b"constinit friend mutable thread_local typename".split()
)
_BUILT_IN = frozenset(b"void char short int long float double signed unsigned bool auto".split())
_TAGS = frozenset(b"struct union enum class".split())
_STATEMENTS = frozenset(
    b"return else case do goto new delete throw using namespace template sizeof if while for co_return "
    b"co_await co_yield requires concept and or not operator public private protected".split()
)


def simplify(source: bytes) -> bytes:
    source = _flatten_conditionals(b"\n" + source + b"\n")
    source = _MACRO_LINE.sub(_macro_line, source)
    source = _CLASS_HEAD.sub(lambda match: match[1] + _line_feeds(match[2]), source)
    source = _DECLARATION_HEAD.sub(lambda match: b"\n" + match[1] + _without_macros(match[2]), source)
    source = _TRAILING.sub(_trailing, source)
    return _POINTER_ANNOTATION.sub(b"", source)[1:]


def _line_feeds(text: bytes) -> bytes:
    return b"\n" * text.count(b"\n")


def _flatten_conditionals(source: bytes) -> bytes:
    """Drop the `#if` lines. All branches stay, unless the first is only part of a construct."""
    pieces: list[bytes] = []
    # For each open conditional: where its current branch starts in `pieces`, and whether that is dropped.
    branches: list[tuple[int, str]] = []
    position = 0
    for directive in _CONDITIONAL.finditer(source):
        text, position = source[position : directive.start()], directive.end()
        pieces.append(_CODE_LINE.sub(b"", text) if any(state for _, state in branches) else text)
        pieces.append(_line_feeds(directive[0]))
        if directive[1] == b"if":
            branches.append((len(pieces), "never" if _NEVER.fullmatch(directive[2]) else ""))
        elif branches:
            start, state = branches.pop()
            if directive[1] == b"el":
                dropped = state == "alternative" or not _is_whole(b"".join(pieces[start:]))
                branches.append((len(pieces), "alternative" if dropped else ""))
    return b"".join((*pieces, source[position:]))


def _is_whole(branch: bytes) -> bool:
    code = _NOT_CODE.sub(b"", b"\n" + branch).rstrip()
    balanced = code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")
    return balanced and code[-1:] in b";}"


def _macro_line(match: re.Match[bytes]) -> bytes:
    """A macro with a line to itself: the head of a function if a body follows, else nothing to parse."""
    indent, name, arguments, has_body = match.groups()
    source, start = match.string, match.start()
    if source[start - 1 : start] == b"\\":
        return match[0]
    if has_body is not None:
        if indent or not arguments or not _follows_a_statement(source, start):
            return match[0]
        label = b" ".join(arguments[1:-1].replace(b"*/", b"").split())
        return b"\nvoid %s(%s%s */)%s" % (name, LABEL, label, _line_feeds(arguments))
    if _follows_a_statement(source, start):
        if not _CONTINUES.match(source, match.end()) or (arguments and not indent):
            return _line_feeds(match[0])
    return match[0]


def _follows_a_statement(source: bytes, position: int) -> bool:
    previous = source[max(0, position - 200) : position].rstrip().rpartition(b"\n")[2].lstrip()
    if previous.startswith((b"#", b"//")) or previous.endswith(b"*/") or _IS_MACRO.fullmatch(previous):
        return True
    return previous.partition(b"//")[0].rstrip()[-1:] in b";{}:"


def _trailing(match: re.Match[bytes]) -> bytes:
    """Attributes after a parameter list; `(int) LIMIT;`, `if (a) FAIL();` and directives look the same."""
    source, start = match.string, match.start()
    line = source[source.rfind(b"\n", 0, start) + 1 : start]
    if match[1] or source[match.end() : match.end() + 1] != b";" or _PROTOTYPE.fullmatch(line):
        return match[0] if line.lstrip().startswith(b"#") else b")" + match[1] + _line_feeds(match[2])
    return match[0]


_PROTOTYPE = re.compile(rb"\s*+(?!return|else)[\w:<>]++[ *&]++[\w:<> *&]*\w\([^()=]*+")


@lru_cache(maxsize=1 << 14)
def _without_macros(head: bytes) -> bytes:
    """The words before a declared name hold one type. Whatever else is no keyword must be a macro."""
    words = [word for word in _WORDS.finditer(head) if word[0] not in _QUALIFIERS]
    texts = [word[0] for word in words]
    if len(words) < 2 or not _STATEMENTS.isdisjoint(texts):
        return head
    if tags := [index for index, text in enumerate(texts) if text in _TAGS]:
        kept = {*tags, tags[-1] + 1}
    else:
        kept = {index for index, text in enumerate(texts) if text in _BUILT_IN}
    if not kept:
        kept = {max(range(len(texts)), key=lambda index: (*_type_likeness(texts[index]), index))}
    for index in reversed(range(len(words))):
        if index not in kept:
            start, end = words[index].span()
            head = head[:start] + _line_feeds(texts[index]) + head[end:]
    return head


def _type_likeness(word: bytes) -> tuple[bool, bool]:
    return not _IS_MACRO.fullmatch(word), not word.startswith(b"__") and b"(" not in word
