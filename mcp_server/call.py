"""What a tool sees of the server: the stores, the project it may use, and its caller."""

import os
import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import scoped_memory
from eir.checkout import find_checkout
from eir.errors import ScopedMemoryError

if TYPE_CHECKING:
    from scoped_memory import CodeIndex, MemoryStore


class Workspace:
    """What the calls of one connection share."""

    def __init__(self, home: Path, *, roots: Sequence[str], time_limit: float) -> None:
        self.home = home
        self.time_limit = time_limit
        self.roots = [find_checkout(root) for root in roots]
        self.last_root: str | None = None

    @cached_property
    def index(self) -> "CodeIndex":
        return scoped_memory.CodeIndex(self.home)

    def check_allowed(self, folder: str) -> None:
        """A project is allowed if it lies under a `--root` or is a worktree of one."""
        checkout = find_checkout(folder)
        if self.roots and not any(
            Path(checkout.root).is_relative_to(allowed.root)
            or (allowed.common_dir and allowed.common_dir == checkout.common_dir)
            for allowed in self.roots
        ):
            names = ", ".join(allowed.root for allowed in self.roots)
            raise ScopedMemoryError(f"This server is confined to {names}; {folder} is outside.")


class Call:
    def __init__(self, workspace: Workspace, progress: Callable[[int, int], None]) -> None:
        self.workspace = workspace
        self.progress = progress
        self.cancelled = threading.Event()
        self.name_root = False
        """Whether the answer should say which root it is for."""

    @property
    def index(self) -> "CodeIndex":
        return self.workspace.index

    @cached_property
    def store(self) -> "MemoryStore":
        return scoped_memory.MemoryStore(self.workspace.home)

    def choose_root(self, given: object) -> str:
        """Hosts start servers in all sorts of folders, so the working directory is never a default."""
        workspace = self.workspace
        only_root = workspace.roots[0].root if len(workspace.roots) == 1 else None
        previous, workspace.last_root = workspace.last_root, ""
        if given is None:
            given = only_root
        if not isinstance(given, str) or not given.strip():
            raise ScopedMemoryError("Pass project_root: the absolute path of the project's folder.")
        folder = os.path.expanduser(given)
        is_relative = not os.path.isabs(folder)
        if is_relative:
            base = only_root or os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd()
            if not only_root and not find_checkout(base).git_dir:
                raise ScopedMemoryError(
                    f"The server did not start in a Git project, so {given!r} means nothing to it."
                    " Pass project_root as an absolute path."
                )
            folder = os.path.join(base, folder)
        workspace.check_allowed(folder)
        workspace.last_root = find_checkout(folder).root
        self.name_root = (is_relative and not only_root) or previous not in (None, workspace.last_root)
        return folder
