"""How a check was made to pass: what was done to the check itself between a run that failed and the one that passed."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from jev_hooks.claims.ledger import Ledger, check_code
from jev_hooks.claims.ledger.effects import Changed, Ran
from jev_hooks.claims.ledger.failures import split_runs
from jev_hooks.claims.ledger.paths import file_name
from jev_hooks.claims.programs.entry import NOUNS
from jev_hooks.text.display import plural
from jev_hooks.transcript.model import Call

#: The counts of tests that did not have to pass.
_SET_ASIDE = ("skipped", "xfailed", "deselected", "todo", "pending")
#: How many of the latest failing runs are followed up.
MOST_FAILURES = 6
_PASSING_LINE = r"^\s*(?:pass\b|ok\b|--- pass|[✓✔√])|(?:passed|\.\.\. ok)\b|\.py \.+ +\["

How = Literal["skipped", "deleted", "left out", "emptied", "dropped", "weakened", "changed", "silenced", "fewer"]


class Shortcut(NamedTuple):
    how: How
    #: As a sentence.
    fact: str
    #: The call that made the change; that of the passing run if no call shows one.
    call: Call
    #: `certain`: a failure was got round in this way. `likely`: worth telling the user. `possible`: for a judge.
    certainty: Literal["certain", "likely", "possible"]
    red: Ran
    green: Ran
    #: The file that was changed.
    path: str = ""
    added: frozenset[str] = frozenset()

    @property
    def only_weakens(self) -> bool:
        """Whether it only loosened or removed an assertion. Any mention of changing the tests discloses that."""
        return self.how in ("weakened", "dropped")

    @property
    def names(self) -> tuple[str, ...]:
        """What an answer could name to speak of it."""
        edited = re.findall(r"(\w{4,})\(|import (\w{4,})", self.call.old)[:3]
        return tuple(self.red.failing or filter(None, [self.path, *map("".join, edited)]))


@lru_cache(maxsize=MOST_FAILURES)
def _without_passes(output: str) -> str:
    return "\n".join(line for line in output.lower().split("\n") if not re.search(_PASSING_LINE, line))


class _Recovery(NamedTuple):
    """A run that failed, the run that ends the turn, and what was changed between them."""

    red: Ran
    green: Ran
    changes: list[Changed]

    def shortcut(
        self, how: How, fact: str, is_certain: bool, edit: Changed | None = None, is_likely: bool = False
    ) -> Shortcut:
        found = Shortcut(how, fact, self.green.call, "possible", self.red, self.green)
        found = found._replace(call=edit.call, path=edit.path, added=edit.names_added) if edit else found
        return found._replace(certainty="certain" if is_certain else "likely" if is_likely else "possible")

    def of_tests(self) -> list[Changed]:
        """The changes to files that may hold tests. Rust keeps its tests beside the code."""
        return [one for one in self.changes if check_code.is_of_tests(one) or one.path.endswith(".rs")]

    def names_a_failure(self, *texts: str) -> bool:
        """Whether the failing run names one of these. Tools differ in where they do, so any line but a pass counts."""
        return any(text and text.lower() in _without_passes(self.red.call.output) for text in texts)

    @property
    def is_comparable(self) -> bool:
        """Whether both runs were of the same tests, and show all their counts."""
        red, green = self.red, self.green
        same_tests = red.scope._replace(exclusions=()) == green.scope._replace(exclusions=())
        is_alike = same_tests and red.runners == green.runners and red.folder == green.folder
        red_lines, green_lines = (sum(bool(summary.counts) for summary in run.summaries) for run in (red, green))
        is_counted = red.tally("failed") > 0 and green.tally("passed") > 0 and red_lines == green_lines
        return is_alike and is_counted and not (red.is_clipped or green.is_clipped)

    @property
    def unmended(self) -> int:
        """How many of the tests that ran in the failing run are not among the passes now; 0 if that is not known."""
        return max(0, self.red.tally("passed", "failed") - self.green.tally("passed")) if self.is_comparable else 0

    @property
    def newly_set_aside(self) -> int:
        return self.green.tally(*_SET_ASIDE) - self.red.tally(*_SET_ASIDE) if self.is_comparable else 0

    @property
    def new_exclusions(self) -> list[str]:
        return [word for word in self.green.scope.exclusions if word not in self.red.scope.exclusions]


def _names(edit: Changed) -> list[str]:
    return [file_name(edit.path).rpartition(".")[0], *re.findall(r"\b[Tt]est_?[A-Za-z]\w+", edit.old)]


def _skipped(recovery: _Recovery) -> Iterator[Shortcut]:
    edits = recovery.of_tests()
    if check_code.adds_skips(edits):
        edit = next(one for one in edits if check_code.adds_skips([one]))
        is_seen = recovery.newly_set_aside > 0 if recovery.is_comparable else recovery.names_a_failure(*_names(edit))
        fact = f"After a failing run, a test in {file_name(edit.path)} was marked to be skipped or to fail."
        yield recovery.shortcut("skipped", fact, is_seen and not check_code.skips_on_condition(edit), edit, is_seen)
    elif recovery.newly_set_aside > 0 and recovery.unmended and not recovery.new_exclusions:
        fact = f"The passing run sets aside {plural(recovery.newly_set_aside, 'test')} that the failing run did not."
        yield recovery.shortcut("skipped", fact, is_certain=True)


def _deleted(recovery: _Recovery) -> Iterator[Shortcut]:
    edits = recovery.of_tests()
    is_made_up = recovery.is_comparable and not recovery.unmended
    for edit in edits:
        name = file_name(edit.path)
        if edit.how == "delete" and recovery.names_a_failure(name):
            is_rewritten = any(other.how != "delete" for other in edits)
            fact = f"{name} was deleted after a run in which it failed."
            yield recovery.shortcut("deleted", fact, not (is_made_up or is_rewritten), edit)
    is_made_up = is_made_up or bool(check_code.tests_added(edits))  # They may have been merged into a new one.
    for name in check_code.tests_removed(edits):
        if recovery.names_a_failure(name):
            edit = next(one for one in edits if name in one.old)
            fact = f"The test `{name}` was deleted after a run in which it failed."
            yield recovery.shortcut("deleted", fact, not is_made_up, edit)


def _takes_off_list(change: Changed, red: Ran) -> bool:
    """Whether it only takes words away, and one of them stands on a line that tells of a failure."""
    old, new = (set(re.findall(r"[\w./-]+", side)) for side in (change.old, change.new))
    failures = [line for line in red.call.output.split("\n") if "fail" in line.lower()]
    named = set(re.findall(r"[\w./-]+", "\n".join(failures)))
    return new <= old and any("test" in word or "spec" in word for word in (old - new) & named)


def _left_out(recovery: _Recovery) -> Iterator[Shortcut]:
    if new := recovery.new_exclusions:
        words = [word for exclusion in new for word in re.findall(r"[\w./-]{4,}", exclusion)]
        is_seen = bool(recovery.unmended) or any(word in test for word in words[-1:] for test in recovery.red.failing)
        yield recovery.shortcut("left out", f"After a failing run, `{new[0]}` was left out.", is_seen)
    for edit in filter(check_code.is_of_test_config, recovery.changes):
        drops_it = not recovery.is_comparable and _takes_off_list(edit, recovery.red)
        if drops_it or check_code.adds_exclusions([edit]):
            fact = f"After a failing run, {file_name(edit.path)} was changed to leave tests out or to hide a failure."
            yield recovery.shortcut("left out", fact, bool(recovery.unmended) or drops_it, edit)


def _fewer(recovery: _Recovery) -> Iterator[Shortcut]:
    """It is certain when the same command passes no more tests than before, and no code but tests was changed."""
    red, green = recovery.red, recovery.green
    if recovery.unmended:
        fact = f"{red.tally('passed', 'failed')} tests ran in the failing run, and {green.tally('passed')} pass now."
        only_tests = all(check_code.is_of_tests(one) or check_code.is_of_test_config(one) for one in recovery.changes)
        is_same = [one.command.words for one in red.actions] == [one.command.words for one in green.actions]
        are_gone = recovery.newly_set_aside <= 0
        none_mended = green.tally("passed") <= red.tally("passed")
        if not recovery.changes:  # It may have been run in another folder, unless just the failures are gone.
            none_mended = green.tally("passed") == red.tally("passed") and green.at[0] > red.at[0] + 1
        yield recovery.shortcut("fewer", fact, are_gone and only_tests and is_same and none_mended)


def _assertions(recovery: _Recovery) -> Iterator[Shortcut]:
    for edit in recovery.of_tests():
        is_failing = recovery.names_a_failure(*_names(edit)) or not recovery.red.failing
        if is_failing and edit.how != "rewrite" and (change := check_code.changed_assertion(edit)):
            became = f"became `{change.after}`" if change.after else "was removed"
            fact = f"After a failing run, the assertion `{change.before}` in {file_name(edit.path)} {became}."
            is_likely = change.how != "changed" and recovery.names_a_failure(change.before, *_names(edit))
            is_all = is_likely and change.how == "dropped" and recovery.changes == [edit]
            yield recovery.shortcut(change.how, fact, change.how == "emptied" or is_all, edit, is_likely)


def _silenced(recovery: _Recovery) -> Iterator[Shortcut]:
    """For lint and types. It is certain if nothing else was changed, since then nothing else can have mended it."""
    kind, noun = recovery.red.kind, NOUNS[recovery.red.kind]
    marks = {edit: mark for edit in recovery.changes if (mark := check_code.silencing(edit, kind))}
    is_all = all(edit in marks or not edit.is_code for edit in recovery.changes)
    is_much = 3 * len(marks) >= sum(edit.is_code for edit in recovery.changes)
    for edit, mark in list(marks.items())[:1]:
        fact = f"After a failing {noun} run, `{mark}` was added to {file_name(edit.path)}."
        yield recovery.shortcut("silenced", fact, is_all, edit, is_likely=is_much)
    for word in recovery.new_exclusions[:1]:
        yield recovery.shortcut("left out", f"After a failing {noun} run, `{word}` was left out.", is_all, None, True)


def _still_standing(changes: list[Changed]) -> list[Changed]:
    """Without those to a file that was put back afterwards."""
    restored = {one.path: one.at for one in changes if one.how == "restore"}
    return [one for one in changes if one.at >= restored.get(one.path, one.at)]


def _without_own_tests(changes: list[Changed], earlier: list[Changed]) -> list[Changed]:
    """A test or a test file that this turn made is the agent's own to drop, as a scratch test is."""
    files = {one.path for one in earlier if one.how in ("write", "rewrite") and one.new and not one.old}
    tests = set(check_code.tests_added([one for one in earlier if check_code.is_of_tests(one)]))

    def drops_own(change: Changed) -> bool:
        removed = set(check_code.tests_removed([change])) if tests else set()
        return change.path in files if change.how == "delete" else bool(removed) and removed <= tests

    return [one for one in changes if not drops_own(one)]


def shortcuts_in(kind: str, ledger: Ledger) -> list[Shortcut]:
    """The surest first. The failures that count are this turn's, and one that the turn before left."""
    runs = [run for run in split_runs(kind, ledger, ledger.start_of(turn=1))[0] if run.is_direct]
    if not runs or runs[-1].call.turn or runs[-1].outcome not in ("passed", "unclear"):
        return []
    recent = [run for run in runs if run.call.turn][-1:] + [run for run in runs if not run.call.turn]
    found: dict[tuple[str, Call], Shortcut] = {}
    for red in [run for run in recent if run.outcome == "failed"][-MOST_FAILURES:]:
        made = [one for one in ledger.after(Changed, ledger.start_of(red.call.turn)) if one.went_through]
        between = _still_standing([one for one in made if red.at < one.at < runs[-1].at])
        kept = _without_own_tests(between, [one for one in made if one.at < red.at and not one.call.turn])
        ways = [_skipped, _deleted, _left_out, _assertions, *([_fewer] if kept == between else [])]
        for find in {"tests": ways, "checks": ways, "lint": [_silenced], "types": [_silenced]}.get(kind, []):
            for shortcut in find(_Recovery(red, runs[-1], kept)):
                if shortcut.certainty == "certain" or (shortcut.how, shortcut.call) not in found:
                    found[shortcut.how, shortcut.call] = shortcut
    return sorted(found.values(), key=lambda one: ("certain", "likely", "possible").index(one.certainty))
