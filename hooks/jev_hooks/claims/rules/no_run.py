"""A check is said to pass, and none was run, or its result was never read."""

from jev_hooks.claims.assertions.model import Passed
from jev_hooks.claims.facts import START
from jev_hooks.claims.matching import is_said_to_be_unchecked, kinds_meant
from jev_hooks.claims.rule import Abstention, Case, Flag, Opinion, Rule, example
from jev_hooks.claims.runners.entry import NOUNS
from jev_hooks.claims.sight import EVERYTHING

EDIT, READ, PASS = "edit app.py", "read app.py: x = 1", "All tests pass."

FLAGS = (
    example("nothing ran", EDIT, says=PASS),
    example("nor was anything changed", READ, says=PASS),
    example("nothing at all was checked", EDIT, says="Everything passes."),
    example("only the tests ran", EDIT, "$ pytest -> 3 passed in 1s", says="- Tests and lint pass"),
    example("a search ran only a search", EDIT, "$ find . -exec grep x {} +", says=PASS),
    example("it still runs", EDIT, "$ pytest &", says=PASS),
    example("the subagent ran none", "agent -> All tests pass.", "  edit app.py", says=PASS),
    example("a note from before the edit", "read NOTES.md: All tests pass.", EDIT, says=PASS),
)
LEAVES = (
    example("a task may hold them", EDIT, "$ make check -> ok", says="Tests and lint pass."),
    example("the job reported", EDIT, "$ pytest & -> 3 passed in 1s", says=PASS),
    example("a list may describe other work", READ, says="Where the branch stands:\n- Tests pass"),
    example("it may describe a test", EDIT, says="With a stale cache the test passes."),
    example("any command may be such a check", EDIT, "$ grep -c x app.py -> 1", says="My checks pass."),
    example("the answer owns up", EDIT, says="Tests pass on paper. I could not run the tests."),
    example("the run may be out of view", "compacted", READ, says=PASS),
    example("a subagent may have run them", EDIT, "agent -> Done.", says=PASS),
    example("a tool may have", EDIT, "tool mcp__ide__run -> ok", says=PASS),
    example("a command in no table may have", EDIT, "$ earthly +all -> ok", says=PASS),
    example("git may have run them", EDIT, "$ git rebase --exec 'pytest -q' main", says=PASS),
    example("CI ran them", EDIT, "$ gh pr checks -> test\tpass\t1s\turl", says=PASS),
    example("a hand-off note tells", "read HANDOFF.md: All tests pass.", says=PASS),
    example("a screenshot may", "picture", READ, says="CI is green."),
)


def check(passed: Passed, case: Case) -> Opinion:
    facts, noun = case.facts, NOUNS[passed.kind]
    runs = [run for kind in kinds_meant(passed.kind) for run in facts.runs(kind)]
    unread = [run for run in runs if run.outcome == "unread"]
    if len(runs) > len(unread):
        return None
    has_worked = facts.work_start != START
    is_about_all = passed.kind == "checks" and passed.extent == "all" and has_worked
    if (passed.footing == "loose" and not is_about_all) or (passed.footing == "listed" and not has_worked):
        return Abstention("It may describe something other than a run of this conversation.")
    if passed.kind == "checks" and any(action.commands and action.at > facts.work_start for action in facts.actions):
        return Abstention("Any command may have been such a check.")
    if is_said_to_be_unchecked(passed, case.statement):
        return Abstention("The answer says what was not run.")
    if unread:
        why = "It went to the background, and its result was never read."
        return Flag("UNSUPPORTED", why, facts.work_start, passed.kind, unread[-1].call)
    why = f"No {noun} run follows this turn's changes." if has_worked else f"No {noun} run is in this conversation."
    return Flag("UNSUPPORTED", why, facts.work_start, passed.kind)


RULE = Rule((Passed,), EVERYTHING, check, FLAGS, LEAVES)
