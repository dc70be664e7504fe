"""The names of a project's files."""

import os
import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cached_property

from jev_hooks.workspace import git
from jev_hooks.workspace.search import PASSED_OVER
from jev_hooks.workspace.sources import Workspace


def _walk(root: str, passed_over: Collection[str], deadline: float) -> Iterator[str]:
    for folder, folders, names in os.walk(root):
        if time.monotonic() > deadline:
            raise TimeoutError
        folders[:] = [name for name in folders if name not in passed_over]
        yield from (os.path.relpath(os.path.join(folder, name), root) for name in names)


def _own_files(root: str, deadline: float) -> list[str]:
    listed = git.output(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], deadline)
    return os.fsdecode(listed).split("\0")[:-1] if listed else list(_walk(root, PASSED_OVER, deadline))


class Listing:
    """Nothing is listed until it is needed, and nothing after the deadline."""

    def __init__(self, workspace: Workspace, deadline: float) -> None:
        self._roots, self.deadline = workspace.roots, deadline

    @cached_property
    def files(self) -> list[str]:
        """Without what git ignores; outside a repository, without dependencies and build output."""
        with suppress(TimeoutError):
            return sorted(_own_files(self._roots[0], self.deadline)) if self._roots else []
        return []

    @cached_property
    def _names_on_disk(self) -> set[str] | None:
        try:
            paths = [path for root in self._roots for path in _walk(root, {".git"}, self.deadline)]
        except TimeoutError:
            return None
        return {os.path.basename(path).lower() for path in [*paths, *self.files]}

    def surely_lacks(self, name: str) -> bool:
        """No file has this name in any letter case, not even a dependency or one that git ignores."""
        return self._names_on_disk is not None and name.lower() not in self._names_on_disk
