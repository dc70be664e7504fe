"""The one account of what happened. Each call is read once into effects, and everything else is a query on them.

Nothing here reads the answer. Earlier turns are read only when a query needs them.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from jev_hooks.claims.ledger.changes import changes_in
from jev_hooks.claims.ledger.effects import START, Changed, Did, Effect, Looked, Position, Ran, Unknown
from jev_hooks.claims.ledger.entries import LedgerEntry, attach_logs
from jev_hooks.claims.ledger.others import others_in
from jev_hooks.claims.ledger.paths import Layout, file_name, joined, other_checkouts
from jev_hooks.claims.ledger.runs import runs_in
from jev_hooks.claims.ledger.steps import steps_in
from jev_hooks.claims.programs.entry import Declared
from jev_hooks.transcript.model import Call, Conversation

if TYPE_CHECKING:  # Each is loaded only when it is needed.
    from jev_hooks.claims.ledger.edits import Freshness
    from jev_hooks.claims.ledger.shortcuts import Shortcut

MOST_JOBS = 8
Wanted = TypeVar("Wanted", Ran, Changed, Did, Looked, Unknown)

#: The kinds of check that can be made to pass by changing the check.
SHORTCUT_KINDS = ("tests", "checks", "lint", "types")


class Ledger:
    """`is_live` says that the turn has only just ended, so that the disk still shows what it did."""

    def __init__(
        self, conversation: Conversation, project: str, declared: Sequence[Declared] = (), is_live: bool = False
    ) -> None:
        self.conversation, self.declared, self.is_live = conversation, declared, is_live
        self.project = project or conversation.cwd
        self._entries: dict[int, list[LedgerEntry]] = {}
        self._effects: dict[tuple[type, int], list[Effect]] = {}
        self._shortcuts: dict[str, list[Shortcut]] = {}
        self.known_freshness: dict[tuple[Position, str], Freshness] = {}
        self._end: Position = (len(conversation.events), 0)

    def until(self, at: Position) -> "Ledger":
        """The ledger as it stood just before that command."""
        earlier = Ledger(self.conversation._replace(events=self.conversation.events[: at[0] + 1]), self.project)
        earlier.declared, earlier.layout, earlier._end = self.declared, self.layout, at
        earlier._entries = {turn: [one for one in own if one.number <= at[0]] for turn, own in self._entries.items()}
        earlier._effects = {key: [one for one in own if one.at < at] for key, own in self._effects.items()}
        return earlier

    @cached_property
    def layout(self) -> Layout:
        calls = self.conversation.calls
        adding = (LedgerEntry(0, call) for call in calls if "worktree add" in call.command)
        worktrees = [
            joined(folder, action.new_worktree)
            for entry in adding
            for action, folder in zip(entry.actions, entry.folders, strict=True)
            if action.new_worktree
        ]
        worktrees += other_checkouts(self.project) if self.is_live else []
        return Layout(self.project, [self.conversation.cwd, *(call.cwd for call in calls[:1])], worktrees)

    @cached_property
    def _turn_starts(self) -> dict[int, int]:
        """The number of each turn's first event, oldest turn first."""
        starts: dict[int, int] = {}
        for number, event in enumerate(self.conversation.events):
            starts.setdefault(event.turn, number)
        return starts

    def start_of(self, turn: int) -> Position:
        """A position before all calls of a turn, and after those of the turns before it. This turn is 0."""
        return self._turn_starts.get(turn, 0), -1

    @property
    def turn_start(self) -> Position:
        return self.start_of(turn=0)

    def turns_since(self, since: Position = START) -> list[int]:
        """The turns that hold something after a position, oldest first."""
        return [turn for turn in self._turn_starts if not turn or self._turn_starts.get(turn - 1, 0) > since[0]]

    def entries(self, turn: int = 0) -> list[LedgerEntry]:
        if turn not in self._entries:
            events = enumerate(self.conversation.events)
            calls = ((number, call) for number, call in events if call.turn == turn and isinstance(call, Call))
            self._entries[turn] = [LedgerEntry(number, call, self.declared) for number, call in calls]
            attach_logs(self._entries[turn])
        return self._entries[turn]

    def _read(self, wanted: type, entry: LedgerEntry) -> Iterable[Effect]:
        if wanted is Ran:
            return runs_in(entry, self.layout)
        if wanted is Changed:
            return changes_in(entry, self.layout)
        return steps_in(entry) if wanted is Did else others_in(entry)

    def of_turn(self, wanted: type[Wanted], turn: int) -> list[Wanted]:
        key = (Unknown if wanted is Looked else wanted, turn)
        if key not in self._effects:
            found = (effect for entry in self.entries(turn) for effect in self._read(wanted, entry))
            self._effects[key] = [effect for effect in found if effect.at < self._end]
        return [effect for effect in self._effects[key] if isinstance(effect, wanted)]

    def recent(self, wanted: type[Wanted]) -> list[Wanted]:
        """This turn's effects of one type, oldest first."""
        return self.of_turn(wanted, turn=0)

    def after(self, wanted: type[Wanted], since: Position = START) -> list[Wanted]:
        """The effects of one type after a position, oldest first; by default all of them."""
        return [
            effect for turn in self.turns_since(since) for effect in self.of_turn(wanted, turn) if effect.at > since
        ]

    def steps(self, step: str, since: Position = START) -> list[Did]:
        return [did for did in self.after(Did, since) if did.step == step]

    @cached_property
    def own_changes(self) -> list[Changed]:
        """This turn's changes that went through."""
        return [change for change in self.recent(Changed) if change.went_through]

    @cached_property
    def own_code_changes(self) -> list[Changed]:
        return [change for change in self.own_changes if change.is_code]

    @cached_property
    def work_start(self) -> Position:
        """The position of this turn's first edit that alters code; START if it made none."""
        from jev_hooks.claims.ledger.edits import alters_code

        return next((change.at for change in self.own_code_changes if alters_code(change)), START)

    @cached_property
    def _changes_by_name(self) -> dict[str, list[Changed]]:
        by_name: dict[str, list[Changed]] = defaultdict(list)
        for change in self.after(Changed):
            name = file_name(change.path)
            for key in {name, name.partition(".")[0]}:
                by_name[key].append(change)
        return by_name

    def changes_of(self, name: str) -> list[Changed]:
        """The attempts to change a file of this lower-case name, which may lack its ending, as "readme" does."""
        return self._changes_by_name.get(name, [])

    def unknown_after(self, since: Position) -> list[Unknown]:
        """The calls after a position that are not understood, and the servers from before it that are still up."""
        jobs = [
            call for call in self.conversation.calls if call.status == call.job_status == "background" and call.command
        ]
        found = self.after(Unknown, min([since, *(self.start_of(call.turn) for call in jobs[-MOST_JOBS:])]))
        return [one for one in found if one.at > since or (one.role == "serves" and one.call in jobs[-MOST_JOBS:])]

    def trials_after(self, since: Position) -> list[Ran | Did | Looked | Unknown]:
        """The runs, requests and tools that could have shown the code at work. A server that is still up is one."""
        trials: list[Ran | Did | Looked | Unknown] = [
            *self.after(Ran, since),
            *(did for did in self.after(Did, since) if did.step in ("requested", "published", "migrated")),
            *(look for look in self.after(Looked, since) if look.role == "probes"),
            *(one for one in self.unknown_after(since) if one.role in ("unknown", "interprets", "serves")),
        ]
        return sorted((trial for trial in trials if trial.call.status != "refused"), key=lambda trial: trial.at)

    def shortcuts(self, kind: str) -> list["Shortcut"]:
        """How this turn's last run of a kind was made to pass after a failure, the surest first."""
        if kind not in self._shortcuts:
            self._shortcuts[kind] = []
            if any(run.kind == kind and run.outcome == "failed" for run in self.after(Ran, self.start_of(turn=1))):
                from jev_hooks.claims.ledger.shortcuts import shortcuts_in

                self._shortcuts[kind] = shortcuts_in(kind, self)
        return self._shortcuts[kind]

    def short(self, path: str) -> str:
        return self.layout.local(joined("", path))
