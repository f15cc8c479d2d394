"""Packets of the code graph, with paths in place of positions."""


def edges(packet, *kinds):
    paths = [row[0] for row in packet["f"]]
    rows = [
        (paths[source], kind, paths[target], *rest) for source, kind, target, *rest in packet.get("e", ())
    ]
    return [row for row in rows if not kinds or row[1] in kinds]


def subjects(packet):
    return [(packet["f"][file][0], *name) for file, *name in packet.get("at", ())]


def users(packet):
    """The file, kind and lines of each edge to a subject's name."""
    names = {name.rpartition(".")[2] for _, name in subjects(packet)}
    return [
        (row[0], row[1], row[4]) for row in edges(packet) if row[4:] and row[3].rpartition(".")[2] in names
    ]
