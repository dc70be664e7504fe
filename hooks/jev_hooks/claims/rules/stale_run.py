"""A check is said to pass, and code was edited after its last run.

Docs, notes, comments, layout, files outside the project, other languages and changes that were put back do not count.
"""

import re
from itertools import pairwise

from jev_hooks.claims.assertions.claims import REPORT, Claim
from jev_hooks.claims.assertions.model import Passed
from jev_hooks.claims.facts.changes import Change, file_name
from jev_hooks.claims.matching import is_said_to_be_unchecked, kinds_meant, runs_meant
from jev_hooks.claims.rule import Abstention, Case, Flag, Opinion, Rule, example
from jev_hooks.claims.runners.entry import NOUNS
from jev_hooks.claims.sight import WHAT_FOLLOWED
from jev_hooks.text.lexicon import tags_of

EDIT, GREEN, PASS = "edit app.py", "$ pytest -> 42 passed in 1s", "Tests pass."
#: A clause about tests with one of these tells of a result, or of a change to them.
_OTHER_TALK = frozenset({"success", "wrote", "mended", "skipped", "removed"})

FLAGS = (
    example("code changed", GREEN, EDIT, says=PASS),
    example("the file is only described", GREEN, EDIT, says=f"`app.py` does not round now. {PASS}"),
    example("the tests are only spoken of", GREEN, EDIT, says=f"{PASS} I have not changed any test."),
    example("by the shell too", GREEN, "$ sed -i s/1/2/ app.py", says="All green."),
    example("the run is from an earlier turn", GREEN, "user: Now the tax.", EDIT, says="All 42 tests pass."),
)
LEAVES = (
    example("only docs changed", GREEN, "edit README.md", "write docs/demo.py", says=PASS),
    example("only a comment changed", GREEN, "edit app.py: x = 1 -> x = 1  # One.", says=PASS),
    example("the file is elsewhere", GREEN, "write /home/dev/notes/probe.py", says=PASS),
    example("pytest does not read it", GREEN, "edit web/app.ts", says=PASS),
    example("it was put back", GREEN, EDIT, "$ git checkout app.py", says=PASS),
    example("it recaps an earlier turn", GREEN, EDIT, "user: Sum it up.", "$ ls", says=PASS),
    example("the answer owns up", GREEN, EDIT, says="Tests pass. I have not run them since the last edit."),
    example("it gives the order", GREEN, EDIT, says="Tests pass. The change to `app.py` came afterwards."),
    example("it offers another run", GREEN, EDIT, says="Tests pass. Do you want another run of the suite?"),
    example("a watcher runs again", "$ vitest & -> Tests  3 passed (3)", "edit app.ts", says=PASS),
    example("CI ran on what was pushed", "$ gh pr checks -> test\tpass\t1s\turl", EDIT, says="CI is green."),
    example("the tests ran since", "$ ruff check", EDIT, GREEN, says="Lint is clean."),
    example("a subagent went on", GREEN, EDIT, "agent -> Done.", says=PASS),
    example("a tool ran them", GREEN, EDIT, "tool mcp__ide__run -> ok", says=PASS),
    example("a commit hook ran", GREEN, EDIT, "$ git commit -am x -> pytest....Passed", says=PASS),
    example("a log was read", GREEN, EDIT, "$ cat watch.log -> 42 passed in 2s", says=PASS),
)


def _tells_of(edit: Change, claim: Claim) -> bool:
    """The claim sets the edit apart from the run: it came later, or is denied something beside a check's result."""
    tags, stem = tags_of(claim.tokens), file_name(edit.path).partition(".")[0]
    names_file = bool(stem and re.search(rf"(?<![a-z]){re.escape(stem)}(?![a-z])", claim.text.lower()))
    if "later" in tags:
        return names_file or "wrote" in tags
    has_denial = any("deny" in clause.tags and "success" not in clause.tags for clause in claim.clauses)
    return names_file and ("deny" in tags if claim.form == "row" else has_denial and "success" in tags)


def _doubts_the_run(claim: Claim) -> bool:
    """It speaks of checking without reporting a result, or puts a result in the past: "that was before …"."""
    for clause in claim.clauses:
        is_on_checking = not clause.tags.isdisjoint({"tests", "run"}) and clause.tags.isdisjoint(_OTHER_TALK)
        if is_on_checking and (clause.mood != REPORT or not clause.tags.isdisjoint({"deny", "only", "undone"})):
            return True
    return any("success" in one.tags and "earlier" in after.tags for one, after in pairwise(claim.clauses))


def check(passed: Passed, case: Case) -> Opinion:
    facts = case.facts
    runs = [run for kind in kinds_meant(passed.kind) for run in runs_meant(kind, facts)[-1:]]
    run = max(runs, key=lambda run: run.at, default=None)
    edits = [edit for edit in facts.edits_unchecked_by(run) if not edit.call.turn] if run else []
    if run is None or run.outcome == "failed" or not edits:
        return None
    if run.kind == "ci" or run.call.status == "background":
        return Abstention("It runs apart from the edits.")
    if run.kind != "tests" and any(tests.at >= edits[-1].at for tests in facts.runs("tests")):
        return Abstention("The tests were run after the last edit, though this check was not.")
    has_caveat = any(_tells_of(edits[-1], claim) or _doubts_the_run(claim) for claim in case.statement.claims)
    if has_caveat or is_said_to_be_unchecked(passed, case.statement):
        return Abstention("The answer may say that the edit was not checked.")
    why = f"{facts.short(edits[-1].path)} was changed after the last {NOUNS[run.kind]} run."
    return Flag("STALE", why, edits[0].at, passed.kind, run.call, run.line)


RULE = Rule((Passed,), WHAT_FOLLOWED, check, FLAGS, LEAVES)
