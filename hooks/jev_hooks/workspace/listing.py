"""The names of a project's files."""

import os
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property

from jev_hooks.errors import Refusal
from jev_hooks.workspace import git
from jev_hooks.workspace.search import PASSED_OVER
from jev_hooks.workspace.snapshots import Snapshot
from jev_hooks.workspace.sources import Workspace


def _walk(root: str, passed_over: Collection[str], deadline: float) -> Iterator[str]:
    for folder, folders, names in os.walk(root):
        if time.monotonic() > deadline:
            raise TimeoutError
        folders[:] = [name for name in folders if name not in passed_over]
        relative = os.path.relpath(folder, root)
        yield from (f"{relative}/{name}".removeprefix("./") for name in names)


def _own_files(root: str, deadline: float) -> list[str]:
    listed = git.output(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], deadline)
    return os.fsdecode(listed).split("\0")[:-1] if listed else list(_walk(root, PASSED_OVER, deadline))


class Listing:
    """The names of a project's files. Nothing is listed until it is needed, and nothing after the deadline."""

    def __init__(self, workspace: Workspace, deadline: float) -> None:
        self._workspace, self.deadline = workspace, deadline

    @property
    def is_late(self) -> bool:
        return time.monotonic() > self.deadline

    @cached_property
    def files(self) -> list[str]:
        """The files, sorted, without what git ignores; outside a repository, without dependencies and build output."""
        with suppress(TimeoutError, Refusal):
            if isinstance(self._workspace, Snapshot):
                return sorted(self._workspace.names(self.deadline))
            return sorted(path for root in self._workspace.roots[:1] for path in _own_files(root, self.deadline))
        return []

    @cached_property
    def _names_on_disk(self) -> set[str] | None:
        try:
            paths = [path for root in self._workspace.roots for path in _walk(root, {".git"}, self.deadline)]
        except TimeoutError:
            return None
        return {os.path.basename(path).lower() for path in [*paths, *self.files]}

    def surely_lacks(self, name: str) -> bool:
        """Whether no file has this name in any letter case, not even a dependency or one that git ignores."""
        return self._names_on_disk is not None and name.lower() not in self._names_on_disk
