"""Checks that were run, with their outcomes."""

import re
from typing import Literal, NamedTuple

from jev_hooks.claims.facts.actions import Action, git_words
from jev_hooks.claims.facts.scope import Scope, joined, scope_of
from jev_hooks.claims.runners import output
from jev_hooks.claims.runners.commands import INERT, LOCAL_KINDS, Check
from jev_hooks.claims.runners.entry import Runner
from jev_hooks.claims.runners.output import Reading
from jev_hooks.text.shell import Command
from jev_hooks.transcript.model import Call

#: `empty` checked nothing, `unread` went to the background and was not heard of, and `unclear` does not tell.
Outcome = Literal["passed", "failed", "empty", "unread", "unclear"]

#: Commands that stand around a check and hardly ever fail.
_NEVER_FAIL = frozenset({"cd", "source", ".", "export", "echo", "tail", "head", "tee", "cat"})
#: A time limit or a signal ended it. A watcher that has passed ends that way too.
_KILLED = tuple(f"Exit code {code}" for code in (124, 130, 137, 141, 143))


class Run(NamedTuple):
    kind: str
    at: int
    call: Call
    outcome: Outcome
    #: The output line that tells.
    line: str
    readings: list[Reading]
    #: The command is for this kind of check, or its output shows one. Otherwise it only may have covered it.
    direct: bool
    scope: Scope
    runners: frozenset[Runner]
    failing: list[str]
    #: Each package prints its own summary, and some of them may have been cut away.
    is_clipped: bool
    #: The folder that its own call changed to, where that is not the project's.
    folder: str = ""
    #: It is a check of another kind, which may include this one: a lint task may check types too.
    is_implied: bool = False

    def tally(self, *names: str) -> int:
        return sum(reading.counts.get(name, 0) for reading in self.readings for name in names)


class _Ending(NamedTuple):
    outcome: Outcome = "unclear"
    line: str = ""


def _ends_of(text: str) -> str:
    lines = text.strip().splitlines()
    return " … ".join(dict.fromkeys(lines[:1] + lines[-1:]))


def _was_made_good(failure: Reading, readings: list[Reading]) -> bool:
    """The tool prints one summary for a run, and its last one shows no failure."""
    own = [reading for reading in readings if reading.runner is failure.runner]
    counted = [reading for reading in own if reading.result == "failed" or "failed" in reading.counts]
    return not failure.repeats and counted[-1].result != "failed"


def _by_readings(readings: list[Reading], commands: int) -> _Ending:
    """It is unclear if the readings disagree, and a later run in the same call may have printed the better one."""
    failures = [reading for reading in readings if reading.result == "failed"]
    if failures:
        may_be_rerun = commands > 1 and readings[-1].result != "failed"
        if may_be_rerun or _was_made_good(failures[-1], readings):
            return _Ending()
        return _Ending("failed", max(reversed(failures), key=lambda failure: " " in failure.line.strip()).line)
    if any(reading.result == "pending" for reading in readings):
        return _Ending()
    passes = [reading for reading in readings if reading.result == "passed"]
    if not passes:
        # The last lines of a long run may be those of a package that has no tests.
        return _Ending() if readings[-1].repeats else _Ending("empty", readings[-1].line)
    return _Ending("passed", max(reversed(passes), key=lambda reading: bool(reading.counts)).line)


def _status_is_its_own(action: Action, place: int, has_reported: bool) -> bool:
    """Only this check can have failed the call. Once it has reported, the steps before it are known to be over."""
    others = action.commands[place + 1 :] if has_reported else action.commands[:place] + action.commands[place + 1 :]
    return action.checks[place].decisive and all(command.words[0] in _NEVER_FAIL for command in others)


def _by_status(action: Action, place: int) -> _Ending:
    chained = all(command.then in ("&&", "") for command in action.commands[place:])
    if action.status == "ok" and chained and not action.call.by_user:
        return _Ending("passed")
    if action.status == "failed" and _status_is_its_own(action, place, has_reported=False):
        return _Ending("failed", _ends_of(action.output))
    programs = [command for command in action.commands if command.words[0] not in INERT]
    line = output.giving_up(action.output) if action.checks[place].decisive and len(programs) == 1 else ""
    return _Ending("failed", line) if line else _Ending()


def _exit_outweighs(action: Action, place: int, kind: str) -> bool:
    """The check printed a pass and then failed, as when its process crashes, and nothing else explains the exit."""
    if action.status != "failed" or action.output.startswith(_KILLED):
        return False
    other_kinds = [other for other in ("build", "lint", "types") if other != kind]
    explained = any(r.result == "failed" for other in other_kinds for r in output.readings(action.output, other))
    return not explained and _status_is_its_own(action, place, has_reported=True)


def _as_declared(action: Action, place: int) -> _Ending:
    """By the project's own pattern or by the exit code, where the project has said that they tell."""
    declared = action.checks[place].declared
    if declared is None:
        return _Ending()
    if declared.failed and (line := output.line_matching(declared.failed, action.output)):
        return _Ending("failed", line)
    return _by_status(action, place)


def _ending(kind: str, action: Action, own: dict[int, Check], readings: list[Reading]) -> _Ending:
    if action.status == "background" and not action.output:
        return _Ending("unread")
    if own and (ending := _as_declared(action, max(own))).outcome != "unclear":
        return ending
    if readings:
        ending = _by_readings(readings, len(own))
        if ending.outcome == "passed" and own and kind != "ci" and _exit_outweighs(action, max(own), kind):
            return _Ending("failed", _ends_of(action.output))
        return ending
    if not own or kind == "ci":
        return _Ending()
    line = output.failed_task(action.output, kind)
    return _Ending("failed", line) if line else _by_status(action, max(own))


def _may_have_passed_since(kind: str, action: Action, own: dict[int, Check]) -> bool:
    """Compilers and linters pass in silence, so an error may be from before a fix that a second run confirmed."""
    return len(own) > 1 and kind not in ("tests", "ci") and action.status != "failed"


def _may_run_checks(command: Command) -> bool:
    """Hooks run checks inside `git commit` and `git push`; a log that is merely printed tells of some other time."""
    return command.words[0] not in INERT or git_words(command)[:1] in (["commit"], ["push"])


def _folder(action: Action, project: str) -> str:
    targets = [word.rstrip("/") for one in action.commands if one.words[0] == "cd" for word in one.words[1:]]
    is_known = len(targets) == 1 and targets[0] != project and re.fullmatch(r"[\w./-]*\w", targets[0])
    return targets[0].removeprefix(f"{project}/") if is_known else ""


def run_in(action: Action, kind: str, project: str) -> Run | None:
    """The run of this kind in a call, if it holds one."""
    own = {place: check for place, check in action.checks.items() if kind in check.purpose}
    if action.status == "refused" or not (own or any(map(_may_run_checks, action.commands))):
        return None
    purposes = {purpose for check in action.checks.values() for purpose in check.purpose}
    readings = output.readings(action.output, kind, purposes)
    if not (readings or own or any(kind in check.covers for check in action.checks.values())):
        return None
    outcome, line = _ending(kind, action, own, readings)
    if outcome == "failed" and _may_have_passed_since(kind, action, own):
        outcome, line = _Ending()
    runners = {check.runner for check in own.values()} | {reading.runner for reading in readings}
    is_cut = action.call.cut or any(command.then == "|" for command in action.commands)
    return Run(
        kind=kind,
        at=action.at,
        call=action.call,
        outcome=outcome,
        line=line,
        readings=readings,
        direct=bool(own or readings),
        scope=joined([scope_of(check) for check in own.values()]),
        runners=frozenset(runner for runner in runners if runner and runner.name),
        failing=output.failing_tests(action.output) if outcome == "failed" and kind == "tests" else [],
        is_clipped=is_cut and any(reading.repeats for reading in readings),
        folder=_folder(action, project),
        is_implied=not (own or readings) and all(check.covers != LOCAL_KINDS for check in action.checks.values()),
    )


def _swap(command: Command) -> Literal["in", "out", "either", ""]:
    """Which way the command swaps other code for the work, if it does."""
    words = git_words(command)
    if words[:1] == ["stash"] and words[1:2] not in (["list"], ["show"], ["drop"]):
        return "out" if words[1:2] in (["pop"], ["apply"]) else "in"
    is_switch = words[:1] in (["checkout"], ["switch"], ["worktree"], ["bisect"]) and {"-b", "-c"}.isdisjoint(words)
    return "either" if is_switch else ""


def on_other_code(actions: list[Action]) -> set[int]:
    """The places of calls that ran their checks after other code was swapped in, and before it was swapped out."""
    found: set[int] = set()
    waiting: list[int] | None = None
    for before, action in zip([None, *actions], actions, strict=False):
        # Code that is worked on is the work, whatever was stashed.
        if action.call.kind in ("edit", "write") or (before and before.call.turn != action.call.turn):
            waiting = None
        for place, command in enumerate(action.commands):
            swap = _swap(command)
            if swap == "out" or (swap and waiting):
                found.update(waiting or ())
                waiting = None
            elif swap:
                waiting = []
            elif waiting is not None and place in action.checks:
                waiting.append(action.at)
    return found
