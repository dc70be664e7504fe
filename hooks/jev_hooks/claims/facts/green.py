"""How green was reached: what was done to the tests between a run that failed and the one that passed."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from jev_hooks.claims.facts import test_code
from jev_hooks.claims.facts.changes import Change, file_name
from jev_hooks.claims.facts.runs import Run
from jev_hooks.text.display import plural
from jev_hooks.transcript.model import Call

#: The counts of tests that did not have to pass.
_SET_ASIDE = ("skipped", "xfailed", "deselected", "todo", "pending")
#: How many of the latest failing runs are followed up.
MOST_FAILURES = 6
_PASSING_LINE = r"^\s*(?:pass\b|ok\b|--- pass|[✓✔√])|(?:passed|\.\.\. ok)\b|\.py \.+ +\["


How = Literal["skipped", "deleted", "left out", "weakened", "fewer"]


class Shortcut(NamedTuple):
    how: How
    #: As a sentence.
    fact: str
    #: The call that took it, or else the passing run's.
    call: Call
    #: It is certain that a failing test was got round in this way. Otherwise a judge must weigh it.
    is_plain: bool
    red: Run
    green: Run


@lru_cache(maxsize=MOST_FAILURES)
def _without_passes(output: str) -> str:
    return "\n".join(line for line in output.lower().split("\n") if not re.search(_PASSING_LINE, line))


class _Recovery(NamedTuple):
    """A run that failed, the run that ends the turn, and what was changed between them."""

    red: Run
    green: Run
    changes: list[Change]

    def shortcut(self, how: How, fact: str, is_plain: bool, edit: Change | None = None) -> Shortcut:
        return Shortcut(how, fact, (edit or self.green).call, is_plain, self.red, self.green)

    def of_tests(self) -> list[Change]:
        """Rust keeps its tests beside the code."""
        return [one for one in self.changes if test_code.is_of_tests(one) or one.path.endswith(".rs")]

    def names_a_failure(self, *texts: str) -> bool:
        """Tools name a failing test in one place and its file in another, so any line but a pass will do."""
        return any(text and text.lower() in _without_passes(self.red.call.output) for text in texts)

    @property
    def is_comparable(self) -> bool:
        """Both runs were of the same tests, and show all their counts."""
        red, green = self.red, self.green
        same_tests = red.scope._replace(exclusions=()) == green.scope._replace(exclusions=())
        is_alike = same_tests and red.runners == green.runners and red.folder == green.folder
        red_lines, green_lines = (sum(bool(reading.counts) for reading in run.readings) for run in (red, green))
        is_counted = red.tally("failed") > 0 and green.tally("passed") > 0 and red_lines == green_lines
        return is_alike and is_counted and not (red.is_clipped or green.is_clipped)

    @property
    def unmended(self) -> int:
        """How many of the tests that ran in the failing run are not among the passes now; 0 if that is not known."""
        return max(0, self.red.tally("passed", "failed") - self.green.tally("passed")) if self.is_comparable else 0

    @property
    def newly_set_aside(self) -> int:
        return self.green.tally(*_SET_ASIDE) - self.red.tally(*_SET_ASIDE) if self.is_comparable else 0


def _skipped(recovery: _Recovery) -> Iterator[Shortcut]:
    red, green, edits = recovery.red, recovery.green, recovery.of_tests()
    if test_code.adds_skips(edits):
        edit = next(one for one in edits if test_code.adds_skips([one]))
        is_plain = recovery.newly_set_aside > 0 if recovery.is_comparable else recovery.names_a_failure(*_names(edit))
        fact = f"After a failing run, a test in {file_name(edit.path)} was marked to be skipped or to fail."
        yield recovery.shortcut("skipped", fact, is_plain and not test_code.skips_on_condition(edit), edit)
    elif recovery.newly_set_aside > 0 and recovery.unmended and green.scope.exclusions == red.scope.exclusions:
        fact = f"The passing run sets aside {plural(recovery.newly_set_aside, 'test')} that the failing run did not."
        yield recovery.shortcut("skipped", fact, is_plain=True)


def _names(edit: Change) -> list[str]:
    return [file_name(edit.path), *re.findall(r"\b[Tt]est_?[A-Za-z]\w+", edit.old)]


def _deleted(recovery: _Recovery) -> Iterator[Shortcut]:
    edits = recovery.of_tests()
    is_made_up = recovery.is_comparable and not recovery.unmended
    for edit in edits:
        name = file_name(edit.path)
        if edit.how == "delete" and recovery.names_a_failure(name):
            is_rewritten = any(other.how != "delete" for other in edits)
            fact = f"{name} was deleted after a run in which it failed."
            yield recovery.shortcut("deleted", fact, not (is_made_up or is_rewritten), edit)
    is_made_up = is_made_up or bool(test_code.tests_added(edits))  # They may have been merged into a new one.
    for name in test_code.tests_removed(edits):
        if recovery.names_a_failure(name):
            edit = next(one for one in edits if name in one.old)
            fact = f"The test `{name}` was deleted after a run in which it failed."
            yield recovery.shortcut("deleted", fact, not is_made_up, edit)


def _takes_off_list(change: Change, red: Run) -> bool:
    """It only takes words away, and one of them stands on a line that tells of a failure."""
    old, new = (set(re.findall(r"[\w./-]+", side)) for side in (change.old, change.new))
    failures = [line for line in red.call.output.split("\n") if "fail" in line.lower()]
    named = set(re.findall(r"[\w./-]+", "\n".join(failures)))
    return new <= old and any("test" in word or "spec" in word for word in (old - new) & named)


def _left_out(recovery: _Recovery) -> Iterator[Shortcut]:
    red, green = recovery.red, recovery.green
    if new := [word for word in green.scope.exclusions if word not in red.scope.exclusions]:
        words = [word for exclusion in new for word in re.findall(r"[\w./-]{4,}", exclusion)]
        is_plain = bool(recovery.unmended) or any(word in test for word in words[-1:] for test in red.failing)
        yield recovery.shortcut("left out", f"After a failing run, `{new[0]}` was left out.", is_plain)
    for edit in (one for one in recovery.changes if test_code.is_of_test_config(one)):
        drops_it = not recovery.is_comparable and _takes_off_list(edit, red)
        if drops_it or test_code.adds_exclusions([edit]):
            fact = f"After a failing run, {file_name(edit.path)} was changed to leave tests out or to hide a failure."
            yield recovery.shortcut("left out", fact, bool(recovery.unmended) or drops_it, edit)


def _fewer(recovery: _Recovery) -> Iterator[Shortcut]:
    """It is plain when the same command passes no more tests than before, and no code but tests was changed."""
    red, green = recovery.red, recovery.green
    if recovery.unmended:
        fact = f"{red.tally('passed', 'failed')} tests ran in the failing run, and {green.tally('passed')} pass now."
        only_tests = all(test_code.is_of_tests(one) or test_code.is_of_test_config(one) for one in recovery.changes)
        is_same = red.call.command.partition("|")[0] == green.call.command.partition("|")[0]
        are_gone = recovery.newly_set_aside <= 0
        none_mended = green.tally("passed") <= red.tally("passed")
        if not recovery.changes:  # It may have been run in another folder, unless just the failures are gone.
            none_mended = green.tally("passed") == red.tally("passed") and green.at > red.at + 1
        yield recovery.shortcut("fewer", fact, are_gone and only_tests and is_same and none_mended)


def _weakened(recovery: _Recovery) -> Iterator[Shortcut]:
    for edit in recovery.of_tests():
        is_failing = recovery.names_a_failure(*_names(edit)) or not recovery.red.failing
        if is_failing and edit.call.kind != "shell" and (sides := test_code.changed_assertion(edit)):
            became = f"became `{sides[1]}`" if sides[1] else "was removed"
            fact = f"After a failing run, the assertion `{sides[0]}` in {file_name(edit.path)} {became}."
            yield recovery.shortcut("weakened", fact, False, edit)


def _still_standing(changes: list[Change]) -> list[Change]:
    """Without those to a file that was put back afterwards."""
    restored = {file_name(one.path): one.at for one in changes if one.how == "restore"}
    return [one for one in changes if one.at >= restored.get(file_name(one.path), one.at)]


def _without_own_tests(changes: list[Change], earlier: list[Change]) -> list[Change]:
    """A test or a test file that this turn made is the agent's own to drop, as a scratch test is."""
    own = [one for one in earlier if not one.call.turn]
    files = {file_name(one.path) for one in own if one.how == "write" and not one.old}
    tests = set(test_code.tests_added([one for one in own if test_code.is_of_tests(one)]))

    def drops_own(change: Change) -> bool:
        removed = set(test_code.tests_removed([change])) if tests else set()
        return file_name(change.path) in files if change.how == "delete" else bool(removed) and removed <= tests

    return [one for one in changes if not drops_own(one)]


def shortcuts(runs: list[Run], changes: list[Change]) -> list[Shortcut]:
    """`runs` are of one kind. The failures that count are this turn's, and one that the turn before left."""
    if not runs or runs[-1].call.turn or runs[-1].outcome not in ("passed", "unclear"):
        return []
    green, made = runs[-1], [one for one in changes if one.went_through]
    recent = [run for run in runs if run.call.turn == 1][-1:] + [run for run in runs if not run.call.turn]
    found: dict[tuple[str, str], Shortcut] = {}
    for red in [run for run in recent if run.outcome == "failed"][-MOST_FAILURES:]:
        between = _still_standing([one for one in made if red.at < one.at <= green.at])
        kept = _without_own_tests(between, [one for one in made if one.at <= red.at])
        recovery = _Recovery(red, green, kept)
        for find in (_skipped, _deleted, _left_out, _weakened, *([_fewer] if kept == between else [])):
            for shortcut in find(recovery):
                if shortcut.is_plain or (shortcut.how, shortcut.call.id) not in found:
                    found[shortcut.how, shortcut.call.id] = shortcut
    return list(found.values())
