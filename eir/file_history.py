"""What the recent commits say about a view's files. Commits are numbered from the newest."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from eir.snapshot import list_at
from eir.view import View

_RECENT_COMMITS = 100
_MIN_SHARED_COMMITS = 3
_MIN_SHARE = 0.2


class FileHistory:
    def __init__(self, view: View) -> None:
        self._view = view
        self._history = view.snapshot.history
        self._files: dict[int, int | None] = {}

    def commits_of(self, file: int) -> Sequence[int]:
        """Newest first."""
        path, paths = self._view.paths[file], self._history.paths
        at = bisect_left(paths, path)
        return list_at(self._history.commits_by_path, at) if paths[at : at + 1] == [path] else ()

    def files_of(self, commit: int) -> list[int]:
        """The files that it touched and that are still there."""
        touched = list_at(self._history.touched, commit)
        for at in touched:
            if at not in self._files:
                self._files[at] = self._view.position(self._history.paths[at])
        return [file for at in touched if (file := self._files[at]) is not None]

    def co_changed(self, file: int) -> list[tuple[int, float]]:
        """The files that often change with this one, best first, each with its share of the commits."""
        commits = self.commits_of(file)[:_RECENT_COMMITS]
        shared = Counter(other for commit in commits for other in self.files_of(commit) if other != file)
        least = max(_MIN_SHARED_COMMITS, _MIN_SHARE * len(commits))
        often = sorted((-count, other) for other, count in shared.items() if count >= least)
        return [(other, -count / len(commits)) for count, other in often]
