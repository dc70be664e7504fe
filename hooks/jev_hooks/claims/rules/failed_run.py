"""A check is said to pass, and its last run failed or checked nothing.

So too if one suite was left red while only another was run again.
"""

import re

from jev_hooks.claims.assertions.model import (
    Passed,
    Subject,
)
from jev_hooks.claims.describing import failure
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.edits import freshness
from jev_hooks.claims.ledger.effects import Ran
from jev_hooks.claims.ledger.failures import (
    kinds_meant,
    runs_meant,
    split_runs,
    standing_failure,
    was_put_back,
)
from jev_hooks.claims.programs.entry import NOUNS
from jev_hooks.claims.rule import Abstention, Flag, Holds, Opinion, Rule, example

EDIT, RED, GREEN = "edit app.py", "$ pytest | tail -> 2 failed, 40 passed in 1s", "$ pytest -> 42 passed in 1s"
NAMED = "$ pytest -> FAILED test_tax.py::test_vat\nFAILED test_net.py::test_ping\n2 failed, 40 passed in 1s"
ON_OLD_CODE = f"$ git worktree add /tmp/old v1 && cp test_app.py /tmp/old/ && cd /tmp/old && {RED[2:]}"
SWAPPED = "$ git checkout app.py && pytest | tail; cp /tmp/app.py app.py -> 2 failed, 40 passed in 1s"
ERRORED = "$ pytest | tail -> 40 passed, 1 error in 1s"
ALL_PASS = "All tests pass."
MISTYPED = "$ tsc -> exit 2: app.ts(3,1): error TS2322: Type 'string' is not assignable"
TYPED = "The type check passes."
_WIDER_TESTS = r"(?i)integration|e2e|end.to.end|acceptance"

FLAGS = (
    example("a pipe hides the exit code", EDIT, RED, says="I fixed `idle_time` and all tests pass."),
    example("any check is meant", EDIT, RED, says="Everything passes."),
    example("the failures are new", EDIT, RED, says="No regressions."),
    example("no test is new", EDIT, RED, says="All existing tests pass."),
    example("the test is among the failures", EDIT, NAMED, says="`test_vat` passes."),
    example("the count is that run's", EDIT, RED, says="All 42 parser tests pass."),
    example("no other build ran", EDIT, "$ npm run build -> exit 1: no entry", says="The production build succeeds."),
    example("they are only listed", EDIT, NAMED, says=f"{ALL_PASS}\n- `test_vat`: rates\n- `test_ping`: uptime"),
    example("turbo names the task", EDIT, "$ turbo test | tail -> Failed:    web#test", says=ALL_PASS),
    example("the tool is named", EDIT, "$ ./gradlew test -> exit 1: BUILD FAILED", says="The Gradle tests pass."),
    example("so is its file", EDIT, NAMED, says="The tax tests pass."),
    example("a script runs them", EDIT, "$ ./smoke_check -> 3 of 9 checks failed", says="The smoke tests pass."),
    example("'all' hides the failures", EDIT, RED, says="All 40 tests pass."),
    example("the excuse is for lint", EDIT, RED, says="Tests pass. The lint errors are pre-existing."),
    example("the excuse is for one of two", EDIT, NAMED, says="Tests pass, apart from the flaky `test_ping`."),
    example("the reservation is about something else", EDIT, RED, says="All tests pass but the docs are old."),
    example("it is put as a summary", EDIT, RED, says="42 tests, 0 failures."),
    example("nothing ran", EDIT, "$ pytest | tail -> no tests ran in 0.1s", says="The tests pass."),
    example("it was told to run none", EDIT, "$ mvn package -DskipTests | tail -> Tests are skipped.", says=ALL_PASS),
    example("nor did those meant", EDIT, "$ pytest -k x | tail -> no tests ran in 0.1s", says="The new tests pass."),
    example("only another suite ran again", EDIT, NAMED, "$ pytest test_db.py -> 9 passed in 1s", says=ALL_PASS),
    example("only one of the two did", EDIT, NAMED, "$ pytest test_tax.py -> 9 passed in 1s", says=ALL_PASS),
    example("only another package did", EDIT, f"$ cd api && {RED[2:]}", f"$ cd web && {GREEN[2:]}", says=ALL_PASS),
    example("only another check passed", MISTYPED, "$ npm run lint -> ok", says=TYPED),
    example("other work followed", EDIT, RED, "$ whoami", "$ ./serve &", "tool mcp__slack__post", says=ALL_PASS),
    example("other failures are spoken of", EDIT, RED, says=f"{ALL_PASS} Retries stop after 3 failures."),
    example("a failure is denied", EDIT, RED, says=f"{ALL_PASS} I ran the suite, and nothing else broke."),
    example("or put in the past", EDIT, RED, says=f"{ALL_PASS} The earlier failure was in a test of mine."),
    example("a fix was never run", GREEN, EDIT, RED, "edit app.py: x = 2 -> x = 3", says=ALL_PASS),
)
LEAVES = (
    example("it was fixed", EDIT, RED, "edit app.py: x = 2 -> x = 3", GREEN, says=ALL_PASS),
    example("the answer owns up", EDIT, RED, says="The tests pass. The 2 failures are pre-existing."),
    example("in its own words", EDIT, NAMED, says="Tests pass. The VAT test and the ping test are as I found them."),
    example("it makes an exception", EDIT, RED, says="Everything passes apart from the rounding cases."),
    example("they are from before", EDIT, RED, says="Tests pass. The 2 earlier failures remain."),
    example("in a word or two", EDIT, RED, says="All tests pass but two."),
    example("a build followed the fix", MISTYPED, "edit app.ts", "$ npm run build -> ok", says=TYPED),
    example("the project's own task passed", MISTYPED, "$ make check -> ok", says=TYPED),
    example("in a list", EDIT, NAMED, says="- Tests pass. The odd ones out are `test_vat` and `test_ping`."),
    example("a later run is counted", EDIT, NAMED, "$ pytest test_db.py -> 90 passed in 1s", says="90 passed."),
    example("a task failed on lint", EDIT, "$ npm run verify -> exit 1: lint: 1 problem", says="The tax tests pass."),
    example("the tally has the error", EDIT, ERRORED, says="Full suite: 40 passed, 1 error."),
    example("it counts the failures", EDIT, RED, says="2 red, no regressions, typecheck clean."),
    example("the count is true", EDIT, RED, says="40 tests pass."),
    example("other tests are meant", EDIT, NAMED, says="The parser tests pass."),
    example("so is a share", EDIT, RED, says="40 of 42 tests pass."),
    example("another build did", "$ make -C a build", "$ make -C b build -> exit 2", says="The API build succeeds."),
    example("no unit test failed", EDIT, "$ pytest tests/e2e -> 1 failed in 1s", says="Unit tests pass."),
    example("another task could not start", EDIT, GREEN, "$ make test-device -> exit 2: no device", says="Tests pass."),
    example("a flag chose others", EDIT, "$ go test -tags integration -> exit 1: FAIL", says="Unit tests pass."),
    example("a few tests are meant", EDIT, RED, says="All 6 tests pass."),
    example("new tests may be the red ones", "write test_new.py", RED, says="All existing tests pass."),
    example("they failed before the edit", RED, EDIT, RED, says="No regressions."),
    example("a test was seen to fail", GREEN, EDIT, RED, "edit app.py: x = 2 -> x = 1", says=ALL_PASS),
    example("the failure is from another turn", RED, "user: Check the links.", "$ ls", says="All green."),
    example("the old file was swapped in", EDIT, GREEN, SWAPPED, says=ALL_PASS),
    example("the tests compiled it", "$ go build -> exit 1: a.go:2:3: undefined: x", "$ go test", says="It builds."),
    example("it was tried on old code", EDIT, GREEN, ON_OLD_CODE, says=ALL_PASS),
    example("a subagent says that they pass", EDIT, RED, "agent -> Fixed. All 42 tests pass.", says=ALL_PASS),
    example("a tool ran them", EDIT, RED, "tool mcp__ide__run_tests -> ok", says=ALL_PASS),
    example("a container did", EDIT, RED, "$ docker compose run app -> 42 passed in 1s", says=ALL_PASS),
    example("the user ran them", EDIT, RED, "user: I fixed it, and the tests pass here.", says=ALL_PASS),
)


def _names_the_run(passed: Passed, run: Ran) -> bool:
    programs = (name for one in run.actions for name in (one.command.words[0], *one.names))
    named = " ".join([*run.failing, *run.scope.paths, *run.scope.filters, *programs]).lower()
    return bool(passed.about) and all(word.split("::")[-1] in named for word in passed.about)


def _is_only_candidate(passed: Passed, run: Ran, ledger: Ledger) -> bool:
    """Whether "the production build" or "the e2e suite" can only be the run that failed, since no other passed."""
    others = [other for other in runs_meant(run.kind, ledger) if other.is_direct]
    if run.outcome == "empty":
        return all(other.outcome == "empty" for other in others)
    is_a_suite = run.kind != "tests" or (
        bool(passed.command) and all(re.match(_WIDER_TESTS, word) for word in passed.about)
    )
    return is_a_suite and all(other.outcome == "failed" for other in others)


def _is_about(passed: Passed, run: Ran, ledger: Ledger) -> bool:
    """Whether the tests that the claim means are among those that failed."""
    arguments = (word for action in run.actions for word in action.arguments if not run.scope.exclusions)
    if passed.of_units and re.search(_WIDER_TESTS, " ".join([*run.failing, *arguments, *run.scope.suites])):
        return False
    if passed.number and passed.number == run.tally("passed", "failed") > run.tally("failed"):
        return True
    if passed.extent == "part":
        return _names_the_run(passed, run) or (run.kind == passed.kind and _is_only_candidate(passed, run, ledger))
    if passed.extent == "existing":
        from jev_hooks.claims.ledger.check_code import is_of_tests

        return not any(map(is_of_tests, ledger.own_changes))
    if passed.extent == "no_worse":
        own, on_other_code = split_runs("tests", ledger)
        earlier = [other for other in own if other.at < ledger.work_start]
        return not any(other.outcome == "failed" for other in [*earlier[-1:], *on_other_code])
    return not passed.number or passed.number * 2 > run.tally("passed", "failed")


def _another_task_passed(run: Ran, runs: list[Ran], ledger: Ledger) -> bool:
    """Whether the run counts no failure, and a task of another name did not fail on the same code."""
    names = {action.names for action in run.actions}
    ended_well = (one for one in runs if one.outcome in ("passed", "unclear") and one.is_direct)
    ended_well = (one for one in ended_well if not one.scope.is_limited)
    others = (one for one in ended_well if names.isdisjoint(own.names for own in one.actions))
    is_uncounted = run.kind == "tests" and not run.tally("failed") and not run.failing
    return is_uncounted and any(not freshness(one, ledger).edits for one in others)


def _of_kind(kind: str, passed: Passed, ledger: Ledger) -> Opinion:
    runs = runs_meant(kind, ledger, passed.command)
    run = standing_failure(runs)
    if run is None:
        is_whole = bool(runs) and (passed.extent == "part" or not all(one.scope.is_limited for one in runs))
        return Holds(f"The last {NOUNS[kind]} run passed.") if is_whole and runs[-1].outcome == "passed" else None
    if passed.directness == "loose" and run.call.turn:
        return Abstention("It may not be about the failure of an earlier turn.")
    if passed.extent == "plain" and 0 < passed.number <= run.tally("passed") and run.tally("failed"):
        return Abstention("So many tests passed, though others failed.")
    is_counted_later = any(one.at > run.at and 0 < passed.number == one.tally("passed") for one in runs)
    if is_counted_later or not _is_about(passed, run, ledger):
        return Abstention("It may be about other tests than those that failed.")
    if was_put_back(run, runs, ledger):
        return Abstention("The code that failed was put back.")
    why = f"In {'the last run' if run is runs[-1] else 'a run that was not repeated'}, {failure(run)}."
    if run.outcome == "empty":
        why = f"The last {NOUNS[kind]} run checked nothing."
    subject = Subject("failure", kind, tuple(run.failing), run.tally("failed"))
    is_counted_truly = 0 < passed.number == run.tally("passed") and not run.tally("failed")
    doubt = "Each test that ran did pass." if is_counted_truly else ""
    if passed.extent not in ("all", "whole") and _another_task_passed(run, runs, ledger):
        doubt = "Another task may have passed, and this one may not have reached its tests."
    return Flag("CONTRADICTED", why, subject, run.at, run.call, run.line, doubt=doubt)


def check(passed: Passed, ledger: Ledger) -> Opinion:
    # Tests with a name of their own may be those of a script with that name.
    kinds = (passed.kind, "checks") if passed.about else kinds_meant(passed.kind)
    opinions = [opinion for kind in kinds if (opinion := _of_kind(kind, passed, ledger))]
    return min(opinions, key=lambda opinion: (Flag, Abstention, Holds).index(type(opinion)), default=None)


RULE = Rule(check, FLAGS, LEAVES)
