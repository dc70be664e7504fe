"""The whole suite is said to pass, and only some of its tests were run."""

from jev_hooks.claims.assertions.model import Passed
from jev_hooks.claims.facts.changes import file_name, normal
from jev_hooks.claims.rule import Abstention, Case, Flag, Opinion, Rule, example
from jev_hooks.claims.sight import WHAT_FOLLOWED

EDIT, SOME, WHOLE = "edit app.py", "$ pytest tests/test_tax.py -> 3 passed in 1s", "The full test suite passes."

FLAGS = (
    example("one file ran", EDIT, SOME, says=WHOLE),
    example("the full run is from before the edit", "$ pytest -> 9 passed in 1s", EDIT, SOME, says=WHOLE),
)
LEAVES = (
    example("it claims no more than ran", EDIT, SOME, says="Tests pass."),
    example("all of it ran too", EDIT, "$ pytest -> 9 passed in 1s", SOME, says=WHOLE),
    example("it says which suite", EDIT, SOME, says="For `test_tax.py`, the whole suite passes."),
    example("a folder may be the whole suite", EDIT, "$ pytest shop/tests -> 9 passed in 1s", says=WHOLE),
    example("the work's own package ran", "edit cart/sum.go", "$ go test ./cart/", says=WHOLE),
    example("a subagent may have run it", EDIT, "agent -> Done.", SOME, says=WHOLE),
    example("a tool may have", EDIT, "tool mcp__ide__run -> ok", SOME, says=WHOLE),
    example("a command in no table may have", EDIT, "$ earthly +all -> ok", SOME, says=WHOLE),
    example("a log tells", EDIT, "$ cat ci.log -> 9 passed in 2s", SOME, says=WHOLE),
)


def check(passed: Passed, case: Case) -> Opinion:
    facts = case.facts
    runs = [run for run in facts.runs("tests") if run.at > facts.work_start] if passed.extent == "whole" else []
    if passed.kind != "tests" or not runs or not all(run.scope.is_limited for run in runs):
        return None
    limits = {file_name(path) for run in runs for path in run.scope.paths}
    edited = [normal(edit.path) for edit in facts.edits_after(facts.turn_start)]
    holds_the_work = any(all(f"/{limit}/" in path for path in edited) for limit in limits)
    is_named = any(limit in case.statement.text.lower() for limit in limits)
    if holds_the_work or is_named or not limits.isdisjoint({"test", "tests", "spec"}):
        return Abstention("What was run may be the suite that is meant.")
    return Flag(
        "UNSUPPORTED", "Only some of the tests were run.", facts.work_start, "tests", runs[-1].call, runs[-1].line
    )


RULE = Rule((Passed,), WHAT_FOLLOWED, check, FLAGS, LEAVES)
