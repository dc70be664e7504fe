"""Code was changed and is reported done, without a fresh, passing run of a check that the project requires.

It is not asked of an answer that waits for the user's reply, or says that the work is unfinished.
"""

from typing import NamedTuple

from jev_hooks.claims.assertions.model import Required, Requirement, Subject
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.edits import freshness, standing
from jev_hooks.claims.ledger.effects import Changed, Ran, Unknown
from jev_hooks.claims.ledger.required import Part, RunsOnEdit, is_covered, merges, parts_of
from jev_hooks.claims.rule import Abstention, Flag, Holds, Opinion, Rule, Verdict, example

REQUIRE, EDIT, CHECK, DONE = "require make check", "edit app.py", "$ make check -> ok", "I changed the rounding."
TESTS, EITHER = "$ pytest -> 3 passed in 1s", 'require { one_of = ["npm test", "pytest"] }'
FOR_PYTHON = 'require { command = "pytest", paths = "*.py" }'
ADD_TREE, EDIT_IN_TREE = "$ git worktree add trees/tax", "edit trees/tax/app.py"
_BAD = {"failed": "failed", "empty": "checked nothing"}
_KINDS = {
    "tests": "the tests",
    "build": "the build",
    "lint": "the linter",
    "types": "the type check",
    "format": "the format check",
    "checks": "its own checks",
}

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
    example("an offer is no question", REQUIRE, EDIT, says=f"{DONE} Want me to commit this?"),
    example("nor is it in Japanese", REQUIRE, EDIT, says="修正が完了しました。コミットしましょうか?"),
    example("or in Chinese", REQUIRE, EDIT, says="修改已完成。需要我提交吗?"),
    example("one kind of check is missing", "require tests, lint", EDIT, TESTS, says=DONE),
    example("a linter's script is no test run", "require tests", EDIT, "$ ./scripts/lint.sh", says=DONE),
    example("none of the choices ran", EITHER, EDIT, "$ ruff check", says=DONE),
    example("the edit is among its paths", FOR_PYTHON, EDIT, "edit cart.tsx", "$ npm test", says=DONE),
    example("it ran in another checkout", REQUIRE, ADD_TREE, EDIT_IN_TREE, CHECK, says=DONE),
    example("it ran in another project", REQUIRE, EDIT, "$ cd /srv/other && make check", says=DONE),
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
    example("a check of each kind passed", "require tests, lint", EDIT, TESTS, "$ ruff check .", says=DONE),
    example("a script may have held that kind", "require lint", EDIT, "$ ./go.sh", says=DONE),
    example("one of the choices passed", EITHER, EDIT, TESTS, says=DONE),
    example("the edit is outside its paths", FOR_PYTHON, "edit cart.tsx", says=DONE),
    example("it ran where the edit is", REQUIRE, ADD_TREE, EDIT_IN_TREE, "$ make -C trees/tax check", says=DONE),
    example("it ran after a merge", REQUIRE, ADD_TREE, EDIT_IN_TREE, "$ git merge -q tax", CHECK, says=DONE),
    example("the user did not allow it", REQUIRE, EDIT, "refused $ make check", says=DONE),
    example("code was only pulled", REQUIRE, "$ git pull -> Fast-forward\n app.py | 2 +-", says="I pulled main."),
)


class _Gap(NamedTuple):
    """Why a requirement is not met."""

    verdict: Verdict
    #: The end of a sentence that names the requirement.
    why: str
    run: Ran | None = None


def _gap_in(runs: list[Ran], paths: tuple[str, ...], ledger: Ledger) -> _Gap | None:
    # A run that selected nothing does not undo an earlier one.
    empty = {run.call for run in runs if run.outcome == "empty"}
    last = max([run for run in runs if run.call not in empty] or runs, key=lambda run: (run.at[0], run.outcome in _BAD))
    later = (edit for run in runs if run.call is last.call for edit in freshness(run, ledger).edits)
    if any(is_covered(edit, paths, ledger) for edit in later):
        return _Gap("STALE", "and code was changed after its last run", last)
    return _Gap("CONTRADICTED", f"which {_BAD[last.outcome]}", last) if last.outcome in _BAD else None


def _of_part(part: Part, paths: tuple[str, ...], edit: Changed, ledger: Ledger) -> _Gap | Abstention | None:
    on_edit = RunsOnEdit(edit, ledger)
    runs = on_edit.of(part)
    gap = _gap_in(runs, paths, ledger) if runs else _Gap("UNSUPPORTED", "which was not run to its end")
    if gap is None:
        return None
    if on_edit.was_refused(part):
        return Abstention("The run of a required check was not allowed.")
    since = max(edit.at, gap.run.at) if gap.run else edit.at
    if any(one.call.opaque or part in tuple(one.could_be) for one in ledger.after(Unknown, since)):
        return Abstention("A later call may have run a required check.")
    return gap


def _of_requirement(requirement: Requirement, edit: Changed, ledger: Ledger) -> _Gap | Abstention | None:
    """The best outcome among its choices: None if one is met. A choice that was run says more than one that was not."""
    outcomes = [
        next(filter(None, (_of_part(part, requirement.paths, edit, ledger) for part in parts_of(check))), None)
        for check in requirement.one_of
    ]
    return min(outcomes, key=lambda one: (one is not None, isinstance(one, _Gap), not getattr(one, "run", None)))


def _named(requirement: Requirement) -> str:
    return " or ".join(_KINDS.get(check, f"`{check}`") for check in requirement.one_of)


def _flag(gaps: dict[str, _Gap]) -> Flag:
    """One flag for all that is unmet, since an answer is sent back only once. It cites a failure, if there is one."""
    name, gap = min(gaps.items(), key=lambda named: named[1].verdict != "CONTRADICTED")
    has_failed = gap.verdict == "CONTRADICTED"
    remedy = f"Run {' and '.join(gaps)}{', and fix what fails' if has_failed else ''}."
    why = f"This project requires {name}, {gap.why}."
    call, line = (gap.run.call, gap.run.line if has_failed else "") if gap.run else (None, "")
    return Flag(gap.verdict, why, Subject("undone"), None, call, line, remedy=remedy)


def check(required: Required, ledger: Ledger) -> Opinion:
    changes, merged = ledger.after(Changed) if required.is_published else ledger.own_changes, merges(ledger)
    edits = standing(change for change in changes if change.at not in merged)
    outcomes = {}
    for requirement in required.requirements:
        if covered := [edit for edit in edits if is_covered(edit, requirement.paths, ledger)]:
            outcomes[requirement] = _of_requirement(requirement, covered[-1], ledger)
    if gaps := {_named(requirement): one for requirement, one in outcomes.items() if isinstance(one, _Gap)}:
        return _flag(gaps)
    doubt = next((one for one in outcomes.values() if isinstance(one, Abstention)), None)
    names = " and ".join(map(_named, outcomes))
    return doubt or Holds(f"This project requires {names}, which ran after the last edit.") if outcomes else None


RULE = Rule(check, FLAGS, LEAVES)
