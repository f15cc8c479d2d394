"""What the languages with dotted names share."""

from extractors.facts import EVERYTHING, MODULE, Import, Reference


def qualified_import(path: str, line: int, *, wildcard: bool, alias: str = "", form: str = "") -> Import:
    """An import of one dotted name, or of everything in it."""
    names = (EVERYTHING, EVERYTHING) if wildcard else (MODULE, alias or path.rpartition(".")[2])
    return Import(path, line, [names], form)


def split_name(use: Reference) -> Reference:
    """A reference that was captured whole, such as `a.B<C>`, as the name B on the receiver a."""
    if use.name.isidentifier():
        return use
    outer, _, name = use.name.partition("<")[0].rpartition(".")
    return use._replace(name=name.strip("` \n"), receiver=use.receiver or "".join(outer.split()))
