"""The checkouts of a repository: its main one and its linked worktrees. They are found without running git."""

import glob
import os
from contextlib import suppress


def is_within(path: str, root: str) -> bool:
    return os.path.commonpath([path, root]) == root


def top_of(folder: str) -> str:
    """The top of the checkout that holds a folder; empty if none does."""
    folder = os.path.realpath(folder)
    while not os.path.exists(os.path.join(folder, ".git")):
        if folder == os.path.dirname(folder):
            return ""
        folder = os.path.dirname(folder)
    return folder


def _path_in(file: str) -> str:
    """The path that one of git's one-line files points to; empty if there is no such file."""
    if os.path.isfile(file):
        with suppress(OSError, ValueError), open(file, "rb") as opened:
            path = os.fsdecode(opened.read(4096)).removeprefix("gitdir:").strip()
            return os.path.realpath(os.path.join(os.path.dirname(file), path))
    return ""


def is_linked(top: str) -> bool:
    """Whether a checkout was made by `git worktree add`. A submodule has a `.git` file too, which points elsewhere."""
    return bool(top) and os.path.basename(os.path.dirname(_path_in(os.path.join(top, ".git")))) == "worktrees"


def _common_folder(top: str) -> str:
    """Git's folder, which all checkouts of a repository share."""
    own = os.path.join(top, ".git")
    return os.path.dirname(os.path.dirname(_path_in(own))) if is_linked(top) else _path_in(own) or own


def main_checkout(folder: str) -> str:
    """One name for a project, whichever of its worktrees or subfolders this is."""
    top = top_of(folder)
    return _common_folder(top).removesuffix("/.git") if is_linked(top) else top or os.path.realpath(folder)


def tops(top: str) -> list[str]:
    """Every checkout of the repository, this one first."""
    common = _common_folder(top)
    links = sorted(glob.glob(os.path.join(glob.escape(common), "worktrees", "*", "gitdir")))
    others = [main_checkout(top), *(os.path.dirname(_path_in(link)) for link in links)]
    return list(dict.fromkeys([top, *(other for other in others if _common_folder(other) == common)]))


def counterpart(project: str, top: str) -> str:
    """The project's folder in another checkout, since a project may be a subfolder of its repository."""
    project = os.path.realpath(project)
    folder = os.path.normpath(os.path.join(top, os.path.relpath(project, top_of(project) or project)))
    return folder if os.path.isdir(folder) else top


def project_folders(project: str, cwd: str) -> list[str]:
    """Where a relative path is looked for. The working directory follows `cd`, so it counts only inside the project.

    After `EnterWorktree` the project's variable still names the main checkout, whose files are then the wrong ones.
    """
    top = top_of(cwd)
    root = counterpart(project, top) if is_linked(top) and top != top_of(project) else project
    is_inside = is_within(os.path.realpath(cwd), os.path.realpath(root))
    return [folder for folder in (root, cwd if is_inside else "") if folder]
