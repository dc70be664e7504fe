"""Which runs speak for the work, and which failures still stand."""

import re
from collections.abc import Iterator

from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.edits import freshness
from jev_hooks.claims.ledger.effects import START, Changed, Did, Looked, Position, Ran, Unknown
from jev_hooks.claims.ledger.entries import LedgerEntry
from jev_hooks.claims.ledger.paths import file_name, is_absolute, lies_in
from jev_hooks.claims.programs.identify import identify
from jev_hooks.claims.programs.steps import STEPS
from jev_hooks.text import shell

#: How many of a turn's latest failures are held against the runs after them, besides those that were simply run again.
MOST_FOLLOWED = 100
#: How many of the tests that failed in one run are each looked for in the later runs.
MOST_TESTS = 10
#: The exit codes by which a shell says that it could not start a program.
NOT_STARTED = (126, 127)
MERGES = ("merged", "pulled", "rebased")


def kinds_meant(kind: str) -> tuple[str, ...]:
    """The kinds of check that a claim of this kind speaks of: "everything passes" speaks of any."""
    return ("tests", "checks", "build", "types", "lint", "ci") if kind == "checks" else (kind,)


def _between_swaps(entry: LedgerEntry) -> Iterator[Position]:
    """The commands of a line that changes a file, runs them, and changes that file again."""
    first: dict[str, int] = {}
    for index, action in enumerate(entry.actions[:MOST_FOLLOWED]):
        for path in action.operands[-1:] if action.role in ("restores", "copies", "moves", "edits") else ():
            yield from map(entry.at, range(first.get(path, index) + 1, index))
            first[path] = index


def on_other_code(entries: list[LedgerEntry]) -> Iterator[Position]:
    """The commands that ran after other code was swapped in for the work, and before it was swapped out."""
    waiting: list[Position] | None = None
    for entry in entries:
        yield from _between_swaps(entry)
        if entry.call.kind in ("edit", "write"):  # Code that is worked on is the work, whatever was stashed.
            waiting = None
        for index, action in enumerate(entry.actions):
            if action.role == "unstashes" or (action.role == "switches" and waiting):
                yield from waiting or ()
                waiting = None
            elif action.role in ("stashes", "switches"):
                waiting = []
            elif waiting is not None and action.runs_project_code:
                waiting.append(entry.at(index))


def _is_elsewhere(run: Ran, ledger: Ledger) -> bool:
    """Whether it ran in another copy of the project: a subagent's that was not merged, or one that nobody worked in."""
    if run.tree == ledger.layout.tree_of(ledger.conversation.cwd) and not is_absolute(run.folder):
        return False
    if run.call.in_subagent and run.tree:
        return not any(did.worked is not False for did in ledger.steps("merged", run.at))
    since = ledger.turn_start if not run.call.turn else START
    changes = [one for one in ledger.after(Changed, since) if one.old or one.new]  # To copy a file there is no work.
    return not any(
        lies_in(one.path, run.folder) if is_absolute(run.folder) else one.tree == run.tree for one in changes
    )


def split_runs(kind: str, ledger: Ledger, since: Position = START) -> tuple[list[Ran], list[Ran]]:
    """The runs of one kind on the work, and those on other code: under a stash, on another branch or elsewhere."""
    runs = [run for run in ledger.after(Ran, since) if run.kind == kind]
    swapped = {at for turn in {run.call.turn for run in runs} for at in on_other_code(ledger.entries(turn))}
    by_site = {(run.tree, run.folder, run.call.in_subagent): run for run in runs}
    elsewhere = {site for site, run in by_site.items() if _is_elsewhere(run, ledger)}
    if len(elsewhere) == len(by_site):
        elsewhere.clear()
    is_other = [run.at in swapped or (run.tree, run.folder, run.call.in_subagent) in elsewhere for run in runs]
    own = [run for run, other in zip(runs, is_other, strict=True) if not other]
    return own, [run for run, other in zip(runs, is_other, strict=True) if other]


def runs_on_work(kind: str, ledger: Ledger) -> list[Ran]:
    """The runs of one kind, back to the latest turn in which one has a result."""
    has_result = (
        turn
        for turn in reversed(ledger.turns_since())
        if any(
            run.kind == kind and run.is_direct and run.outcome in ("passed", "failed")
            for run in ledger.of_turn(Ran, turn)
        )
    )
    for turn in has_result:
        if runs := split_runs(kind, ledger, ledger.start_of(turn))[0]:
            return runs
    return split_runs(kind, ledger)[0]


def _may_be_command(run: Ran, command: str) -> bool:
    """Whether the run is of that tool or task, or of a task that may have started the tool."""
    check = next((identify(one).check for one in shell.parse(command)), None)
    if check and check.runner:
        return not run.runners or check.runner in run.runners
    tasks = [word for word in command.split()[1:] if word != "run" and not word.startswith("-")]
    return set(tasks[:1]) <= {word for action in run.actions for word in action.command.words} or not run.is_direct


def _says_nothing_new(run: Ran, before: Ran, ledger: Ledger) -> bool:
    """Whether it leaves the result of the run before it standing."""
    if run.outcome == "unread":
        return run.kind != "ci"  # CI that is pending is a new run, of other code.
    if run.relation != "implied":
        return False
    if run.kind in ("build", "types") and any(one.check and one.check.runner for one in run.actions):
        return False  # The table says that this tool compiles the code.
    is_recorded_failure = before.outcome == "failed" and bool(before.summaries) and not before.call.turn
    return run.kind == "tests" or (is_recorded_failure and not any(one.at > before.at for one in ledger.own_changes))


def _checked_nothing(run: Ran) -> bool:
    """Whether it selected no test, or could not start. A check that the project declares may fail with any code."""
    is_declared = any(one.check and one.check.declared and one.check.declared.kind for one in run.actions)
    could_not_start = run.call.exit_code in NOT_STARTED if is_declared else run.call.exit_code != 1
    return run.outcome == "empty" or (
        run.outcome == "failed" and run.kind == "tests" and not run.summaries and could_not_start
    )


def runs_meant(kind: str, ledger: Ledger, command: str = "") -> list[Ran]:
    """The runs that bear on a claim, oldest first. One that checked nothing does not undo a pass of the same code."""
    runs: list[Ran] = []
    for run in runs_on_work(kind, ledger):
        if not (runs and _says_nothing_new(run, runs[-1], ledger)):
            runs.append(run)
    if command and (named := [run for run in runs if _may_be_command(run, command)]):
        runs = named
    telling = max((at for at, run in enumerate(runs) if not _checked_nothing(run)), default=len(runs) - 1)
    if telling < len(runs) - 1 and runs[telling].outcome != "failed" and not freshness(runs[telling], ledger).edits:
        return runs[: telling + 1]
    return runs


def may_cover(later: Ran, failed: Ran) -> bool:
    """Whether the later run may have run again what failed."""
    if later.outcome == "empty":
        return False
    languages = [{runner.suffixes for runner in run.runners} for run in (later, failed)]
    if all(languages) and languages[0].isdisjoint(languages[1]):
        return False
    if (
        later.folder
        and failed.folder
        and not (lies_in(later.folder, failed.folder) or lies_in(failed.folder, later.folder))
    ):
        return False
    if later.scope.suites and failed.scope.suites and set(later.scope.suites).isdisjoint(failed.scope.suites):
        return False
    failing = " ".join(failed.failing)
    if later.scope.filters and failing:
        words = re.findall(r"[^\W_]{3,}", " ".join(later.scope.filters).lower())
        return not words or any(word in failing.lower() for word in words)
    files = failed.scope.paths or re.findall(r"[\w./-]+\.\w+(?=:| |$)", failing)
    paths = [path.partition("::")[0] for path in later.scope.paths]
    return not (paths and files) or any(
        file_name(one) in other.lower() or file_name(other) in one.lower() for one in paths for other in files
    )


def standing_failure(runs: list[Ran]) -> Ran | None:
    """The last run if it failed or checked nothing; else a failure of this turn that no later run took up."""
    if runs and runs[-1].outcome in ("failed", "empty"):
        return runs[-1]
    later: dict[object, Ran] = {}
    followed = 0
    for run in reversed(runs):
        key = (run.scope, run.runners, run.folder)
        is_recorded = run.kind == "tests" and run.outcome == "failed" and bool(run.summaries) and not run.call.turn
        if is_recorded and key not in later and followed < MOST_FOLLOWED:
            followed += 1
            parts = [run._replace(failing=[test]) for test in run.failing[:MOST_TESTS]] or [run]
            if not all(any(may_cover(other, part) for other in later.values()) for part in parts):
                return run
        if run.outcome != "empty":
            later.setdefault(key, run)
    return None


def was_put_back(failed: Ran, runs: list[Ran], ledger: Ledger) -> bool:
    """Whether the code was broken on purpose, as to see a test fail, and is again what an earlier run passed."""
    passed = next((run for run in reversed(runs) if run.outcome == "passed" and run.at < failed.at), None)
    if passed is None or freshness(passed, ledger).edits:
        return False
    return any(change.is_code and change.went_through for change in ledger.after(Changed, failed.at))


def last_steps(ledger: Ledger) -> list[Did]:
    """The turn's last attempt at each step, leaving out those that are done file by file."""
    return list({did.step: did for did in ledger.recent(Did) if not STEPS[did.step].needs_object}.values())


def _files_of_work(ledger: Ledger) -> list[str]:
    """The names of the files changed by the latest turn that changed any. A commit often has a turn of its own."""
    changes = ledger.own_changes or [one for one in ledger.after(Changed) if one.went_through]
    return [file_name(one.path) for one in changes if one.call.turn == changes[-1].call.turn]


def _is_in_history(commit: Did, ledger: Ledger) -> bool:
    """Whether a later look at git's history shows the commit's subject, or a commit with each file of the work."""
    subject, files = commit.message.strip().partition("\n")[0], _files_of_work(ledger)
    looks = (
        one.call.output
        for one in ledger.after(Looked, commit.at)
        if one.role == "shows history" and one.call is not commit.call
    )
    return any(
        (subject and subject in text) or (files and "changed, " in text and all(name in text.lower() for name in files))
        for text in looks
    )


def was_done_otherwise(failed: Did, ledger: Ledger) -> bool:
    """Whether something later shows the step done: a commit ends a merge, an edit does for a copy, a script worked."""
    if failed.step in MERGES:
        return any(
            did.worked is not False and did.step in (*MERGES, "committed") for did in ledger.after(Did, failed.at)
        )
    if failed.step == "committed" and _is_in_history(failed, ledger):
        return True
    if STEPS[failed.step].needs_object:
        names = set(map(file_name, failed.objects))
        return any(file_name(one.path) in names for one in ledger.own_changes if one.at > failed.at)
    return any(failed.step in one.could_be and one.worked for one in ledger.after(Unknown, failed.at))
