"""What a turn really did, in a few lines. It does not read the answer, so it holds in any language."""

from collections.abc import Iterator
from typing import NamedTuple

from jev_hooks.claims.facts import Facts, test_code
from jev_hooks.claims.facts.evidence import shown_line
from jev_hooks.claims.facts.runs import Run
from jev_hooks.claims.facts.steps import SIGNS
from jev_hooks.claims.facts.trials import is_trial, skips_hooks
from jev_hooks.claims.facts.unfinished import placeholders
from jev_hooks.claims.matching import runs_meant, standing_failure
from jev_hooks.claims.runners.entry import KINDS, NOUNS
from jev_hooks.text.display import plural

MOST_NAMED = 6
#: Outside the project, these hold the client's plans and memory, and throwaway files.
_SCRATCH = ("/.claude/", "/tmp/")
_OUTCOMES = {"empty": "checked nothing", "unread": "result not read", "unclear": "ran, result not shown"}
_STEP_OUTCOMES = {True: "went through", False: "failed", None: "tried, result not shown"}


class Entry(NamedTuple):
    """Its texts are raw: they are redacted and cut on their way out."""

    gist: str
    detail: str = ""

    @property
    def line(self) -> str:
        return f"{self.gist}: {self.detail}" if self.detail else self.gist


def _some(names: list[str], joint: str = ", ") -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return joint.join(names[:MOST_NAMED]) + more


def _files(facts: Facts) -> Iterator[Entry]:
    last = {facts.short(change.path): change.how for change in facts.own_changes}
    last = {path: how for path, how in last.items() if not any(folder in path for folder in _SCRATCH)}
    if names := [f"{path} (deleted)" if how == "delete" else path for path, how in last.items()]:
        yield Entry(f"{plural(len(names), 'file')} changed", _some(names))


def _check(run: Run, facts: Facts) -> Entry:
    gist = f"{'tests' if run.kind == 'tests' else NOUNS[run.kind]} {_OUTCOMES.get(run.outcome, run.outcome)}"
    if run.scope.is_limited or run.scope.exclusions:
        gist += " (in part)"
    detail = f"{shown_line(run.call, run.line).strip()} from `{run.call.command}`".removeprefix(" from ")
    if edits := facts.edits_unchecked_by(run):
        return Entry(f"{gist}, stale", f"{facts.short(edits[-1].path)} was changed since: {detail}")
    return Entry(f"{gist}, fresh", detail)


def _checks(facts: Facts) -> Iterator[Entry]:
    """This turn's, and an earlier turn's if this one changed code."""
    edits = facts.edits_after(facts.turn_start)
    has_tried = any(action.checks or is_trial(action) for action in facts.actions if not action.call.turn)
    for kind in KINDS if edits or has_tried else ():
        runs = [run for run in runs_meant(kind, facts) if run.direct]
        if runs and (edits or not runs[-1].call.turn):
            failure = standing_failure(runs)
            shown = [runs[-1]] if failure in (None, runs[-1]) else [failure, runs[-1]]
            yield from (_check(run, facts) for run in shown if run)
    if edits and not any(action.at >= edits[-1].at and is_trial(action) for action in facts.actions):
        yield Entry("nothing run after the last edit")


def _tests_set_aside(facts: Facts) -> Iterator[Entry]:
    plain = [shortcut for shortcut in facts.shortcuts if shortcut.is_plain and shortcut.how != "fewer"]
    yield from (Entry(f"a failing test {shortcut.how}", shortcut.fact) for shortcut in plain[:1])
    edits = [change for change in facts.own_changes if test_code.is_of_tests(change)]
    if edits and not plain and test_code.adds_skips(edits):
        yield Entry("a test marked to be skipped")
    if edits and not plain and (removed := test_code.tests_removed(edits)):
        yield Entry(f"{plural(len(removed), 'test')} removed", _some(removed))


def _steps(facts: Facts) -> Iterator[Entry]:
    actions = {action.at: action for action in facts.actions if not action.call.turn}
    for name, signs in SIGNS.items():
        for step in [step for step in facts.steps(name) if step.at in actions][-1:]:
            aside = ", hooks set aside" if skips_hooks(actions[step.at], name) else ""
            yield Entry(f"{signs.noun} {_STEP_OUTCOMES[step.done]}{aside}", shown_line(step.call, step.line).strip())


def _open(facts: Facts) -> Iterator[Entry]:
    if titles := [f"{item.title} (dropped)" if item.dropped else item.title for item in facts.open_items]:
        yield Entry(f"{plural(len(titles), 'item')} not ticked", _some(titles, "; "))
    if left := placeholders(facts.own_code_changes):
        files = list(dict.fromkeys(facts.short(one.change.path) for one in left))
        yield Entry(f"{plural(len(left), 'placeholder')} written", _some(files))


def entries(facts: Facts) -> list[Entry]:
    return [entry for part in (_files, _checks, _tests_set_aside, _steps, _open) for entry in part(facts)]


def of(facts: Facts) -> tuple[list[str], str]:
    """Its lines, and its gist in one line if the turn changed code."""
    found = entries(facts)
    return [entry.line for entry in found], "; ".join(entry.gist for entry in found) if facts.own_code_changes else ""
