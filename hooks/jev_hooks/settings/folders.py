"""The folders whose `.claude` holds a project's settings, found without running git."""

import os
from collections.abc import Iterator

SHARED, LOCAL = ".claude/settings.json", ".claude/settings.local.json"
_PROJECT_MARKS = (".git", SHARED, LOCAL, ".claude/jev-hooks.toml")


def upwards(start: str, home: str = "") -> Iterator[str]:
    """A folder, which need not exist, and each one above it. It stops below `home`."""
    folder = os.path.abspath(start)
    while folder != home:
        yield folder
        if folder == (folder := os.path.dirname(folder)):
            return


def project_root(start: str, home: str) -> str:
    """The nearest folder that is a repository or has settings; else the nearest with a `.claude`; else `start`."""
    for marks in (_PROJECT_MARKS, (".claude",)):
        for folder in upwards(start, home):
            if any(os.path.exists(os.path.join(folder, mark)) for mark in marks):
                return folder
    return start


def _path_in(file: str) -> str:
    with open(file, "rb") as opened:
        named = os.fsdecode(opened.readline(4096)).removeprefix("gitdir:").strip()
    return os.path.normpath(os.path.join(os.path.dirname(file), named))


def main_checkout(folder: str) -> str:
    """The main checkout of the worktree at `folder`; the folder itself if it is none."""
    try:
        own = _path_in(os.path.join(folder, ".git"))
        common, back = _path_in(os.path.join(own, "commondir")), _path_in(os.path.join(own, "gitdir"))
        # A `.git` file can name any repository, so that repository must name this worktree too.
        is_worktree = os.path.samefile(os.path.dirname(back), folder)
    except (OSError, ValueError):
        return folder
    if not is_worktree:
        return folder
    return os.path.dirname(common) if os.path.basename(common) == ".git" else common


def _is_users_own(path: str) -> bool:
    return not os.path.exists(path) or os.stat(path).st_uid == os.geteuid()


def local_folder(start: str, home: str) -> str:
    """The folder of the local settings file that the client reads and writes when it starts in `start`."""
    top = next((folder for folder in upwards(start) if os.path.exists(os.path.join(folder, ".git"))), None)
    if top is None:
        return start
    root = main_checkout(top)
    is_owned = all(_is_users_own(os.path.join(root, name)) for name in ("", ".git", ".claude"))
    return root if is_owned and root != home else start


def enclosing(start: str, home: str) -> list[str]:
    """Every folder that `start` is in, also by way of links, and those that a worktree's main checkout is in."""
    try:
        folders = [*upwards(start, home), *upwards(os.path.realpath(start), os.path.realpath(home))]
    except ValueError:  # No folder can have that name.
        return []
    checkouts = dict.fromkeys(main for folder in dict.fromkeys(folders) if (main := main_checkout(folder)) != folder)
    return list(dict.fromkeys([*folders, *(folder for main in checkouts for folder in upwards(main, home))]))
