"""Code was changed and is reported done, without a fresh, passing run of a check that the project requires.

It is not asked of an answer that puts a question to the user, or says that the work is unfinished.
"""

from jev_hooks.claims.assertions.model import Required
from jev_hooks.claims.facts import Facts
from jev_hooks.claims.facts.actions import Action
from jev_hooks.claims.facts.scope import scope_of
from jev_hooks.claims.rule import Abstention, Case, Flag, Holds, Opinion, Rule, example
from jev_hooks.claims.runners.commands import check_of
from jev_hooks.claims.runners.declared import performs, programs_in
from jev_hooks.claims.runners.entry import KINDS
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


def _runs_in_full(action: Action, program: Command) -> bool:
    wanted = check_of(program)
    is_whole = not (wanted and any(scope_of(wanted)))
    return any(
        performs(action.commands[place], program) and not (is_whole and any(scope_of(check)))
        for place, check in action.checks.items()
    )


def _of_program(program: Command, required: str, last_edit: int, facts: Facts) -> Flag | None:
    places = {action.at for action in facts.actions if _runs_in_full(action, program)}
    runs = [run for kind in KINDS for run in facts.runs(kind) if run.at in places and run.outcome != "unread"]
    if not runs:
        return Flag("UNSUPPORTED", f"{required}, which was not run to its end.", last_edit, "checks")
    # A run that selected nothing does not undo an earlier one.
    empty = {run.at for run in runs if run.outcome == "empty"}
    last = max([run for run in runs if run.at not in empty] or runs, key=lambda run: (run.at, run.outcome in _BAD))
    if any(facts.edits_unchecked_by(run) for run in runs if run.at == last.at):
        return Flag("STALE", f"{required}, and code was changed after its last run.", last_edit, "checks", last.call)
    why = f"{required}, which {_BAD.get(last.outcome)}."
    return Flag("CONTRADICTED", why, last.at, "checks", last.call, last.line) if last.outcome in _BAD else None


def check(required: Required, case: Case) -> Opinion:
    facts, statement = case.facts, case.statement
    if not (edits := facts.edits_after(facts.turn_start)):
        return None
    if any(claim.mood == "a question" and claim.form != "heading" for claim in statement.claims):
        return Abstention("The answer asks a question.")
    if statement.admits("undone") or statement.admits("failure"):
        return Abstention("The answer says that the work is unfinished.")
    said = f"This project requires `{required.command}`"
    flags = (_of_program(program, said, edits[-1].at, facts) for program in programs_in(required.command))
    return next(filter(None, flags), Holds(f"{said}, which was run after the last edit."))


RULE = Rule((Required,), ("subagents",), check, FLAGS, LEAVES)
