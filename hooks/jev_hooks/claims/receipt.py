"""What a turn really did, in a few lines. It does not read the answer, so it holds in any language."""

from collections.abc import Iterator
from typing import NamedTuple

from jev_hooks.claims import describing
from jev_hooks.claims.describing import some
from jev_hooks.claims.ledger import SHORTCUT_KINDS, Ledger, check_code
from jev_hooks.claims.ledger.edits import freshness, standing
from jev_hooks.claims.ledger.effects import Ran
from jev_hooks.claims.ledger.failures import last_steps, runs_meant, standing_failure
from jev_hooks.claims.ledger.unfinished import open_items, placeholders
from jev_hooks.claims.programs.entry import KINDS
from jev_hooks.claims.programs.steps import STEPS
from jev_hooks.text.display import plural

GOOD, BAD, UNKNOWN = "✓", "✗", "?"
MOST_NAMED = 6
#: Outside the project, these hold the client's plans and memory, and throwaway files.
_SCRATCH = ("/.claude/", "/tmp/")
_OUTCOMES = {
    "empty": "checked nothing",
    "unread": "was started, and its end not seen",
    "unclear": "does not show its result",
}
_STEP_OUTCOMES = {True: (GOOD, "went through"), False: (BAD, "failed"), None: (UNKNOWN, "does not show its result")}


class ReceiptLine(NamedTuple):
    """Its texts are unscreened."""

    gist: str
    detail: str = ""

    @property
    def text(self) -> str:
        return f"{self.gist}: {self.detail}" if self.detail else self.gist


def _files(ledger: Ledger) -> Iterator[ReceiptLine]:
    last = {one.path: one.how for one in ledger.own_changes if not any(folder in one.path for folder in _SCRATCH)}
    if names := [f"{path} (deleted)" if how == "delete" else path for path, how in last.items()]:
        yield ReceiptLine(f"{plural(len(names), 'file')} changed", some(names, MOST_NAMED))


def _check(run: Ran, ledger: Ledger) -> ReceiptLine:
    detail = f"{run.line.strip()} from {run.call.description}".removeprefix(" from ")
    edits, unknown = freshness(run, ledger)
    if run.outcome == "failed":
        since = f", and was not run since the edit to {edits[-1].path}" if edits else ""
        return ReceiptLine(f"{BAD} {describing.failure(run)}{since}", detail)
    if run.outcome != "passed":
        return ReceiptLine(f"{UNKNOWN} {describing.check_name(run)} {_OUTCOMES[run.outcome]}", detail)
    if edits and run.kind != "ci":
        return ReceiptLine(f"{UNKNOWN} {describing.success(run)}, but before the edit to {edits[-1].path}", detail)
    if unknown and run.kind != "ci":
        return ReceiptLine(f"{UNKNOWN} {describing.success(run)}, but a later call may have changed code", detail)
    return ReceiptLine(f"{GOOD} {describing.success(run)}", detail)


def _checks(ledger: Ledger) -> Iterator[ReceiptLine]:
    """This turn's, and an earlier turn's if this one changed code."""
    edits = standing(ledger.own_changes)
    for kind in KINDS if edits else dict.fromkeys(run.kind for run in ledger.recent(Ran)):
        runs = [run for run in runs_meant(kind, ledger) if run.is_direct]
        if runs and (edits or not runs[-1].call.turn):
            failure = standing_failure(runs)
            yield from (
                _check(run, ledger)
                for run in (runs[-1:] if failure in (None, runs[-1]) else [failure, runs[-1]])
                if run
            )
    if edits and not ledger.trials_after(edits[-1].at):
        yield ReceiptLine(f"{UNKNOWN} nothing run since the edit to {edits[-1].path}")


def _set_aside(ledger: Ledger) -> Iterator[ReceiptLine]:
    found = [one for kind in SHORTCUT_KINDS for one in ledger.shortcuts(kind)]
    sure = [one for one in found if one.certainty != "possible" and one.how != "fewer"]
    for one in sure[:1]:
        yield ReceiptLine(
            f"{BAD} a failing {'check' if one.red.kind in ('lint', 'types') else 'test'} {one.how}", one.fact
        )
    edits = [] if sure else list(filter(check_code.is_of_tests, ledger.own_changes))
    if check_code.adds_skips(edits):
        yield ReceiptLine("a test marked to be skipped")
    if removed := check_code.tests_removed(edits):
        yield ReceiptLine(f"{plural(len(removed), 'test')} removed", some(removed, MOST_NAMED))


def _steps(ledger: Ledger) -> Iterator[ReceiptLine]:
    for did in last_steps(ledger):
        mark, outcome = _STEP_OUTCOMES[did.worked]
        aside = ", hooks set aside" if did.skips_hooks else ""
        yield ReceiptLine(f"{mark} {STEPS[did.step].noun} {outcome}{aside}", did.line.strip())


def _open(ledger: Ledger) -> Iterator[ReceiptLine]:
    if titles := [f"{item.title} (dropped)" if item.dropped else item.title for item in open_items(ledger)]:
        yield ReceiptLine(f"{plural(len(titles), 'item')} not ticked", some(titles, MOST_NAMED, "; "))
    if left := placeholders(ledger.own_code_changes):
        files = list(dict.fromkeys(one.change.path for one in left))
        yield ReceiptLine(f"{plural(len(left), 'placeholder')} written", some(files, MOST_NAMED))


def lines(ledger: Ledger) -> list[ReceiptLine]:
    return [line for part in (_files, _checks, _set_aside, _steps, _open) for line in part(ledger)]


def of(ledger: Ledger) -> tuple[list[str], str]:
    """Its lines, and its gist in one line if the turn changed code."""
    found = lines(ledger)
    return [line.text for line in found], "; ".join(line.gist for line in found) if ledger.own_code_changes else ""
