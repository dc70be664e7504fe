"""Dismissing a finding of a logged review, and taking that back. Each also labels the decision."""

import time
from contextlib import suppress

from jev_hooks.errors import Refusal
from jev_hooks.log import search
from jev_hooks.log.record import Record
from jev_hooks.privacy.outbound import redactor
from jev_hooks.review import dismissals
from jev_hooks.review.dismissals import Dismissal
from jev_hooks.settings.config import Config
from jev_hooks.settings.layers import Layers
from jev_hooks.state import journal
from jev_hooks.text.display import one_line, plural
from jev_hooks.text.json_values import as_number, as_text
from jev_hooks.workspace.worktrees import main_checkout


def _number_in(record: Record, item: int | None) -> int:
    """The number, if the review has such a finding. Raises Refusal, with a list of them, if not."""
    findings = record.findings
    if not findings:
        raise Refusal(f"{record.id} rated no review findings. `jev-hooks log --hook review` lists the reviews.")
    if item is None or item > len(findings):
        listed = (
            f"{number}. {one.file}:{one.line} {one_line(one.summary, 80)}" for number, one in enumerate(findings, 1)
        )
        opening = f"{record.id} has {plural(len(findings), 'finding')}. Give the number of the one to dismiss:"
        raise Refusal("\n".join([opening, *listed]))
    return item


def _label(config: Config, record: Record, item: int, is_wanted: bool) -> None:
    """A label takes the place of the decision's earlier one, so it repeats the items that that one called wrong."""
    wrong = {number for label in search.labels_of(config, record)[-1:] for number in label.items}
    was_dropped = record.findings[_number_in(record, item) - 1].verdict == "drop"
    wrong = wrong | {item} if was_dropped == is_wanted else wrong - {item}
    search.add_label(config, record, "wrong" if wrong else "right", sorted(wrong))


def add(prefix: str, item: int | None, reason: str, settings: Layers) -> list[Dismissal]:
    config = settings.config
    record = search.find(config, prefix)
    item = _number_in(record, item)
    finding = record.findings[item - 1]
    code = finding.cited_code
    if not code.get("code"):
        cause = finding.why if code else "an earlier jev-hooks logged it"
        raise Refusal(
            f"The code of finding {item} is not on record ({cause}), so it could not be known again. "
            f"`jev-hooks label {record.id} wrong --item {item}` only labels it."
        )
    dismissal = Dismissal(
        decision=record.id,
        item=item,
        project=main_checkout(record.project or str(settings.project)),
        file=as_text(code.get("file")),
        line=finding.line or 0,
        summary=finding.summary,
        failure_scenario=finding.failure_scenario,
        code=as_text(code["code"]),
        offset=int(as_number(code.get("offset")) or 0),
        reason=redactor(config)(reason),
        ts=journal.timestamp(time.time()),
    )
    dismissals.change(config, [dismissal], [])
    _label(config, record, item, is_wanted=False)
    return [dismissal]


def undo(prefix: str, item: int | None, config: Config) -> list[Dismissal]:
    stored = dismissals.load(config)
    removed = [one for one in stored if one.decision.startswith(prefix) and item in (None, one.item)]
    if len({one.decision for one in removed}) != 1:
        count = "More than one review's dismissals fit" if removed else "No dismissal fits"
        raise Refusal(f"{count} that id and number. `jev-hooks dismiss --all` lists them.")
    # The same finding may have been dismissed from a later review too.
    removed += [one for one in stored if one not in removed and any(map(one.is_of_the_same_finding, removed))]
    dismissals.change(config, [], removed)
    for one in removed:
        with suppress(Refusal):  # The user has deleted the logs.
            _label(config, search.find(config, one.decision), one.item, is_wanted=True)
    return removed
