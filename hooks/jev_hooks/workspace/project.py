"""All versions of one project that can be read without a network: its checkouts, its commits, and diffs."""

import os
from collections.abc import Mapping

from jev_hooks.workspace import worktrees
from jev_hooks.workspace.diffs import Patch
from jev_hooks.workspace.repository import Repository
from jev_hooks.workspace.snapshots import Commit, Patched
from jev_hooks.workspace.sources import Workspace
from jev_hooks.workspace.worktrees import is_within


class Project:
    """A project's checkouts and repositories.

    A file has the same name in every version: its path from the project's folder.
    """

    def __init__(self, own: Workspace, deadline: float) -> None:
        """`own` is the checkout that the session works in."""
        self.own, self._deadline = own, deadline
        root = own.roots[0]
        top = worktrees.top_of(root)
        self.is_in_worktree = worktrees.is_linked(top)
        others = (worktrees.counterpart(root, other) for other in (worktrees.tops(top)[1:] if top else ()))
        self.checkouts = [own, *(Workspace([folder], own.config, own.redact) for folder in others)]
        for other in self.checkouts[1:]:
            other.title = f"the worktree {other.roots[0]}"
        self._repositories: dict[str, Repository] = {}
        self._commits: dict[tuple[str, str], Commit] = {}

    def is_main(self, checkout: Workspace) -> bool:
        return not worktrees.is_linked(worktrees.top_of(checkout.roots[0]))

    def file_at(self, path: str) -> tuple[Workspace, str] | None:
        """The checkout that holds an absolute path, and the name there. A worktree may lie inside another checkout."""
        named = ((checkout, checkout.name_of(path)) for checkout in self.checkouts)
        inside = [(checkout, name) for checkout, name in named if not os.path.isabs(name)]
        return min(inside, key=lambda pair: len(pair[1]), default=None)

    def checkout_at(self, folder: str) -> Workspace:
        """The checkout that a command in this folder looks at."""
        top = worktrees.top_of(folder)
        return next((one for one in self.checkouts if worktrees.top_of(one.roots[0]) == top), self.own)

    def repository_at(self, folder: str) -> Repository:
        """The repository that git finds from a folder. That may be a submodule, or one of several under the project."""
        root, top = self.checkout_at(folder).roots[0], worktrees.top_of(folder)
        start = top if top and is_within(top, root) else root
        if start not in self._repositories:
            self._repositories[start] = Repository(start, self._deadline)
        return self._repositories[start]

    def commit(self, repository: Repository, commit: str) -> Commit:
        checkout = self.checkout_at(repository.folder)
        key = checkout.name_of(repository.folder), commit
        if key not in self._commits:
            self._commits[key] = Commit(checkout, repository, commit)
        return self._commits[key]

    def patched(self, folder: str, patches: Mapping[str, Patch]) -> Patched:
        return Patched(self.checkout_at(folder), self.repository_at(folder), patches)

    def name_in_repository(self, folder: str, path: str) -> str:
        """The name of a file that git, run in a folder, gives from the top. Empty if it is not in the project."""
        start = folder if path.startswith(("./", "../")) else worktrees.top_of(folder) or self.own.roots[0]
        found = self.file_at(os.path.join(start, path)) if path.isprintable() else None
        return found[1] if found else ""
