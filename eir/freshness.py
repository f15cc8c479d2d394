"""Compares a snapshot with the disk."""

from array import array
from typing import NamedTuple

from eir.snapshot import Limits, Snapshot
from eir.stamps import current_stamps


class Drift(NamedTuple):
    relist: bool
    """Whether files may have come or gone, or Git's state or the rules may have changed."""
    edited: list[str]


def find_drift(root: str, snapshot: Snapshot | None, limits: Limits) -> Drift | None:
    """None if the snapshot is up to date."""
    if snapshot is None:
        return Drift(True, [])
    listing = snapshot.listing
    if snapshot.limits != limits:
        return Drift(True, listing.candidates)
    relist = current_stamps(root, listing.watched).tobytes() != snapshot.stamps.watched
    now, before = current_stamps(root, listing.candidates), array("q", snapshot.stamps.candidates)
    if now == before:
        return Drift(True, []) if relist else None
    return Drift(relist, [path for path, a, b in zip(listing.candidates, now, before, strict=True) if a != b])
