"""Everything that decides how much a signal counts. docs/ranking.md says what each one measures."""

from typing import NamedTuple

from eir.roles import Role


class Weight(NamedTuple):
    short: float
    """For a name or a short question."""
    long: float
    """For a report. Queries in between get a blend."""
    floor: float = 1e-9
    """A signal is scaled by the best candidate's, or by this if that is lower: a faint sign stays faint."""


# `python -m benchmarks.ranking fit` gives the first two columns of these two tables.
FITTED_FILE_WEIGHTS = {
    "text": Weight(1.2, 1.5),
    "coverage": Weight(1.4, 1.2, 1),
    "compounds": Weight(0.6, 0.4, 4),
    "pairs": Weight(0.7, 1.2, 3),
    "quotation": Weight(0, 0.3, 5),
    "file_name": Weight(1.6, 0.8, 1),
    "folder_name": Weight(1.7, 1.2, 4),
    "mentioned": Weight(0.8, 1.1, 1),
    "frame": Weight(0.5, 0.7, 1),
    "defines": Weight(0.6, 0.8, 0.6),
    "member": Weight(1.0, 0.9, 1),
    "definition_names": Weight(0.0, 0.6),
    "best_definition": Weight(1.2, 1.4),
    "broadest_definition": Weight(0, 0.5),
    "definition_in_title": Weight(0.5, 0.3, 0.5),
    "functions": Weight(1.2, 1.2),
    "commit_words": Weight(1.0, 1.6),
    "similar_commits": Weight(0.7, 0.2),
    "usual_topic": Weight(0, 0.5),
    "activity": Weight(2.0, 0.6, 1),
    "imported": Weight(0.7, 1.0, 0.5),
    "importing": Weight(0.5, 0.5, 0.3),
    "imported_by_tests": Weight(0.6, 0.4, 0.5),
    "tested": Weight(1.1, 0.5, 1),
    "changed_with_tests": Weight(0.2, 0.3, 0.2),
    "small": Weight(3.0, 3.8, 1),
}
FITTED_DEFINITION_WEIGHTS = {
    "text": Weight(0.6, 0.6),
    "distinctive": Weight(2.0, 2.4),
    "pairs": Weight(0.7, 0.8, 3),
    "name_words": Weight(0.4, 0.6, 0.5),
    "name_in_title": Weight(0.6, 0.6, 1),
    "owner_words": Weight(1.1, 1.2, 0.5),
    "named": Weight(1.1, 1.2, 1),
    "member": Weight(0.1, 0.3, 1),
    "frame": Weight(1.0, 1.1, 1),
    "size": Weight(2.8, 2.6, 1),
    "type": Weight(-1.4, -1.5, 1),
    "variable": Weight(-2.9, -3.1, 1),
    "nested": Weight(-0.9, -1.6, 1),
}

# No case has a focus, asks for a kind of file or names the definition that a bare name means.
FILE_WEIGHTS = FITTED_FILE_WEIGHTS | {"focus": Weight(4.0, 4.0, 1), "asked_for": Weight(5.0, 5.0, 1)}
DEFINITION_WEIGHTS = FITTED_DEFINITION_WEIGHTS | {"is_query": Weight(6.0, 6.0, 1)}

SIFTING_WEIGHTS = {
    "text": 1.0,
    "compounds": 0.15,
    "file_name_words": 0.3,
    "folder_name": 0.2,
    "mentioned": 0.2,
    "frame": 0.2,
    "defines": 0.25,
    "commit_words": 0.4,
    "focus": 1.0,
    "asked_for": 1.0,
}
"""For choosing the candidates."""

# A file's standing multiplies all its signals.
ROLE_STANDING = {Role.TEST: 0.45, Role.DOC: 0.45, Role.GENERATED: 0.5, Role.VENDORED: 0.5}
ASIDE_STANDING = 0.5
"""Of a file that is not code."""
EXAMPLE_STANDING = 0.75
UNASKED_STANDING = 0.6
"""Of the other files, when a query asks for one kind."""
