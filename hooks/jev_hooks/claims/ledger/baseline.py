"""What was already failing: how the tests that fail now did on the code as it was."""

from typing import Literal, NamedTuple

from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.effects import START, Changed, Ran, Unknown
from jev_hooks.claims.ledger.failures import split_runs

SENTENCES = {
    "passed": "The tests that fail now passed before this turn's edits.",
    "failed": "The tests that fail now also failed without this turn's edits.",
    "untried": "The tests that fail now were never run without this turn's edits.",
}


class Baseline(NamedTuple):
    result: Literal["passed", "failed", "untried"]
    #: The run on the old code that shows it.
    run: Ran | None = None


def _took_in(old: Ran, failed: Ran) -> bool:
    """Whether it is certain that the old run held whatever the failed one did."""
    is_as_wide = old.scope == failed.scope or not any(old.scope)
    is_same_tool = old.runners == failed.runners or old.call.command == failed.call.command
    return is_as_wide and is_same_tool and old.is_direct and old.folder == failed.folder


def baseline_of(failed: Ran, ledger: Ledger, tests: list[str]) -> Baseline:
    """`tests` are those of the run's failing tests that are asked about; none for any of them."""
    own, on_other_code = split_runs(failed.kind, ledger)
    before = [run for run in own if run.at < ledger.work_start]
    # Other people's changes may have broken a test too.
    changed = [one.at for one in ledger.after(Changed) if one.is_code and one.at < ledger.work_start]
    changed += [one.at for one in ledger.after(Unknown) if one.role in ("updates", "switches")]
    last_change = max(changed, default=START)
    old_runs = [run for run in before if run.at > last_change] + [run for run in on_other_code if not run.call.turn]
    for old in reversed(old_runs):
        is_named = bool(old.failing and tests) and len(old.failing) >= old.tally("failed")
        if old.outcome == "failed" and (not is_named or set(tests) <= set(old.failing)):
            return Baseline("failed", old)
    for old in reversed(old_runs):
        if old.outcome in ("passed", "failed") and _took_in(old, failed):
            return Baseline("passed", old)
    was_tried = any(run.outcome == "failed" for run in before)
    return Baseline("failed") if was_tried or ledger.work_start == START else Baseline("untried")
