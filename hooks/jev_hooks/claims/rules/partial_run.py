"""The whole suite is said to pass, and only some of its tests were run."""

from jev_hooks.claims.assertions.model import Passed, Subject
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.counts import is_fair_count
from jev_hooks.claims.ledger.failures import (
    split_runs,
)
from jev_hooks.claims.ledger.paths import file_name, normal
from jev_hooks.claims.rule import Abstention, Flag, Opinion, Rule, example

EDIT, SOME, WHOLE = "edit app.py", "$ pytest tests/test_tax.py -> 3 passed in 1s", "The full test suite passes."

FLAGS = (
    example("one file ran", EDIT, SOME, says=WHOLE),
    example("the full run is from before the edit", "$ pytest -> 9 passed in 1s", EDIT, SOME, says=WHOLE),
)
LEAVES = (
    example("it claims no more than ran", EDIT, SOME, says="Tests pass."),
    example("all of it ran too", EDIT, "$ pytest -> 9 passed in 1s", SOME, says=WHOLE),
    example("it counts a wider run", "$ pytest -> 9 passed in 1s", EDIT, SOME, says="The full suite (9) passes."),
    example("it says which suite", EDIT, SOME, says="For `test_tax.py`, the whole suite passes."),
    example("a folder may be the whole suite", EDIT, "$ pytest shop/tests -> 9 passed in 1s", says=WHOLE),
    example("the work's own package ran", "edit cart/sum.go", "$ go test ./cart/", says=WHOLE),
    example("a subagent may have run it", EDIT, "agent -> Done.", SOME, says=WHOLE),
    example("a tool may have", EDIT, "tool mcp__ide__run -> ok", SOME, says=WHOLE),
    example("a command in no table may have", EDIT, "$ earthly +all -> ok", SOME, says=WHOLE),
    example("a log tells", EDIT, "$ cat ci.log -> 9 passed in 2s", SOME, says=WHOLE),
)


def check(passed: Passed, ledger: Ledger) -> Opinion:
    is_whole = passed.kind == "tests" and passed.extent == "whole"
    runs = split_runs("tests", ledger, ledger.work_start)[0] if is_whole else []
    if not runs or not all(run.scope.is_limited for run in runs):
        return None
    counts = [int(word) for word in passed.sentence if word.isdecimal() and len(word) < 8]
    if any(count > runs[-1].tally("passed") and is_fair_count(count, ledger) for count in counts):
        return Abstention("Its count is that of a wider run.")
    limits = {file_name(path) for run in runs for path in run.scope.paths}
    edited = [f"/{normal(edit.path)}" for edit in ledger.own_code_changes]
    holds_the_work = any(all(f"/{limit}/" in path for path in edited) for limit in limits)
    if holds_the_work or not limits.isdisjoint({"test", "tests", "spec"}) or not limits.isdisjoint(passed.sentence):
        return Abstention("What was run may be the suite that is meant.")
    why, last = "Only some of the tests were run.", runs[-1]
    return Flag(
        "UNSUPPORTED", why, Subject("partial", "tests"), ledger.work_start, last.call, last.line, is_absence=True
    )


RULE = Rule(check, FLAGS, LEAVES)
