"""Whether a word occurs anywhere in a project."""

import os
import time
from collections.abc import Collection

from jev_hooks.workspace import git

#: Dependencies, build output and history: large, and not the project's own words.
PASSED_OVER = frozenset(
    {
        *(".git", ".hg", ".jj", ".svn", "node_modules", ".venv", "venv", "__pycache__", ".tox", ".mypy_cache"),
        *(".ruff_cache", ".pytest_cache", ".next", ".gradle", ".cache", "target", "dist", ".terraform"),
    }
)
LARGEST_FILE = 2 << 20


def not_in_project(root: str, words: Collection[str], deadline: float, own: Collection[str] = ()) -> set[str]:
    """Those of the lower-case `words` that are in no file's path or text, nor in recent commits.

    Raises TimeoutError at the deadline.

    `own` names files and folders that quote the answer itself, such as the transcript and our logs.
    """
    history = _history(root, deadline)
    missing = {needle: word for word in words if (needle := word.encode("utf-8", "replace")) not in history}
    skipped = {os.path.realpath(path) for path in own}
    for folder, folders, names in os.walk(os.path.realpath(root)):
        listing = "\n".join(os.path.join(folder, name) for name in [*folders, *names]).lower()
        missing = {needle: word for needle, word in missing.items() if word not in listing}
        folders[:] = [name for name in folders if name not in PASSED_OVER and os.path.join(folder, name) not in skipped]
        for name in ["", *names]:
            if not missing:
                return set()
            if time.monotonic() > deadline:
                raise TimeoutError
            path = os.path.join(folder, name)
            text = b"" if path in skipped else _text(path)
            missing = {needle: word for needle, word in missing.items() if needle not in text}
    return set(missing.values())


def _history(root: str, deadline: float) -> bytes:
    """Recent hashes, branch names and subjects. The client shows the agent some of them, and logs none."""
    command = ["log", "--all", "--no-show-signature", "--max-count=300", "--format=%H %D %s"]
    return (git.output(root, command, deadline) or b"").lower()


def _text(path: str) -> bytes:
    try:
        if not os.path.isfile(path) or os.path.getsize(path) > LARGEST_FILE:
            return b""
        with open(path, "rb") as file:
            return file.read().lower()
    except OSError:
        return b""
