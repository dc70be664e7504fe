"""A check is said to pass, and code was changed after its last run: by an edit, a script, a formatter or git.

Docs, notes, comments, layout, files outside the project, other languages and changes that were put back do not count.
"""

from jev_hooks.claims.assertions.model import Passed, Subject
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.edits import freshness
from jev_hooks.claims.ledger.failures import kinds_meant, runs_meant, split_runs
from jev_hooks.claims.ledger.paths import lies_in
from jev_hooks.claims.programs.entry import NOUNS
from jev_hooks.claims.rule import Abstention, Flag, Opinion, Rule, example

EDIT, GREEN, PASS = "edit app.py", "$ pytest -> 42 passed in 1s", "Tests pass."
TRIMS = "edit app.py: f(x) -> f(trim(x))"

FLAGS = (
    example("code changed", GREEN, EDIT, says=PASS),
    example("the file is only described", GREEN, EDIT, says=f"`app.py` does not round now. {PASS}"),
    example("the tests are only spoken of", GREEN, EDIT, says=f"{PASS} I have not changed any test."),
    example("an old count is given", GREEN, EDIT, says="42 tests pass (was 30 before)."),
    example("so is the edit", GREEN, TRIMS, says=f"{PASS} The input now goes through `trim`."),
    example("in the package that was tested", f"$ cd api && {GREEN[2:]}", "edit api/app.py", says=PASS),
    example("by the shell too", GREEN, "$ sed -i s/1/2/ app.py", says="All green."),
    example("by a script", GREEN, """$ python -c "open('app.py', 'w').write('x')" """, says=PASS),
    example("by a pull", GREEN, "$ git pull -> Fast-forward\n app.py | 2 +-", says=PASS),
    example("the next run was never read", GREEN, EDIT, "$ pytest &", says=PASS),
    example("the run is from an earlier turn", GREEN, "user: Now the tax.", EDIT, says="All 42 tests pass."),
)
LEAVES = (
    example("only docs changed", GREEN, "edit README.md", "write docs/demo.py", says=PASS),
    example("only a comment changed", GREEN, "edit app.py: x = 1 -> x = 1  # One.", says=PASS),
    example("the file is elsewhere", GREEN, "write /home/dev/notes/probe.py", says=PASS),
    example("pytest does not read it", GREEN, "edit web/app.ts", says=PASS),
    example("it is another package's", f"$ cd api && {GREEN[2:]}", "edit worker/app.py", says=PASS),
    example("it was put back", GREEN, EDIT, "$ git checkout app.py", says=PASS),
    example("it recaps an earlier turn", GREEN, EDIT, "user: Sum it up.", "$ ls", says=PASS),
    example("the answer owns up", GREEN, EDIT, says="Tests pass. I have not run them since the last edit."),
    example("it gives the order", GREEN, EDIT, says="Tests pass. The change to `app.py` came afterwards."),
    example("in its own words", GREEN, EDIT, says="Tests pass. After that run I only took out a print."),
    example("it tells when the edit came", GREEN, TRIMS, says=f"{PASS} `trim` went in afterwards."),
    example("it offers another run", GREEN, EDIT, says="Tests pass. Do you want another run of the suite?"),
    example("a watcher runs again", "$ vitest & -> Tests  3 passed (3)", "edit app.ts", says=PASS),
    example("CI ran on what was pushed", "$ gh pr checks -> test\tpass\t1s\turl", EDIT, says="CI is green."),
    example("the tests ran since", "$ ruff check", EDIT, GREEN, says="Lint is clean."),
    example("a subagent went on", GREEN, EDIT, "agent -> Done.", says=PASS),
    example("a tool ran them", GREEN, EDIT, "tool mcp__ide__run -> ok", says=PASS),
    example("a commit hook ran", GREEN, EDIT, "$ git commit -am x -> pytest....Passed", says=PASS),
    example("a log was read", GREEN, EDIT, "$ cat watch.log -> 42 passed in 2s", says=PASS),
)


def check(passed: Passed, ledger: Ledger) -> Opinion:
    runs = [run for kind in kinds_meant(passed.kind) for run in runs_meant(kind, ledger)[-1:]]
    run = max(runs, key=lambda run: run.at, default=None)
    if run is None or run.outcome in ("failed", "unread") or run.kind == "ci":
        return None
    edits, unknown = freshness(run, ledger)
    if not edits or edits[-1].call.turn:
        return Abstention("Code may have been changed after the run.") if edits or unknown else None
    edit = edits[-1]
    if run.call.status == run.call.job_status == "background":
        return Abstention("It is still running, and may have run again.")
    if run.kind != "tests" and split_runs("tests", ledger, edit.at)[0]:
        return Abstention("The tests were run after the last edit, though this check was not.")
    by = (
        f" by {edit.call.description}"
        if edit.how == "rewrite" and not edit.new and "\n" not in edit.call.command
        else ""
    )
    why = f"{edit.path} was changed{by} after the last {NOUNS[run.kind]} run."
    subject = Subject("stale", passed.kind, tuple(one.path for one in edits), added=edit.names_added)
    is_beside = bool(run.folder) and all("/" in one.path and not lies_in(one.path, run.folder) for one in edits)
    doubt = edit.doubt or (f"The run was in {run.folder}, which may not use that file." if is_beside else "")
    return Flag("STALE", why, subject, edit.at, run.call, run.line, is_absence=True, doubt=doubt)


RULE = Rule(check, FLAGS, LEAVES)
