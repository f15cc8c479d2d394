"""How the names of entities are compared, and found in a query."""

import re
import unicodedata
from functools import cache

from extractors.terms import CJK

MAX_WORDS = 12
_WORDS_OF_QUERY = 200


@cache
def _word() -> re.Pattern[str]:
    """Each Chinese character is a word, and `C++` and `C#` are not `C`."""
    return re.compile(f"[{CJK}]|[^\\W_{CJK}]+[+#]*")


def _words(text: str) -> list[str]:
    return _word().findall(unicodedata.normalize("NFKC", text).casefold())


def name_key(name: str) -> str:
    """The same for `Auth-Service` and `auth service`."""
    return " ".join(_words(name))


def phrases(query: str) -> list[str]:
    """Every key that the query spells out, the longest first."""
    words = _words(query)[:_WORDS_OF_QUERY]
    runs = (words[at : at + size] for size in range(MAX_WORDS, 0, -1) for at in range(len(words) - size + 1))
    return list(dict.fromkeys(map(" ".join, runs)))
