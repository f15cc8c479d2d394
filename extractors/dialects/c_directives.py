"""The preprocessor's lines, taken out before parsing: the C and C++ grammars allow them in too few places."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_DIRECTIVE = re.compile(
    rb"\n[ \t]*+#[ \t]*+(\w*+)[ \t]*+"
    rb"((?:[^\n\\/\"]++|\\\n?|/\*(?s:.*?)(?:\*/|\Z)|//.*|/|\"(?:\\.|[^\"\\\n])*+\"?)*+)"
)
_NEVER = re.compile(rb"0\s*(?:/[/*].*)?")
NOT_CODE = re.compile(
    rb"""//.*|/\*(?s:.*?)(?:\*/|\Z)|R"(\w*)\((?s:.*?)(?:\)\1"|\Z)|"(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])'"""
)
_CONDITIONALS = frozenset((b"if", b"ifdef", b"ifndef"))
_ALTERNATIVES = frozenset((b"else", b"elif", b"elifdef", b"elifndef"))
# Enough to tell a branch that holds half a statement; anything longer holds whole ones.
_MAX_FRAGMENT_PIECES = 200


class Directive(NamedTuple):
    keyword: bytes
    text: bytes
    line: int


class _Branch(NamedTuple):
    start: int
    """Its first piece of code."""
    is_dead: bool
    """Under `#if 0`."""
    is_dropped: bool
    """Dead, or the alternative to a branch that is only part of a construct."""
    follows_fragment: bool = False


def split_directives(source: bytes) -> tuple[bytes, list[Directive]]:
    """The code with every line in its place, and the directives.

    All branches of an `#if` are kept, but of rival parts of one construct, such as two heads for
    a function, only the first.
    """
    source = b"\n" + source
    pieces: list[bytes] = []
    directives = []
    branches = [_Branch(0, False, False)]
    position = line = 0
    for match in _real_directives(source):
        start, end = match.span()
        keyword, text = match.groups()
        branch, code = branches[-1], source[position:start]
        skipped, own = code.count(b"\n"), text.count(b"\n") + 1
        pieces += (b"\n" * skipped if branch.is_dropped else code, b"\n" * own)
        if keyword in _CONDITIONALS:
            never = keyword == b"if" and _NEVER.fullmatch(text) is not None
            branches.append(_Branch(len(pieces), branch.is_dead or never, branch.is_dropped or never))
        elif keyword in _ALTERNATIVES and len(branches) > 1:
            rival = branch.follows_fragment or _is_fragment(pieces, branch.start)
            outer = branches[-2]
            branches[-1] = _Branch(len(pieces), outer.is_dead, outer.is_dropped or rival, rival)
        elif keyword == b"endif" and len(branches) > 1:
            branches.pop()
        elif not branch.is_dead:
            directives.append(Directive(keyword, text, line + skipped + 1))
        position, line = end, line + skipped + own
    pieces.append(source[position:])
    return b"".join(pieces)[1:], directives


def _real_directives(source: bytes) -> Iterator[re.Match[bytes]]:
    """Not those that a comment or a raw string shows as an example."""
    position = 0
    while match := _DIRECTIVE.search(source, position):
        start = end = match.start()
        if start > position and (
            source.rfind(b"/*", position, start) > source.rfind(b"*/", position, start)
            or source.find(b'R"', position, start) >= 0
        ):
            for token in NOT_CODE.finditer(source, position):
                if token.end() > start:
                    end = token.end() if token.start() < start else start
                    break
        if end == start:
            yield match
            end = match.end()
        position = end


def _is_fragment(pieces: list[bytes], start: int) -> bool:
    if len(pieces) - start > _MAX_FRAGMENT_PIECES:
        return False
    code = NOT_CODE.sub(b"", b"".join(pieces[start:])).rstrip()
    balanced = code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")
    # A macro call in the first column stands for a whole declaration.
    ends = code[-1:] in b";}" or re.fullmatch(rb"[A-Z_0-9]+\(.*\)", code.rpartition(b"\n")[2])
    return not (balanced and ends)
