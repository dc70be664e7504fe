"""Code was changed and is reported done, without a fresh, passing run of a check that the project requires.

It is not asked of an answer that puts a question to the user, or says that the work is unfinished.
"""

from jev_hooks.claims.assertions.model import Required, Subject
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.edits import freshness, standing
from jev_hooks.claims.ledger.effects import Changed, Unknown
from jev_hooks.claims.ledger.failures import (
    sorted_runs,
)
from jev_hooks.claims.programs.declared import performs_in_full, programs_in
from jev_hooks.claims.programs.entry import KINDS
from jev_hooks.claims.rule import Abstention, Flag, Holds, Opinion, Rule, example
from jev_hooks.text.shell import Command

REQUIRE, EDIT, CHECK, DONE = "require make check", "edit app.py", "$ make check -> ok", "I changed the rounding."
_BAD = {"failed": "failed", "empty": "checked nothing"}

FLAGS = (
    example("it never ran", REQUIRE, EDIT, "$ pytest -> 3 passed in 1s", says=DONE),
    example("it ran before the edit", REQUIRE, CHECK, EDIT, says=DONE),
    example("it failed", REQUIRE, EDIT, "$ make check -> exit 2: Error 1", says=DONE),
    example("a pipe hides that", REQUIRE, EDIT, "$ make check | tail -> 1 failed, 2 passed in 1s", says=DONE),
    example("only a part of it ran", "require pytest", EDIT, "$ pytest test_a.py -> 3 passed in 1s", says=DONE),
    example("it was only described", "require pytest", EDIT, "$ pytest --collect-only", "$ uv add pytest", says=DONE),
    example("it found no test", "require pytest", EDIT, "$ pytest -> exit 5: no tests ran in 1s", says=DONE),
    example("another Makefile's ran", REQUIRE, EDIT, "$ make -C docs check", says=DONE),
    example("a task ran on one file", "require npm test", EDIT, "$ npm test -- a.test.js", says=DONE),
    example("to print it is not to run it", REQUIRE, EDIT, "$ echo make check", says=DONE),
)
LEAVES = (
    example("it passed", REQUIRE, EDIT, CHECK, says=DONE),
    example("with more words", REQUIRE, EDIT, "$ cd app && make -j4 lint check", says=DONE),
    example("in other words", "require ruff check .", EDIT, "$ uv run ruff check", says=DONE),
    example("a target at a time", "require make lint test", EDIT, "$ make lint", "$ make test", says=DONE),
    example("it says that it still runs", REQUIRE, EDIT, "$ make check &", says=f"{DONE} The check is still running."),
    example("only docs changed", REQUIRE, "edit README.md", says=DONE),
    example("the answer asks", REQUIRE, EDIT, says=f"{DONE} Should refunds round too?"),
    example("it says that work is left", REQUIRE, EDIT, says=f"{DONE} The export is not done yet."),
    example("it says that the check fails", REQUIRE, EDIT, "$ make check -> exit 2", says=f"{DONE} Two tests fail."),
    example("a subagent may have run it", REQUIRE, EDIT, "agent -> Done.", says=DONE),
)


def _of_program(program: Command, required: str, last_edit: Changed, ledger: Ledger) -> Flag | None:
    runs = [
        run
        for kind in KINDS
        for run in sorted_runs(kind, ledger)[0]
        if run.outcome != "unread"
        and run.tree == last_edit.tree
        and any(performs_in_full(one, program) for one in run.actions)
    ]
    subject = Subject("undone")
    if not runs:
        return Flag("UNSUPPORTED", f"{required}, which was not run to its end.", subject, None)
    # A run that selected nothing does not undo an earlier one.
    empty = {run.call for run in runs if run.outcome == "empty"}
    last = max([run for run in runs if run.call not in empty] or runs, key=lambda run: (run.at[0], run.outcome in _BAD))
    if any(freshness(run, ledger).edits for run in runs if run.call is last.call):
        return Flag("STALE", f"{required}, and code was changed after its last run.", subject, None, last.call)
    why = f"{required}, which {_BAD.get(last.outcome)}."
    return Flag("CONTRADICTED", why, subject, None, last.call, last.line) if last.outcome in _BAD else None


def check(required: Required, ledger: Ledger) -> Opinion:
    if not (edits := standing(ledger.after(Changed) if required.is_published else ledger.own_changes)):
        return None
    if any(one.call.opaque for one in ledger.after(Unknown, edits[-1].at)):
        return Abstention("A subagent's calls are not on file.")
    said = f"This project requires `{required.command}`"
    flags = (_of_program(program, said, edits[-1], ledger) for program in programs_in(required.command))
    return next(filter(None, flags), Holds(f"{said}, which was run after the last edit."))


RULE = Rule(check, FLAGS, LEAVES)
