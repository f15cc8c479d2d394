"""The tables that make recall fast. They hold live memories only, and are rebuilt from the journal at will.

A memory is known in them by the number (`seq`) of its newest event. A space is one owner's scope: the user's,
a project's or a session's. To add a table, put it in TABLES with a `memory` column, fill it in `_add`,
empty it in `_remove` and raise _LAYOUT. Rebuilding and purging then cover it.
"""

import sqlite3
from collections import Counter

from extractors.terms import text_terms
from scoped_memory.memory import journal
from scoped_memory.memory.events import INDEX_TOPIC, LIVE_KINDS, SCOPES, Event, Key
from scoped_memory.memory.journal import Entry

_LAYOUT = 2
# Stored terms are of no use once text is split or stemmed differently; this sample notices that.
VERSION = " ".join([str(_LAYOUT), *text_terms("parseHTTPHeaders_v2 was generously re-indexing 404 skies")])

TABLES = {
    "memories": """(
        memory INTEGER PRIMARY KEY, space INTEGER NOT NULL, topic TEXT NOT NULL, created_at TEXT NOT NULL,
        importance INTEGER NOT NULL, pinned INTEGER NOT NULL, category TEXT NOT NULL, expires_at TEXT,
        listed INTEGER NOT NULL, length INTEGER NOT NULL)""",
    "postings": """(
        space INTEGER, term TEXT, memory INTEGER, count INTEGER NOT NULL, length INTEGER NOT NULL,
        PRIMARY KEY (space, term, memory)) WITHOUT ROWID""",
    "tags": "(memory INTEGER, tag TEXT, PRIMARY KEY (memory, tag)) WITHOUT ROWID",
    "anchors": """(
        space INTEGER, memory INTEGER, path TEXT, symbol TEXT, file_hash TEXT NOT NULL,
        PRIMARY KEY (space, memory, path, symbol)) WITHOUT ROWID""",
}
_SPACES = """(
    space INTEGER PRIMARY KEY, owner_id TEXT NOT NULL, scope TEXT NOT NULL, project_id TEXT, session_id TEXT,
    memories INTEGER NOT NULL DEFAULT 0, length INTEGER NOT NULL DEFAULT 0)"""
_INDEXES = [
    "UNIQUE INDEX memories_by_topic ON memories (space, topic)",
    "INDEX memories_by_rank ON memories"
    " (space, pinned DESC, importance DESC, topic, listed, expires_at, category)",
    "INDEX memories_in_order ON memories (space, memory, listed)",
    "INDEX memories_by_expiry ON memories (space, expires_at, listed) WHERE expires_at IS NOT NULL",
    "INDEX spaces_by_key ON spaces (owner_id, scope, project_id, session_id)",
]


def is_current(sql: sqlite3.Connection) -> bool:
    return bool(sql.execute("SELECT derived_version = ? FROM state", (VERSION,)).fetchone()[0])


def rebuild(sql: sqlite3.Connection) -> None:
    for name, columns in {**TABLES, "spaces": _SPACES}.items():
        sql.execute(f"DROP TABLE IF EXISTS {name}")
        sql.execute(f"CREATE TABLE {name} {columns}")
    for index in _INDEXES:
        sql.execute(f"CREATE {index}")
    for entry in journal.entries(sql):
        apply(sql, entry)
    sql.execute("UPDATE state SET derived_version = ?", (VERSION,))


def find_space(
    sql: sqlite3.Connection, owner_id: str, scope: str, project_id: str | None, session_id: str | None
) -> int | None:
    row = sql.execute(
        "SELECT space FROM spaces WHERE owner_id = ? AND scope = ? AND project_id IS ? AND session_id IS ?",
        (owner_id, scope, project_id, session_id),
    ).fetchone()
    return row[0] if row else None


def apply(sql: sqlite3.Connection, entry: Entry) -> None:
    """Bring the tables in line with one more event."""
    event = entry.event
    if event.scope not in SCOPES or (journal.newest(sql, event.key) or entry).seq != entry.seq:
        return
    space = find_space(sql, *event.key[:4]) or _new_space(sql, event.key)
    earlier = sql.execute("SELECT memory FROM memories WHERE space = ? AND topic = ?", (space, event.topic))
    for (memory,) in earlier.fetchall():
        _remove(sql, space, memory)
    if event.kind in LIVE_KINDS and event.content:
        _add(sql, space, entry.seq, event)


def sweep(sql: sqlite3.Connection, memory: int) -> None:
    """Leave nothing of a memory in any table, at the price of reading them whole."""
    for (space,) in sql.execute("SELECT space FROM memories WHERE memory = ?", (memory,)).fetchall():
        _remove(sql, space, memory)
    for name in TABLES:
        sql.execute(f"DELETE FROM {name} WHERE memory = ?", (memory,))


def _new_space(sql: sqlite3.Connection, key: Key) -> int:
    insert = "INSERT INTO spaces (owner_id, scope, project_id, session_id) VALUES (?, ?, ?, ?)"
    return sql.execute(insert, key[:4]).lastrowid or 0


def _is_listed(event: Event) -> bool:
    return (event.scope, event.topic) != ("project", INDEX_TOPIC)


def _terms(event: Event) -> Counter[str]:
    if not _is_listed(event):
        return Counter()
    content = event.content
    if event.kind == "checkpoint":
        # Its JSON keys and escapes are not what the checkpoint is about.
        for mark in ('"summary":', '"decisions":', '"constraints":', '"next_steps":', '"evidence":', "\\n"):
            content = content.replace(mark, " ")
    return Counter(text_terms("\n".join([event.topic, content, *event.tags])))


def _add(sql: sqlite3.Connection, space: int, memory: int, event: Event) -> None:
    terms, details, listed = _terms(event), event.details, _is_listed(event)
    length = terms.total()
    ranking = (event.created_at, event.importance, bool(details.get("pinned")))
    filters = (event.category, details.get("expires_at"), listed)
    sql.execute(
        "INSERT INTO memories VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (memory, space, event.topic, *ranking, *filters, length),
    )
    sql.executemany(
        "INSERT INTO postings VALUES (?, ?, ?, ?, ?)",
        [(space, term, memory, count, length) for term, count in terms.items()],
    )
    sql.executemany("INSERT OR IGNORE INTO tags VALUES (?, ?)", [(memory, tag) for tag in event.tags])
    sql.executemany(
        "INSERT OR IGNORE INTO anchors VALUES (?, ?, ?, ?, ?)",
        [(space, memory, at["path"], at["symbol"], at["file_hash"]) for at in event.anchors],
    )
    _resize(sql, space, listed, length)


def _remove(sql: sqlite3.Connection, space: int, memory: int) -> None:
    sql.executemany(
        "DELETE FROM postings WHERE space = ? AND term = ? AND memory = ?",
        [(space, term, memory) for term in _terms(journal.event_at(sql, memory))],
    )
    sql.execute("DELETE FROM tags WHERE memory = ?", (memory,))
    sql.execute("DELETE FROM anchors WHERE space = ? AND memory = ?", (space, memory))
    listed, length = sql.execute("SELECT listed, length FROM memories WHERE memory = ?", (memory,)).fetchone()
    sql.execute("DELETE FROM memories WHERE memory = ?", (memory,))
    _resize(sql, space, -listed, -length)


def _resize(sql: sqlite3.Connection, space: int, memories: int, length: int) -> None:
    update = "UPDATE spaces SET memories = memories + ?, length = length + ? WHERE space = ?"
    sql.execute(update, (memories, length, space))
