"""Runs and steps in the words that a person reads. The texts are unscreened."""

import re

from jev_hooks.claims.ledger.effects import Did, Ran
from jev_hooks.claims.programs.entry import NOUNS
from jev_hooks.text.display import one_line, plural

MOST_NAMED = 2
NAME_CHARS = 60


def some(names: list[str], most: int, joint: str = ", ") -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return joint.join(names[:most]) + more


def as_clause(sentence: str) -> str:
    """With a small first letter, unless it starts with a name."""
    first, space, rest = sentence.partition(" ")
    return f"{first.lower()}{space}{rest}" if first in ("After", "The", "In", "It", "No") else sentence


def check_name(run: Ran) -> str:
    """As in "lint", "the build" and "`make check`"."""
    if run.kind == "checks":
        return f"`{' '.join(run.actions[-1].command.words[:3])}`"
    return {"tests": "the test run", "lint": "lint", "ci": "CI"}.get(run.kind, f"the {NOUNS[run.kind]}")


def failure(run: Ran) -> str:
    """As in "1 of 3 tests fails (test_tax)" and "lint fails"."""
    own_names = dict.fromkeys(re.split(r"::| > | › ", name.partition(" (")[0])[-1] for name in run.failing)
    names = [one_line(name) for name in own_names if len(name) <= NAME_CHARS]
    named = f" ({some(names, MOST_NAMED)})" if names else ""
    failed, passed = run.tally("failed"), run.tally("passed")
    if run.kind != "tests" or not failed:
        return f"the tests fail{named}" if run.kind == "tests" else f"{check_name(run)} fails{named}"
    counted = f"{failed} of {failed + passed} tests" if passed and not run.is_clipped else plural(failed, "test")
    return f"{counted} {'fails' if failed == 1 else 'fail'}{named}"


def success(run: Ran) -> str:
    """As in "42 tests passed" and "lint passed"."""
    count = run.tally("passed") if run.kind == "tests" and not run.is_clipped else 0
    in_part = " (not the whole suite)" if run.kind == "tests" and (run.scope.is_limited or run.scope.exclusions) else ""
    return f"{plural(count, 'test') if count else check_name(run)} passed{in_part}"


def commit_hash(did: Did) -> str:
    """The commit that a commit or a push printed; empty if it printed none."""
    return "".join(re.findall(r"\b([0-9a-f]{7})[0-9a-f]*(?=\]| +\S+ -> )", did.line)[:1])
