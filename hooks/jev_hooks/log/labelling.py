"""Giving labels: which decisions wait for one, and which can take one."""

import heapq

from jev_hooks.errors import Refusal
from jev_hooks.log import audited, search
from jev_hooks.log.record import Record
from jev_hooks.log.tuning import replay
from jev_hooks.settings.config import Config


def item_count(record: Record) -> int:
    return len(record.findings or record.questions)


def save(config: Config, record: Record, label: str, items: list[int]) -> None:
    """Label a decision. `items` are the numbers of its findings or questions that were wrong. Raises Refusal."""
    if record.hook not in replay.FEATURES or record.is_idle or record.outcome == "error":
        raise Refusal(f"{record.id} decided nothing, so there is nothing to label.")
    if items and label == "right":
        raise Refusal("--item names what was wrong, so it goes only with `wrong`.")
    if max(items, default=0) > (count := item_count(record)):
        raise Refusal(f"{record.id} has {count} findings or questions, so there is no item {max(items)}.")
    search.add_label(config, record, label, items)


def waiting(config: Config, selection: search.Selection, limit: int, of_audit: bool) -> list[Record]:
    """The decisions without a label that were nearest a threshold; with `of_audit`, of those that `audit` flagged."""
    done = {label.id for label in search.labels(config)}
    records = (one for one in audited.read(config).values() if one.flagged) if of_audit else search.decisions(config)
    # A question that reached the user is labelled by their answer.
    unlabelled = (
        (distance, -number, record)
        for number, record in enumerate(filter(selection.holds, records))
        if record.id not in done
        and (record.hook != "ask" or record.outcome == "answer")
        and (distance := replay.nearness(record)) is not None
    )
    return [record for *_, record in heapq.nsmallest(limit, unlabelled)]
