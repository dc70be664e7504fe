"""What the disk shows where the transcript cannot tell. A person may be editing too, so times matter."""

import os
import time
from datetime import datetime

from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.edits import can_change_outcome, whole_texts
from jev_hooks.claims.ledger.effects import Changed, Ran, Unknown
from jev_hooks.claims.ledger.failures import MERGES
from jev_hooks.claims.ledger.paths import is_project_code, suffix
from jev_hooks.text import source
from jev_hooks.workspace import git

#: Seconds for each question to the disk. Past them the answer is "not known".
BUDGET = 0.3
#: A file's time is coarser than the client's, and may lag it by a tick.
SLACK = 0.02
MOST_COMPARED = 10
LARGEST_COMPARED = 1 << 20


def _seconds(timestamp: str) -> float:
    return datetime.fromisoformat(timestamp).timestamp()


def _files(root: str, deadline: float) -> list[str]:
    """The project's files, without those that git ignores."""
    listed = git.output(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], deadline)
    if listed is None:
        raise FileNotFoundError(root)
    return os.fsdecode(listed).split("\0")


def _text_before(path: str, run: Ran, ledger: Ledger) -> str | None:
    """The file as the run saw it, where the transcript shows all of it."""
    earlier = [one for one in ledger.after(Changed) if one.path == path and one.went_through and one.at < run.at]
    texts = whole_texts(earlier[-1]) if earlier else None
    return texts[1] if texts else None


class _Tree:
    def __init__(self, run: Ran, writers: list[Unknown], ledger: Ledger) -> None:
        self._run, self._ledger = run, ledger
        self._root, self._deadline = run.tree or ledger.layout.top, time.monotonic() + BUDGET
        # Within the run's own call, the disk cannot tell what came first.
        later = [one for one in writers if one.call is not run.call and one.call.ended]
        self._windows = [(_seconds(one.call.time) - SLACK, _seconds(one.call.ended) + SLACK, one) for one in later]
        self.is_told_in_full = len(later) == len(writers) and not any(one.call.job for one in writers)

    def touched(self) -> list[tuple[str, Unknown]]:
        """The source files that were last written during one of the calls."""
        found = []
        ran_until = _seconds(self._run.call.ended or self._run.call.time)
        for path in _files(self._root, self._deadline) if self._windows else ():
            if is_project_code(path) and can_change_outcome(path, self._run):
                if time.monotonic() > self._deadline:
                    raise TimeoutError
                try:
                    written = os.lstat(os.path.join(self._root, path)).st_mtime
                except FileNotFoundError:
                    continue
                if written > ran_until:
                    found += [(path, one) for start, end, one in self._windows if start <= written <= end][-1:]
        return found

    def _committed_text(self, path: str) -> str | None:
        """The file in the last commit, unless that commit came after the run."""
        if any(self._ledger.steps(step, self._run.at) for step in ("committed", *MERGES)):
            return None
        text = git.output(self._root, ["cat-file", "blob", f"HEAD:./{path}"], self._deadline)
        return None if text is None else text.decode("utf-8", "replace")

    def change(self, path: str, writer: Unknown) -> Changed | None:
        """The change to a file that was written; None if its code is as before."""
        shown = _text_before(path, self._run, self._ledger)
        is_reverted = shown is None and writer.role in ("updates", "restores", "stashes")
        before = shown if shown is not None or is_reverted else self._committed_text(path)
        whole = os.path.join(self._root, path)
        if os.path.islink(whole) or not os.path.isfile(whole):
            return None
        with open(whole, encoding="utf-8", errors="replace") as file:
            if before is not None and not source.differ(before, file.read(LARGEST_COMPARED), suffix(path)):
                return None
        doubt = "A formatter may have changed only its layout." if writer.role == "checks" and shown is None else ""
        return Changed(writer.at, writer.call, path, "rewrite", True, True, self._run.tree, doubt=doubt)


def changes_on_disk(run: Ran, writers: list[Unknown], ledger: Ledger) -> list[Changed] | None:
    """The changes to source that these calls made after the run; None if the disk cannot tell in time."""
    try:
        tree = _Tree(run, writers, ledger)
        touched = tree.touched()
        found = list(filter(None, (tree.change(*one) for one in touched[:MOST_COMPARED])))
    except (OSError, ValueError):  # TimeoutError is an OSError, and a time that is no time a ValueError.
        return None
    is_known = bool(found) or (tree.is_told_in_full and len(touched) <= MOST_COMPARED)
    return sorted(found, key=lambda change: (not change.doubt, change.at)) if is_known else None


def uncommitted(paths: list[str], root: str) -> list[str] | None:
    """Those of the files that `git status` lists; None if it cannot be asked in time."""
    arguments = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--"]
    try:
        listed = git.output(root, [*arguments, *(f":(literal){path}" for path in paths)], time.monotonic() + BUDGET)
    except (TimeoutError, ValueError):
        return None
    if listed is None:
        return None
    # Git names them from the top of the repository, which may lie above the project.
    rows = [f"/{row[3:]}" for row in os.fsdecode(listed).split("\0") if row]
    return [path for path in paths if any(row.endswith(f"/{path}") for row in rows)]
