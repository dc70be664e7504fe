"""What happened, as typed values. Nothing here reads the answer."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from jev_hooks.claims.facts.actions import Action, actions_in
from jev_hooks.claims.facts.changes import Change, changes_in, file_name, is_project_code, still_in_place, suffix
from jev_hooks.claims.facts.counts import counts_told, fair_counts
from jev_hooks.claims.facts.evidence import Exhibit, exhibits_in
from jev_hooks.claims.facts.runs import Run, on_other_code, run_in
from jev_hooks.claims.facts.steps import Step, step_in
from jev_hooks.claims.facts.unfinished import OpenItem, open_items
from jev_hooks.claims.runners.entry import Declared
from jev_hooks.transcript.model import Conversation

if TYPE_CHECKING:  # It is loaded only after a failing run.
    from jev_hooks.claims.facts.green import Shortcut

#: The place before the first event that was read.
START = -1


class Facts:
    """Each part is worked out when it is first asked for."""

    def __init__(self, conversation: Conversation, project: str, declared: Sequence[Declared] = ()) -> None:
        self.conversation, self._declared = conversation, declared
        self.project = project or conversation.cwd
        self._runs: dict[str, list[Run]] = {}
        self._steps: dict[str, list[Step]] = {}
        self._edits: dict[int, list[Change]] = {}

    @cached_property
    def actions(self) -> list[Action]:
        return actions_in(self.conversation.events, self._declared)

    @cached_property
    def exhibits(self) -> list[Exhibit]:
        return exhibits_in(self.conversation.events)

    @cached_property
    def changes(self) -> list[Change]:
        """Every attempt to change a file."""
        found = (change for action in self.actions for change in changes_in(action))
        return [change._replace(local_path=self.short(change.path)) for change in found]

    @cached_property
    def _changes_by_name(self) -> dict[str, list[Change]]:
        by_name: dict[str, list[Change]] = defaultdict(list)
        for change in self.changes:
            name = file_name(change.path)
            for key in {name, name.partition(".")[0]}:
                by_name[key].append(change)
        return by_name

    def changes_of(self, name: str) -> list[Change]:
        """The attempts to change a file of this lower-case name, which may lack its ending, as "readme" does."""
        return self._changes_by_name.get(name, [])

    @cached_property
    def code_changes(self) -> list[Change]:
        made = (change for change in self.changes if change.went_through)
        return [change for change in made if is_project_code(change.path, self.project)]

    @cached_property
    def turn_start(self) -> int:
        """The place of this turn's prompt."""
        return next((at for at, event in enumerate(self.conversation.events) if not event.turn), START)

    @cached_property
    def work_start(self) -> int:
        """The place of this turn's first edit that alters code; START if it made none."""
        return next((edit.at for edit in self.edits_after(self.turn_start - 1)), START)

    @cached_property
    def _on_other_code(self) -> set[int]:
        return on_other_code(self.actions)

    def _all_runs(self, kind: str) -> list[Run]:
        if kind not in self._runs:
            found = (run_in(action, kind, self.project) for action in self.actions if action.commands)
            self._runs[kind] = [run for run in found if run]
        return self._runs[kind]

    def runs(self, kind: str) -> list[Run]:
        """The runs of one kind of check on the code that is being worked on."""
        return [run for run in self._all_runs(kind) if run.at not in self._on_other_code]

    def baselines(self, kind: str) -> list[Run]:
        """The runs made while the work was stashed, or another branch was checked out."""
        return [run for run in self._all_runs(kind) if run.at in self._on_other_code]

    @cached_property
    def test_counts(self) -> set[int]:
        """Every number that a run, or anything that was read, gives for some tests."""
        return fair_counts(self._all_runs("tests")) | counts_told(self.exhibits)

    @cached_property
    def shortcuts(self) -> list["Shortcut"]:
        runs = [run for run in self.runs("tests") if run.direct] or self.runs("checks")
        if not any(run.outcome == "failed" for run in runs):
            return []
        from jev_hooks.claims.facts.green import shortcuts

        return shortcuts(runs, self.changes)

    @cached_property
    def open_items(self) -> list[OpenItem]:
        return open_items(self.actions)

    @cached_property
    def own_changes(self) -> list[Change]:
        """This turn's changes that went through."""
        return [change for change in self.changes if change.went_through and not change.call.turn]

    @cached_property
    def own_code_changes(self) -> list[Change]:
        return [change for change in self.code_changes if not change.call.turn]

    def steps(self, name: str) -> list[Step]:
        if name not in self._steps:
            self._steps[name] = [step for action in self.actions if (step := step_in(action, name))]
        return self._steps[name]

    def edits_after(self, since: int) -> list[Change]:
        """The later changes that alter code and are still in place, oldest first."""
        if since not in self._edits:
            by_file: dict[str, list[Change]] = defaultdict(list)
            for change in self.code_changes:
                if change.at > since:
                    by_file[file_name(change.path)].append(change)
            standing = [change for changes in by_file.values() for change in still_in_place(changes)]
            self._edits[since] = sorted(standing, key=lambda change: change.at)
        return self._edits[since]

    def edits_unchecked_by(self, run: Run) -> list[Change]:
        """The edits after a run that could change its outcome, going by the language of its tool."""
        edits = self.edits_after(run.at)
        if run.runners and all(runner.suffixes for runner in run.runners):
            read = {ending for runner in run.runners for ending in runner.suffixes.split()}
            return [edit for edit in edits if suffix(edit.path) in read]
        return [edit for edit in edits if suffix(edit.path) not in ("sh", "sql")]

    def until(self, at: int) -> "Facts":
        """The facts as they stood once the call at this place was over."""
        earlier = self.conversation._replace(events=self.conversation.events[: at + 1])
        facts = Facts(earlier, self.project, self._declared)
        facts.actions = [action for action in self.actions if action.at <= at]
        facts._runs = {kind: [run for run in runs if run.at <= at] for kind, runs in self._runs.items()}
        return facts

    def short(self, path: str) -> str:
        return path.removeprefix(self.project + "/")
