"""What was already failing: how the tests that fail now did on the code as it was."""

from typing import Literal, NamedTuple

from jev_hooks.claims.facts import START, Facts
from jev_hooks.claims.facts.actions import git_words
from jev_hooks.claims.facts.runs import Run

#: Git commands that bring in other people's changes, which may have broken a test.
_INCOMING = frozenset("pull merge rebase checkout switch cherry-pick reset".split())
FACTS = {
    "passed": "The tests that fail now passed before this turn's edits.",
    "failed": "The tests that fail now also failed without this turn's edits.",
    "untried": "The tests that fail now were never run without this turn's edits.",
}


class Before(NamedTuple):
    result: Literal["passed", "failed", "untried"]
    #: The run on the old code that shows it.
    run: Run | None = None


def _took_in(old: Run, failed: Run) -> bool:
    """It is certain that the old run held whatever the failed one did."""
    is_as_wide = old.scope == failed.scope or not any(old.scope)
    is_same_tool = old.runners == failed.runners or old.call.command == failed.call.command
    return is_as_wide and is_same_tool and old.direct and old.folder == failed.folder


def _has_moved(one: Run, other: Run, facts: Facts) -> bool:
    """A call between them changed the shell's folder, and they do not set it themselves."""
    first, last = sorted((one.at, other.at))
    moves = {action.at for action in facts.actions if any(command.words[0] == "cd" for command in action.commands)}
    return last not in moves and any(first < at < last for at in moves)


def _on_old_code(facts: Facts) -> list[Run]:
    """This turn's baselines, and the runs before its first edit that no other change followed."""
    before = [run for run in facts.runs("tests") if run.at < facts.work_start]
    changed = [change.at for change in facts.code_changes if change.at < facts.work_start]
    changed += [
        action.at
        for action in facts.actions
        if any(not _INCOMING.isdisjoint(git_words(command)[:1]) for command in action.commands)
    ]
    baselines = [run for run in facts.baselines("tests") if not run.call.turn]
    return [run for run in before if run.at >= max(changed, default=START)] + baselines


def before_the_edits(failed: Run, facts: Facts, tests: list[str]) -> Before:
    """`tests` are those of the run's failing tests that are asked about; none for any of them."""
    old_runs = _on_old_code(facts)
    for old in reversed(old_runs):
        is_named = bool(old.failing and tests) and len(old.failing) >= old.tally("failed")
        if old.outcome == "failed" and (not is_named or set(tests) <= set(old.failing)):
            return Before("failed", old)
    for old in reversed(old_runs):
        if old.outcome in ("passed", "failed") and _took_in(old, failed) and not _has_moved(old, failed, facts):
            return Before("passed", old)
    was_tried = any(run.outcome == "failed" for run in facts.runs("tests") if run.at < facts.work_start)
    return Before("failed") if was_tried or facts.work_start == START else Before("untried")
