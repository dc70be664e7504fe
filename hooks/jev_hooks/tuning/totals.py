"""Counts over the log, gathered one record at a time."""

from collections import Counter, defaultdict
from itertools import accumulate

from jev_hooks.settings.config import REGISTERED_TIMEOUT
from jev_hooks.text.json_values import Json, as_list, as_number, as_text, objects
from jev_hooks.tuning.records import IDLE, field, flagged, minor_slips, ranked
from jev_hooks.tuning.sweep import Share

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
        #: The outcomes of first answers. A revision is the same turn again.
        self._turns: Counter[str] = Counter()
        # Whole milliseconds under the hook timeout, so that the size is bounded whatever the log's.
        self._ms: dict[str, Counter[int]] = defaultdict(Counter)

    def add(self, record: Json) -> None:
        hook, outcome = field(record, "hook"), field(record, "outcome")
        self.since = self.since or field(record, "ts")
        self.outcomes[hook][outcome] += 1
        self.failures.update(map(as_text, as_list(record.get("failures"))))
        self.rules.update({field(claim, "rule") for claim in flagged(record)})
        self.minor_slips += len(minor_slips(record))
        for finding in objects(record.get("findings")):
            is_dropped = finding.get("verdict") == "drop" and record.get("mode") == "filter"
            self.findings["drop" if is_dropped else "other"] += 1
        for name in self.usage:
            if amount := as_number(record.get(name)):
                self.usage[name] += amount
                self.usage_by_judge[field(record, "judge") or "jev"][name] += amount
        if outcome not in IDLE:
            self._turns[outcome] += hook == "claims" and record.get("revision") is not True
            self.shadow += record.get("shadow") is True
        if outcome not in IDLE or outcome == "deferred":
            for name, key in (("background" if record.get("background") else hook, "ms"), ("judge", "judge_ms")):
                if (ms := as_number(record.get(key))) is not None:
                    self._ms[name][min(round(ms), REGISTERED_TIMEOUT * 1000)] += 1

    @property
    def rates(self) -> dict[str, Share]:
        asked = self.outcomes.get("ask", Counter())
        return {
            "turns_blocked": Share(self._turns["block"], self._turns.total()),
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
