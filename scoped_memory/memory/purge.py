"""Erasing a topic's text for good: the only rewrite of the journal."""

from eir.errors import ScopedMemoryError
from scoped_memory.memory import audit_log, derived, integrity, journal
from scoped_memory.memory.database import Database
from scoped_memory.memory.events import Event, Json, new_event
from scoped_memory.memory.notes import Address, locate


def purge(db: Database, address: Address) -> Json:
    key, _ = locate(db, address)
    if not journal.newest(db.sql, key):
        raise ScopedMemoryError(f"There is no {key.scope} memory {key.topic!r}, live or forgotten.")
    require_sound(db)
    with db.writing():
        events = journal.select(db.sql, journal.OF_KEY, key)
        erased = {event.event_id: event.erased().digest() for event in events if event.content}
        # With nothing left to erase, a second run still finishes the work of one that was interrupted.
        record = events[-1]
        if erased:
            record = db.record(new_event("purge", key, details={"erased": erased}, after=events[-1]))
            erase(db, record)
    if not db.dry_run:
        scrub(db)
    return {"event_id": record.event_id, "topic": key.topic, "purged_events": len(erased)}


def require_sound(db: Database) -> None:
    if not integrity.verify(db)["ok"]:
        raise ScopedMemoryError(
            "A purge rewrites the log, which would hide the damage that `verify` reports. Mend that first."
        )


def erase(db: Database, record: Event) -> None:
    """Blank the events that a purge record names. Only inside `db.writing`; `scrub` must follow."""
    for event_id in record.details["erased"]:
        found = db.sql.execute("SELECT seq FROM events WHERE event_id = ? AND content != ''", (event_id,))
        for (seq,) in found.fetchall():
            derived.sweep(db.sql, seq)
            db.sql.execute(
                "UPDATE events SET content = '', tags = '[]', metadata = '{}' WHERE seq = ?", (seq,)
            )
    db.sql.execute("UPDATE state SET log_holds_purged = 1")


def scrub(db: Database) -> None:
    """Remove the old bytes from the log, the database's free space and its WAL."""
    with db.locked():
        audit_log.catch_up(db.sql, db.log_path)
    db.sql.execute("VACUUM")
    if db.sql.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise ScopedMemoryError(
            "The text is erased, but another process is still reading the WAL that held it."
            " Run the purge again when that is done."
        )
