"""Spends a packet's budget on a ranking: the best files get detail, lesser ones a name or just a path."""

from collections.abc import Sequence

from packer.excerpts import add_excerpts
from packer.packet import Packet
from packer.ranking.rank import RankedFile
from packer.request import Request

_NAMED_FILES = 10
_DETAILED_FILES = 3


def fill_search(packet: Packet, request: Request, ranked: Sequence[RankedFile]) -> None:
    view = packet.view
    if not ranked:
        packet.warn("no_match", "no indexed file has these words")
        return
    packet.order([row.file for row in ranked])
    packet.expect("files", len(ranked))

    def add_definitions(row: RankedFile, most: int, *, signature: bool) -> None:
        for at, _ in row.definitions[:most]:
            packet.add_symbol(row.file, view.definitions(row.file)[at], signature=signature)

    for place, row in enumerate(ranked[:_NAMED_FILES]):
        packet.add_file(row.file, "files")
        add_definitions(row, 2 if place < _DETAILED_FILES else 0, signature=True)
    for row in ranked[:_DETAILED_FILES]:
        for test in view.tests(row.file)[:2]:
            packet.add_edge(test, "test", row.file)
    if request.source:
        best = [
            (row.file, view.definitions(row.file)[at]) for row in ranked[:3] for at, _ in row.definitions[:2]
        ]
        add_excerpts(packet, best)
    for place, row in enumerate(ranked[:_NAMED_FILES]):
        add_definitions(row, 6 if place < _DETAILED_FILES else 2, signature=place < _DETAILED_FILES)
    for row in ranked[:_DETAILED_FILES]:
        for target in view.imports(row.file):
            if target in packet:
                packet.add_edge(row.file, "imp", target)
    for row in ranked[_NAMED_FILES:]:
        if not packet.add_file(row.file, "files"):
            break
        add_definitions(row, 1, signature=False)
