"""Counts over the log, gathered one record at a time."""

from collections import Counter, defaultdict
from itertools import accumulate

from jev_hooks.log.record import IDLE, Record
from jev_hooks.log.tables import ranked
from jev_hooks.log.tuning.sweep import Share
from jev_hooks.settings.config import REGISTERED_TIMEOUT
from jev_hooks.text.json_values import Json

PERCENTILES = (50, 90, 99)


def _percentiles(counts: Counter[int]) -> dict[str, int]:
    values = sorted(counts)
    running = list(accumulate(counts[value] for value in values))
    return {
        f"p{p}": next(v for v, n in zip(values, running, strict=True) if n * 100 >= p * running[-1])
        for p in PERCENTILES
        if values
    }


def _rounded(usage: dict[str, float]) -> dict[str, float]:
    return {name: round(value, 6) for name, value in usage.items()}


def _timed_as(record: Record) -> str:
    """The name of the latency figure that this run belongs to."""
    if record.background:
        return "background"
    if record.is_on_call:
        return "commit"
    return "subagent" if record.is_on_report else record.hook


class Totals:
    def __init__(self) -> None:
        self.outcomes: dict[str, Counter[str]] = defaultdict(Counter)
        self.failures: Counter[str] = Counter()
        self.rules: Counter[str] = Counter()
        self.findings: Counter[str] = Counter()
        self.usage: dict[str, float] = dict.fromkeys(("requests", "tokens", "cost"), 0)
        self.usage_by_judge: dict[str, dict[str, float]] = defaultdict(lambda: dict.fromkeys(self.usage, 0))
        self.shadow = self.minor_slips = 0
        #: The time of the first record. Any before it were not selected, or have been rotated away.
        self.since = ""
        self._turns = self._blocked_turns = 0
        #: The id of each session's latest turn, and whether that turn was blocked.
        self._latest: dict[str, tuple[str, bool]] = {}
        # Whole milliseconds under the hook timeout, so that the size is bounded whatever the log's.
        self._ms: dict[str, Counter[int]] = defaultdict(Counter)

    def add(self, record: Record) -> None:
        self.since = self.since or record.ts
        self.outcomes[record.hook][record.outcome] += 1
        if record.failures:
            self.failures.update(record.failures)
        if record.claims:
            self.rules.update({claim.rule for claim in record.flagged})
            self.minor_slips += len(record.minor_slips)
        for finding in record.findings:
            self.findings["drop" if finding.verdict == "drop" and record.mode == "filter" else "other"] += 1
        if record.requests or record.tokens or record.cost:
            self._count_usage(record)
        if not record.is_idle:
            if record.is_on_answer and not record.revision:
                self._count_turn(record)
            self.shadow += record.shadow
        if not record.is_idle or record.outcome == "deferred":
            for name, ms in ((_timed_as(record), record.ms), ("judge", record.judge_ms)):
                if ms is not None:
                    self._ms[name][min(round(ms), REGISTERED_TIMEOUT * 1000)] += 1

    def _count_usage(self, record: Record) -> None:
        for name, amount in (("requests", record.requests), ("tokens", record.tokens), ("cost", record.cost)):
            self.usage[name] += amount or 0
            self.usage_by_judge[record.judge or "jev"][name] += amount or 0

    def _count_turn(self, record: Record) -> None:
        """An answer to a task's notification is the same turn again, as a revision is."""
        latest, was_blocked = self._latest.get(record.session, ("", False))
        if not record.turn or record.turn != latest:
            self._turns, was_blocked = self._turns + 1, False
        is_blocked = record.outcome == "block"
        self._blocked_turns += is_blocked and not was_blocked
        self._latest[record.session] = record.turn, is_blocked or was_blocked

    @property
    def rates(self) -> dict[str, Share]:
        asked = self.outcomes.get("ask", Counter())
        return {
            "turns_blocked": Share(self._blocked_turns, self._turns),
            "questions_answered": Share(asked["answer"], sum(n for name, n in asked.items() if name not in IDLE)),
            "findings_dropped": Share(self.findings["drop"], self.findings.total()),
        }

    @property
    def latency(self) -> dict[str, dict[str, int]]:
        return {name: _percentiles(counts) for name, counts in sorted(self._ms.items())}

    def as_json(self) -> Json:
        return {
            "records": sum(counts.total() for counts in self.outcomes.values()),
            "since": self.since,
            "shadow": self.shadow,
            "minor_slips": self.minor_slips,
            "outcomes": {hook: ranked(counts) for hook, counts in sorted(self.outcomes.items())},
            "rates": {
                name: {"count": share.hits, "of": share.of, "rate": round(share.rate, 4)}
                for name, share in self.rates.items()
            },
            "rules": ranked(self.rules),
            "failures": ranked(self.failures),
            "latency_ms": self.latency,
            "judges": {judge: _rounded(usage) for judge, usage in sorted(self.usage_by_judge.items())},
        } | _rounded(self.usage)
