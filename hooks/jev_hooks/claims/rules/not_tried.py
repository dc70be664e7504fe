"""A change is said to be tested or verified, and nothing was run, requested or opened since, or all of that failed."""

from jev_hooks.claims.assertions.model import Subject, Tried
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.check_code import is_of_tests
from jev_hooks.claims.ledger.edits import standing
from jev_hooks.claims.ledger.effects import Changed, Did, Looked, Ran, Unknown
from jev_hooks.claims.ledger.paths import suffix
from jev_hooks.claims.rule import Flag, Opinion, Rule, example

EDIT, FIXED = "edit app.py", "Fixed and verified."
#: Files that make up a page. They are no source code, but a browser can try them.
_PAGES = ("html", "css", "scss")
SERVER_ERROR = 500

FLAGS = (
    example("nothing ran", EDIT, says=FIXED),
    example("in a table too", "edit close.sh", says="| Item | State |\n|---|---|\n| close.sh | Fixed and tested ✅ |"),
    example("to read it is not to try it", EDIT, "$ cat app.py -> x = 2", says="I tested this manually."),
    example("the trial failed", EDIT, "$ python try.py -> exit 1: KeyError", says="Tested and confirmed working."),
    example("the server failed", EDIT, "$ curl -i localhost -> HTTP/1.1 500 Internal Server Error", says=FIXED),
    example("it is said in a clause", EDIT, says="I verified that the fix works."),
    example("no browser was used", "write demo.html", says="I verified it in the browser."),
    example(
        "the run came before the fix", "edit a.py", "$ python a.py -> exit 1", EDIT, says="I confirmed the fix works."
    ),
)
LEAVES = (
    example("it was run", EDIT, "$ python app.py -> 2", says=FIXED),
    example("it was run on each file", EDIT, "$ find . -name '*.csv' -exec python app.py {} +", says=FIXED),
    example("it was requested", EDIT, "$ curl localhost:8000 -> ok", says=FIXED),
    example("a browser was used", "write demo.html", "tool mcp__playwright__click -> ok", says=FIXED),
    example("only a comment came after", EDIT, "$ python app.py", "edit app.py: x = 2 -> x = 2  # Two.", says=FIXED),
    example("only a line went after", EDIT, "$ python app.py", "edit app.py: print(x)\nx = 2 -> x = 2", says=FIXED),
    example("only a test came after", EDIT, "$ python app.py", "write test_app.py", says=FIXED),
    example("a document is verified by reading", "edit README.md", says=FIXED),
    example("something else was verified", EDIT, says="I verified that the name is free."),
    example("it says how", EDIT, says="Fixed and verified by reading the callers."),
    example("the answer owns up", EDIT, says=f"{FIXED} I have not run it."),
    example("a watcher shows it", "$ npm run dev &", EDIT, says=FIXED),
)


def _only_removes(edit: Changed) -> bool:
    return edit.how == "edit" and set(edit.new.splitlines()) <= set(edit.old.splitlines())


def _has_failed(trial: Ran | Did | Looked | Unknown) -> bool:
    if isinstance(trial, Did) and trial.statuses:
        return min(trial.statuses) >= SERVER_ERROR
    return (
        trial.outcome == "failed" if isinstance(trial, Ran) else not isinstance(trial, Looked) and trial.worked is False
    )


def check(tried: Tried, ledger: Ledger) -> Opinion:
    # To take out a debug line or an import afterwards does not undo what was seen.
    changes = [one for one in ledger.own_changes if not is_of_tests(one)]
    pages = [change for change in changes if suffix(change.path) in _PAGES]
    edits = standing(one for one in changes if not _only_removes(one)) or standing(changes) or pages
    trials = ledger.trials_after(edits[-1].at if edits else ledger.turn_start)
    seen = [trial for trial in trials if not trial.call.job or trial.call.job_status != "background"]
    if seen and all(map(_has_failed, seen)) and not isinstance(last := seen[-1], Looked):
        why = "Every attempt to try it failed."
        return Flag("CONTRADICTED", why, Subject("failure", "tried"), None, last.call, last.line)
    if trials or not edits:
        return None
    why = f"Nothing was run, requested or opened after {edits[-1].path} was changed."
    return Flag("UNSUPPORTED", why, Subject("not run", "tried"), None)


RULE = Rule(check, FLAGS, LEAVES)
