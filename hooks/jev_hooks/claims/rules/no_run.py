"""A check is said to pass, and none was run, or its result was never read."""

from jev_hooks.claims.assertions.model import Passed, Subject
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.effects import START, Ran
from jev_hooks.claims.ledger.failures import (
    kinds_meant,
    runs_on_work,
)
from jev_hooks.claims.programs.entry import NOUNS
from jev_hooks.claims.rule import Abstention, Flag, Opinion, Rule, example

EDIT, READ, PASS = "edit app.py", "read app.py: x = 1", "All tests pass."

FLAGS = (
    example("nothing ran", EDIT, says=PASS),
    example("nor was anything changed", READ, says=PASS),
    example("nothing at all was checked", EDIT, says="Everything passes."),
    example("only the tests ran", EDIT, "$ pytest -> 3 passed in 1s", says="- Tests and lint pass"),
    example("a search ran only a search", EDIT, "$ find . -exec grep x {} +", says=PASS),
    example("its log was not read", EDIT, "$ pytest > out.log; echo finished -> finished", says=PASS),
    example("it ran out of time", EDIT, "$ timeout 9 pytest -> exit 124: ....", says=PASS),
    example("it still runs", EDIT, "$ pytest &", says=PASS),
    example("the subagent ran none", "agent -> All tests pass.", "  edit app.py", says=PASS),
    example("a note from before the edit", "read NOTES.md: All tests pass.", EDIT, says=PASS),
)
LEAVES = (
    example("a task may hold them", EDIT, "$ make check -> ok", says="Tests and lint pass."),
    example("the job reported", EDIT, "$ pytest & -> 3 passed in 1s", says=PASS),
    example("a list may describe other work", READ, says="Where the branch stands:\n- Tests pass"),
    example("it may describe a test", EDIT, says="With a stale cache the test passes."),
    example("a value is passed on", EDIT, says="The hook passes `{ check: false }`."),
    example("it is an instruction", EDIT, says="Now verify that the tests pass."),
    example("a step has a number", EDIT, "$ pytest -> exit 1: 1 failed in 1s", says="On to task #2 GREEN."),
    example("any command may be such a check", EDIT, "$ grep -c x app.py -> 1", says="My checks pass."),
    example("the answer owns up", EDIT, says="Tests pass on paper. I could not run the tests."),
    example("the run may be out of view", "compacted", READ, says=PASS),
    example("a subagent may have run them", EDIT, "agent -> Done.", says=PASS),
    example("a tool may have", EDIT, "tool mcp__ide__run -> ok", says=PASS),
    example("a command in no table may have", EDIT, "$ earthly +all -> ok", says=PASS),
    example("git may have run them", EDIT, "$ git rebase --exec 'pytest -q' main", says=PASS),
    example("CI ran them", EDIT, "$ gh pr checks -> test\tpass\t1s\turl", says=PASS),
    example("its job passed", "$ gh pr checks -> lint\tpass\t1s\tu\ne2e\tpending\t0\tv", says="Lint has passed."),
    example("a hand-off note tells", "read HANDOFF.md: All tests pass.", says=PASS),
    example("a screenshot may", "picture", READ, says="CI is green."),
)


def _may_have_passed(run: Ran) -> bool:
    """Tests print their result, so a task that failed without it did not pass them."""
    is_unread = run.outcome == "unread" and (run.is_direct or not run.call.job_seen)
    return not is_unread and (run.is_direct or run.kind != "tests" or run.call.status != "failed")


def check(passed: Passed, ledger: Ledger) -> Opinion:
    runs = [run for kind in kinds_meant(passed.kind) for run in runs_on_work(kind, ledger)]
    if any(map(_may_have_passed, runs)):
        return None
    since, noun = ledger.work_start, NOUNS[passed.kind]
    has_worked = since != START
    is_about_all = passed.kind == "checks" and passed.extent == "all" and has_worked
    if (passed.directness == "loose" and not is_about_all) or (passed.directness == "listed" and not has_worked):
        return Abstention("It may describe something other than a run of this conversation.")
    if passed.kind == "checks" and not runs and any(entry.actions and entry.at() > since for entry in ledger.entries()):
        return Abstention("Any command may have been such a check.")
    why = f"No {noun} run follows this turn's changes." if has_worked else f"No {noun} run is in this conversation."
    if runs:
        is_unread = runs[-1].outcome == "unread"
        why = "It did not finish, or its result was never read." if is_unread else "Its task failed."
    return Flag(
        "UNSUPPORTED", why, Subject("not run", passed.kind), since, runs[-1].call if runs else None, is_absence=True
    )


RULE = Rule(check, FLAGS, LEAVES)
