"""The checks that a call ran, with their outcomes."""

from collections.abc import Iterator
from typing import NamedTuple

from jev_hooks.claims.ledger.effects import Outcome, Ran
from jev_hooks.claims.ledger.entries import LedgerEntry
from jev_hooks.claims.ledger.paths import Layout
from jev_hooks.claims.programs import output, scope
from jev_hooks.claims.programs.entry import KINDS
from jev_hooks.claims.programs.identify import CheckTraits, tool_action
from jev_hooks.claims.programs.output import Summary


class _Ending(NamedTuple):
    outcome: Outcome = "unclear"
    line: str = ""


def _was_made_good(failure: Summary, summaries: list[Summary]) -> bool:
    """Whether the tool prints one summary for a run, and its last one shows no failure."""
    own = [summary for summary in summaries if summary.runner is failure.runner]
    counted = [summary for summary in own if summary.result == "failed" or "failed" in summary.counts]
    return not failure.repeats and counted[-1].result != "failed"


def _by_summaries(summaries: list[Summary], is_run_twice: bool) -> _Ending:
    """The outcome is unclear if the summaries disagree, and a second run in the same call may have printed the last."""
    failures = [summary for summary in summaries if summary.result == "failed"]
    if failures:
        if (is_run_twice and summaries[-1].result != "failed") or _was_made_good(failures[-1], summaries):
            return _Ending()
        return _Ending("failed", max(reversed(failures), key=lambda failure: " " in failure.line.strip()).line)
    if any(summary.result == "pending" for summary in summaries):
        return _Ending("unread")
    if passes := [summary for summary in summaries if summary.result == "passed"]:
        return _Ending("passed", max(reversed(passes), key=lambda summary: bool(summary.counts)).line)
    return _Ending("empty", summaries[-1].line)


class _CallRuns:
    def __init__(self, entry: LedgerEntry, layout: Layout) -> None:
        self._entry, self._layout = entry, layout
        self._actions = entry.actions or [tool_action(entry.call.tool)]
        self._checks = {index: action.check for index, action in enumerate(self._actions) if action.check}
        purposes = {purpose for check in self._checks.values() for purpose in check.purpose}
        self._summaries = {kind: output.summaries(entry.output, kind, purposes) for kind in KINDS}

    def _shows_failure(self, *kinds: str) -> bool:
        return any(summary.result == "failed" for kind in kinds for summary in self._summaries[kind])

    def _never_started(self, index: int) -> bool:
        """Whether a check that `&&` puts before it is seen to have failed."""
        for before in range(index - 1, -1, -1):
            if self._actions[before].command.then != "&&":
                return False
            if before in self._checks and self._shows_failure(*self._checks[before].purpose):
                return True
        return False

    def _by_status(self, index: int) -> _Ending:
        entry, check = self._entry, self._checks[index]
        worked, line = entry.ending(index)
        if worked is None and entry.is_only_program(index) and (line := output.giving_up(entry.output)):
            worked = False
        if worked is False and check.decisive:
            return _Ending("failed", line)
        return _Ending("passed") if worked else _Ending()

    def _crashed(self, kind: str, index: int) -> bool:
        """Whether it printed a pass and then failed, and no other check explains the exit status."""
        others = (other for other in ("build", "lint", "types") if other != kind)
        is_its_status = self._checks[index].decisive and self._entry.worked(index) is False
        return kind != "ci" and is_its_status and not self._shows_failure(*others)

    def _as_declared(self, index: int) -> _Ending:
        """The outcome by the project's own pattern or by the exit code, where the project has said that they tell."""
        declared = self._checks[index].declared
        if declared and declared.failed and (line := output.line_matching(declared.failed, self._entry.output)):
            return _Ending("failed", line)
        return self._by_status(index) if declared else _Ending()

    def _ending(self, kind: str, own: list[int]) -> _Ending:
        entry, summaries = self._entry, self._summaries[kind]
        if entry.status == "background" and not entry.output:
            return _Ending("unread")
        if own and (ending := self._as_declared(own[-1])).outcome != "unclear":
            return ending
        if summaries:
            ending = _by_summaries(summaries, self._is_run_twice(own))
            # The last lines of a long run may be those of a package that has no tests.
            may_run_some = bool(own or self._covering(kind) or not self._checks)
            if ending.outcome == "empty" and self._is_clipped(kind) and may_run_some:
                return _Ending()
            has_crashed = ending.outcome == "passed" and own and self._crashed(kind, own[-1])
            return self._by_status(own[-1]) if has_crashed else ending
        if not own or kind == "ci":
            return _Ending()
        is_unfinished = kind == "tests" and (entry.was_killed or entry.status == "background")
        if is_unfinished or (entry.actions and entry.hides_result(own[-1])):
            return _Ending("unread")
        line = output.failed_task(entry.output, kind)
        return _Ending("failed", line) if line else self._by_status(own[-1])

    def _is_run_twice(self, own: list[int]) -> bool:
        """Whether the last of these checks takes in what an earlier one ran."""
        *earlier, last = [scope.scope_of(self._actions[index]) for index in own] or [scope.RunScope()]
        return bool(earlier) and (not last.is_limited or last in earlier)

    def _is_clipped(self, kind: str) -> bool:
        is_cut = self._entry.call.cut or any(action.command.then == "|" for action in self._actions)
        return is_cut and any(summary.repeats for summary in self._summaries[kind])

    def _covering(self, kind: str) -> dict[int, CheckTraits]:
        """The checks of other kinds that may hold this one. Git's hooks are such a check, if they say so."""
        covering = {index: check for index, check in self._checks.items() if kind in check.covers}
        tasks = [index for index, check in self._checks.items() if not check.runner]
        if tasks and not covering and kind in output.kinds_echoed(self._entry.output):
            covering[tasks[-1]] = self._checks[tasks[-1]]
        hooked = [index for index, action in enumerate(self._actions) if action.role == "runs hooks"]
        if hooked and kind in output.kinds_run_by_hooks(self._entry.output):
            covering[hooked[-1]] = CheckTraits((), (kind,), decisive=False, is_general=True)
        return covering

    def run_of(self, kind: str) -> Ran | None:
        entry, summaries = self._entry, self._summaries[kind]
        own = [index for index, check in self._checks.items() if kind in check.purpose]
        if not summaries:
            own = [index for index in own if not self._never_started(index)]
        covering = {} if own else self._covering(kind)
        asks_something_else = kind == "ci" and not (summaries or covering or output.tells_of_ci(entry.output))
        if not (summaries or own or covering) or asks_something_else:
            return None
        outcome, line = self._ending(kind, own)
        # Compilers and linters pass in silence, so an error may be from before a fix that a second run confirmed.
        if outcome == "failed" and len(own) > 1 and kind not in ("tests", "ci") and entry.status != "failed":
            outcome, line = _Ending()
        printers = [index for index, action in enumerate(self._actions) if action.runs_project_code]
        index = max(own or covering or printers or entry.programs or [0])
        has_failed = entry.status == "failed" or self._shows_failure(*KINDS)
        is_general = any(check.is_general for check in covering.values()) and not has_failed
        runners = {self._checks[one].runner for one in own} | {summary.runner for summary in summaries}
        folder = entry.folders[index] if entry.actions else entry.call.cwd
        return Ran(
            at=entry.at(index),
            call=entry.call,
            kind=kind,
            outcome=outcome,
            line=line,
            summaries=summaries,
            relation="direct" if own or summaries else "general" if is_general else "implied",
            actions=[self._actions[one] for one in own or covering or [index]],
            scope=scope.joined([scope.scope_of(self._actions[one]) for one in own]),
            runners=frozenset(runner for runner in runners if runner and runner.name),
            failing=output.failing_tests(entry.output) if outcome == "failed" and kind in ("tests", "checks") else [],
            is_clipped=self._is_clipped(kind),
            folder=self._layout.local(folder),
            tree=self._layout.tree_of(folder),
        )


def runs_in(entry: LedgerEntry, layout: Layout) -> Iterator[Ran]:
    """One for each kind of check. Output is read whatever printed it, unless the call only shows a file."""
    if entry.status != "refused" and (entry.programs or entry.call.kind == "other"):
        yield from filter(None, map(_CallRuns(entry, layout).run_of, KINDS))
