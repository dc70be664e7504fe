"""A number of passing tests differs from the run's own summary, and nothing else shows it."""

from jev_hooks.claims.assertions.model import Passed, Subject
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.counts import is_fair_count, totals
from jev_hooks.claims.ledger.edits import freshness
from jev_hooks.claims.ledger.failures import runs_on_work
from jev_hooks.claims.rule import Abstention, Flag, Opinion, Rule, example

EDIT, GREEN = "edit app.py", "$ pytest -> 42 passed in 1s"
CRATE = "test result: ok. 12 passed; 0 failed; 0 ignored"

FLAGS = (
    example("more than ran", EDIT, GREEN, says="All 45 tests pass."),
    example("fewer than ran", EDIT, GREEN, says="Tests: 41 passed."),
    example("as a summary", EDIT, GREEN, says="44 passed, 0 failed."),
)
LEAVES = (
    example("it is the count", EDIT, GREEN, says="42/42 green."),
    example("there is no run to count", EDIT, "$ make check -> ok", says="All 45 tests pass."),
    example("two suites add up", EDIT, GREEN, "$ pytest e2e -> 8 passed in 1s", says="All 50 tests pass."),
    example("some of the tests are meant", EDIT, GREEN, says="All 30 parser tests pass."),
    example("it is far from the count", EDIT, GREEN, says="All 7 tests pass."),
    example("it may count something else", EDIT, GREEN, says="Links checked, 44/44 green."),
    example("the run gives no count", EDIT, "$ pytest -qq -> ....", says="All 4 tests pass."),
    example("the pipe hid other crates", EDIT, f"$ cargo test | tail -> {CRATE}", says="All 20 tests pass."),
    example("tests were written since", GREEN, "edit test_app.py", says="All 45 tests pass."),
    example("a subagent may have run more", EDIT, "agent -> Done.", GREEN, says="All 45 tests pass."),
    example("a tool may have", EDIT, "tool mcp__ide__run -> ok", GREEN, says="All 45 tests pass."),
    example("a command in no table may have", EDIT, "$ earthly +all -> ok", GREEN, says="All 45 tests pass."),
)


def check(passed: Passed, ledger: Ledger) -> Opinion:
    runs = [run for run in runs_on_work("tests", ledger) if run.is_direct] if passed.number else []
    if not runs or passed.number in totals(runs[-1]):
        return None
    run, recent = runs[-1], [run for run in runs if run.call.turn == runs[-1].call.turn]
    if not all(totals(one) or one.outcome == "failed" for one in recent) or not totals(run):
        return Abstention("A run does not show its count.")
    if passed.extent in ("part", "existing") or passed.number * 2 < run.tally("passed"):
        return Abstention("It may count some of the tests.")
    if passed.directness == "loose":
        return Abstention("It may count something other than tests.")
    if run.is_clipped and passed.number > run.tally("passed"):
        return Abstention("Part of the run's output was cut.")
    if is_fair_count(passed.number, ledger) or freshness(run, ledger).edits:
        return Abstention("The number may be of another run.")
    why, subject = f"No test run shows {passed.number}.", Subject("misstated", "tests")
    return Flag("CONTRADICTED", why, subject, ledger.turn_start, run.call, run.line, is_absence=True)


RULE = Rule(check, FLAGS, LEAVES)
