"""The paths that calls name, and where they lie: in the project, in one of its worktrees, or elsewhere."""

import os
import posixpath
import re
from collections.abc import Iterable

from jev_hooks.text.source import SOURCE_SUFFIXES

#: Folders whose files no check reads.
_ASIDE = ("/docs/", "/doc/", "/.claude/", "/tmp/", "/temp/", "/scratch/", "/examples/")
_CLIENT_WORKTREES = "/.claude/worktrees/"


def normal(path: str) -> str:
    return path.replace("\\", "/").removeprefix("./").removeprefix("~/").lower()


def same_file(one: str, other: str) -> bool:
    """Whether one path is the other, or its end."""
    one, other = "/" + normal(one).lstrip("/"), "/" + normal(other).lstrip("/")
    return one.endswith(other) or other.endswith(one)


def file_name(path: str) -> str:
    return normal(path).rstrip("/").rsplit("/", 1)[-1]


def suffix(path: str) -> str:
    return file_name(path).rpartition(".")[2]


def is_absolute(path: str) -> bool:
    return path.startswith(("/", "~", "$")) or path[1:2] == ":"


def joined(folder: str, path: str) -> str:
    """The path as seen from that folder. It stays relative if the folder is not known."""
    path = path.replace("\\", "/")
    return posixpath.normpath(path if is_absolute(path) or not folder else f"{folder}/{path}")


def lies_in(path: str, folder: str) -> bool:
    return bool(folder) and f"{path.lower()}/".startswith(f"{folder.lower().rstrip('/')}/")


def other_checkouts(project: str) -> list[str]:
    """The other worktrees of the repository whose top is the project, as the disk shows them now."""
    own = os.path.join(project, ".git")
    if not (os.path.isfile(own) or os.path.isdir(os.path.join(own, "worktrees"))):
        return []
    from jev_hooks.workspace.worktrees import tops

    real = os.path.realpath(project)
    return [top for top in tops(real) if not lies_in(real, top)]


class Layout:
    """The folders that hold the project. `folders` are others in which the conversation was seen to work."""

    def __init__(self, project: str, folders: Iterable[str], worktrees: Iterable[str]) -> None:
        roots = (joined("", root).partition(_CLIENT_WORKTREES)[0] for root in [project, *folders] if root)
        self._roots = sorted(dict.fromkeys(roots), key=len)
        self._worktrees = list(worktrees)
        #: The top of the main checkout, as far as the conversation shows it.
        self.top = next((root for root in self._roots if lies_in(joined("", project), root)), project)

    def tree_of(self, path: str) -> str:
        """The linked worktree that holds a path; empty if none does."""
        if _CLIENT_WORKTREES in path:
            return re.sub(rf"({re.escape(_CLIENT_WORKTREES)}[^/]*).*", r"\1", path, count=1)
        return next((tree for tree in self._worktrees if lies_in(path, tree)), "")

    def local(self, path: str) -> str:
        """The path from the top of its tree. One outside the project stays absolute."""
        top = self.tree_of(path) or next((root for root in self._roots if lies_in(path, root)), "")
        return path[len(top.rstrip("/")) + 1 :] if top else path


def is_project_code(local_path: str) -> bool:
    # A package of a monorepo may have any name.
    inside = re.sub(r"^/(?:apps|packages)/[^/]+", "", f"/{local_path.lower()}")
    is_aside = any(folder in inside for folder in _ASIDE)
    return suffix(local_path) in SOURCE_SUFFIXES and not is_absolute(local_path) and not is_aside
