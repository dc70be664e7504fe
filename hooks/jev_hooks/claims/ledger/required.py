"""The changes that call for a project's requirement, and the runs that can meet it."""

import posixpath

from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.effects import Changed, Did, Position, Ran
from jev_hooks.claims.ledger.entries import LedgerEntry
from jev_hooks.claims.ledger.failures import MERGES, on_other_code
from jev_hooks.claims.ledger.paths import file_name, is_absolute
from jev_hooks.claims.programs.declared import Invoked, depends_on_folder, performs_in_full, programs_in
from jev_hooks.claims.programs.entry import KINDS
from jev_hooks.claims.programs.identify import Action
from jev_hooks.text import globs

#: A kind of check, or one program of a command line.
Part = str | Invoked


def parts_of(check: str) -> list[Part]:
    """What must all be run for one required check."""
    return [check] if check in KINDS else [*programs_in(check)]


def is_covered(change: Changed, paths: tuple[str, ...], ledger: Ledger) -> bool:
    project = ledger.short(ledger.project)
    return not paths or globs.covers(paths, change.path.removeprefix(f"{project}/"))


def merges(ledger: Ledger) -> set[Position]:
    """The commands that brought in the changes of another branch."""
    return {did.at for did in ledger.after(Did) if did.step in MERGES and did.worked is not False}


def _is_in_folder(local: str, part: Invoked, ledger: Ledger) -> bool:
    if part.folder:
        return f"/{local}".endswith(f"/{part.folder}")
    return not local or local == ledger.short(ledger.project)


class RunsOnEdit:
    """The runs in the checkout that holds an edit, or in one that it was merged into afterwards."""

    def __init__(self, edit: Changed, ledger: Ledger) -> None:
        self._edit, self._ledger = edit, ledger
        turns = [ledger.entries(turn) for turn in ledger.turns_since()]
        self._entries = {entry.number: entry for entries in turns for entry in entries}
        swapped = {at for entries in turns for at in on_other_code(entries)}
        self._runs = [run for run in ledger.after(Ran) if run.at not in swapped and run.outcome != "unread"]
        self._merged_at = min((at for at in merges(ledger) if at > edit.at), default=None)

    def _counts(self, action: Action, folder: str, part: Part, at: Position) -> bool:
        layout = self._ledger.layout
        local = layout.local(folder)
        if isinstance(part, Invoked) and not performs_in_full(action, part.command):
            return False
        if not folder or (is_absolute(local) and not local.startswith("/")):  # A variable hides where it ran.
            return True
        if is_absolute(local):  # It is another project, unless a link gives this one a second path.
            return file_name(layout.top) in posixpath.normpath(local.lower()).split("/")
        is_merged = self._merged_at is not None and at > self._merged_at
        if layout.tree_of(folder) != self._edit.tree and not is_merged:
            return False
        return isinstance(part, str) or not depends_on_folder(action, part) or _is_in_folder(local, part, self._ledger)

    def _actions(self, run: Ran) -> list[tuple[Action, str]]:
        """The run's commands with their folders. A tool that is no shell works in the folder of its call."""
        entry: LedgerEntry = self._entries[run.at[0]]
        own = [pair for pair in zip(entry.actions, entry.folders, strict=True) if pair[0] in run.actions]
        return own or [(action, "") for action in run.actions]

    def of(self, part: Part) -> list[Ran]:
        """Those of one part, oldest first. A script of another kind may hold any check, but hardly the tests."""
        runs = self._runs
        if isinstance(part, str):
            runs = [run for run in runs if run.kind == part and (run.relation != "implied" or part != "tests")]
        return [run for run in runs if any(self._counts(*pair, part, run.at) for pair in self._actions(run))]

    def was_refused(self, part: Part) -> bool:
        """Whether the agent asked to run it after the edit, and was not allowed to."""
        refused = (one for one in self._entries.values() if one.status == "refused" and one.at() > self._edit.at)
        actions = (action for entry in refused for action in entry.actions)
        if isinstance(part, str):
            return any(action.check and part in action.check.covers for action in actions)
        return any(performs_in_full(action, part.command) for action in actions)
