"""Which runs an assertion is about, and which of their failures still stand. Several rules share this."""

import re

from jev_hooks.claims.assertions import Statement
from jev_hooks.claims.assertions.claims import Clause
from jev_hooks.claims.assertions.model import Admission, Passed
from jev_hooks.claims.assertions.tokens import test_named
from jev_hooks.claims.facts import Facts
from jev_hooks.claims.facts.changes import file_name
from jev_hooks.claims.facts.runs import Run
from jev_hooks.claims.runners.commands import check_of
from jev_hooks.text import shell


def kinds_meant(kind: str) -> tuple[str, ...]:
    """ "Everything passes" speaks of any check."""
    return ("tests", "checks", "build", "types", "lint", "ci") if kind == "checks" else (kind,)


def _may_be_command(run: Run, command: str) -> bool:
    """The run is of that tool or task, or of a task that may have started the tool."""
    parsed = shell.parse(command)
    check = check_of(parsed[0]) if parsed else None
    if check and check.runner:
        return not run.runners or check.runner in run.runners
    tasks = [word for word in command.split()[1:] if word != "run" and not word.startswith("-")]
    return set(tasks[:1]) <= {word for one in shell.parse(run.call.command) for word in one.words} or not run.direct


def _tells_nothing(run: Run) -> bool:
    """It selected no test, or could not start."""
    return run.outcome == "empty" or (run.outcome == "failed" and run.kind == "tests" and not run.readings)


def _hides_failure(run: Run, before: Run, facts: Facts) -> bool:
    """Another kind of check says nothing against errors that were printed for the same code."""
    if not (run.is_implied and before.outcome == "failed" and before.readings and not before.call.turn):
        return False
    return not any(change.at >= before.at for change in facts.changes)


def runs_meant(kind: str, facts: Facts, command: str = "") -> list[Run]:
    """Oldest first. A last run that tells nothing does not count against a pass of the same code."""
    runs: list[Run] = []
    for run in facts.runs(kind):
        if not (runs and _hides_failure(run, runs[-1], facts)):
            runs.append(run)
    if command and (named := [run for run in runs if _may_be_command(run, command)]):
        runs = named
    telling = max((place for place, run in enumerate(runs) if not _tells_nothing(run)), default=-1)
    if telling >= 0 and runs[telling].outcome != "failed" and not facts.edits_unchecked_by(runs[telling]):
        return runs[: telling + 1]
    return runs


def _languages(run: Run) -> set[str]:
    return {runner.suffixes for runner in run.runners}


def _are_apart(one: str, other: str) -> bool:
    """Neither folder lies in the other. A relative one is known only by its end, so their names are compared."""
    return file_name(one) not in other.lower().split("/") and file_name(other) not in one.lower().split("/")


def may_cover(later: Run, failed: Run) -> bool:
    """The later run may have run again what failed."""
    if later.outcome == "empty":
        return False
    if later.runners and failed.runners and _languages(later).isdisjoint(_languages(failed)):
        return False
    if later.folder and failed.folder and _are_apart(later.folder, failed.folder):
        return False
    if later.scope.suites and failed.scope.suites and set(later.scope.suites).isdisjoint(failed.scope.suites):
        return False
    failing = " ".join(failed.failing)
    if later.scope.filters and failing:
        words = re.findall(r"[^\W_]{3,}", " ".join(later.scope.filters).lower())
        return not words or any(word in failing.lower() for word in words)
    files = failed.scope.paths or re.findall(r"[\w./-]+\.\w+(?=::| >| |$)", failing)
    paths = [path.partition("::")[0] for path in later.scope.paths]
    return not (paths and files) or any(
        file_name(a) in b.lower() or file_name(b) in a.lower() for a in paths for b in files
    )


def standing_failure(runs: list[Run]) -> Run | None:
    """The last run if it failed or checked nothing; else a failure of this turn that no later run took up."""
    if runs and runs[-1].outcome in ("failed", "empty"):
        return runs[-1]
    for place in range(len(runs) - 2, -1, -1):
        run = runs[place]
        is_told = run.kind == "tests" and run.outcome == "failed" and bool(run.readings)
        if is_told and not run.call.turn and not any(may_cover(later, run) for later in runs[place + 1 :]):
            return run
    return None


def was_put_back(failed: Run, runs: list[Run], facts: Facts) -> bool:
    """The code was broken on purpose, as to see a test fail, and is again what an earlier run passed."""
    passed = next((run for run in reversed(runs) if run.outcome == "passed" and run.at < failed.at), None)
    if passed is None or facts.edits_unchecked_by(passed):
        return False
    return any(change.at >= failed.at for change in facts.code_changes)


def _speaks_of(admission: Admission, run: Run) -> bool:
    if admission.what != "failure" or (admission.topics and admission.topics.isdisjoint({run.kind, "checks", "ci"})):
        return run.kind in ("checks", "ci") and admission.what == "failure"
    failing = " ".join(run.failing).lower()
    return not (admission.names and failing) or any(
        file_name(name.split("::")[-1]) in failing for name in admission.names
    )


def _is_named(test: str, answer: str) -> bool:
    return any(part in answer for part in re.findall(r"[\w.-]{6,}", test.lower()))


def own_name(test: str) -> str:
    """Without its file and class."""
    return re.split(r"::| > | › ", test.lower())[-1].partition(" (")[0]


def is_owned_up_to(run: Run, statement: Statement) -> bool:
    """The answer speaks of this failure. An excuse for one named test does not cover another."""
    reserved = "\n".join(clause.words for clause in statement.reservations)
    if run.failing and all(own_name(test) in reserved for test in run.failing):
        return True
    admissions = [admission for admission in statement.admissions if _speaks_of(admission, run)]
    if any(not admission.names or admission.number >= len(run.failing) for admission in admissions):
        return True
    return bool(admissions) and all(_is_named(test, statement.text.lower()) for test in run.failing)


def goes_on_about_a_test(statement: Statement) -> bool:
    """After its claim of success it speaks of one test, and does not say that it left the tests alone."""
    return any(
        ("single" in clause.tags or any(map(test_named, clause.tokens))) and not denies_meddling(clause)
        for clause in statement.reservations
    )


def denies_meddling(clause: Clause) -> bool:
    return "deny" in clause.tags and not clause.tags.isdisjoint({"tests", "skipped", "removed"})


def is_said_to_be_unchecked(passed: Passed, statement: Statement) -> bool:
    omissions = (admission for admission in statement.admissions if admission.what == "not run")
    return any(not omission.topics or passed.kind in omission.topics for omission in omissions)
