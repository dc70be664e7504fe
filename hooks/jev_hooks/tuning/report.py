"""The log as one HTML page that loads nothing."""

import secrets
from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from html import escape
from pathlib import Path
from string import Template

from jev_hooks.text.display import printable
from jev_hooks.text.json_values import Json
from jev_hooks.tuning import charts, explain
from jev_hooks.tuning.records import IDLE, by_a_reader, field, local_time, summary
from jev_hooks.tuning.replay import scores
from jev_hooks.tuning.sweep import Tuning
from jev_hooks.tuning.totals import Totals

#: The newest decisions that are listed, of those in which a hook acted and of the rest.
LISTED = 500
BINS = 20
DAYS = (14, 180)


def _text(text: str) -> str:
    return escape(printable(text))


def _kind(record: Json) -> str:
    if field(record, "outcome") in ("block", "unverified", "answer", "filter"):
        return "acted"
    return "failed" if record.get("failures") else "left"


class Page:
    def __init__(self, records: Iterable[Json]) -> None:
        self.totals = Totals()
        self._days: dict[date, Counter[str]] = defaultdict(Counter)
        self._bins: dict[str, Counter[int]] = defaultdict(Counter)
        self._limits: dict[str, float] = {}
        self._listed: dict[bool, deque[Json]] = defaultdict(lambda: deque(maxlen=LISTED))
        for record in records:
            self.totals.add(record)
            if field(record, "outcome") not in IDLE:
                self._add(record)

    def _add(self, record: Json) -> None:
        self._listed[_kind(record) == "left"].append(record)
        with suppress(ValueError):
            self._days[date.fromisoformat(local_time(record)[:10])][_kind(record)] += 1
        if by_a_reader(record):  # Its numbers only stand for words.
            return
        for name, value, limit in scores(record):
            title = f"{field(record, 'hook')}: {name} ({field(record, 'model')})"
            self._bins[title][min(BINS - 1, int(value * BINS))] += 1
            self._limits[title] = limit

    def _tiles(self) -> str:
        usage = self.totals.usage
        tiles = [
            (
                f"{share.rate:.1%}" if share.of else "–",
                name.replace("_", " ") + f" ({share.hits} of {share.of})" * bool(share.of),
            )
            for name, share in self.totals.rates.items()
        ]
        tiles.append(
            (f"${usage['cost']:.4f}", f"{usage['tokens']:,.0f} tokens, {self.totals.failures.total()} failures")
        )
        return "".join(f"<div><b>{_text(figure)}</b>{_text(label)}</div>" for figure, label in tiles)

    def _timeline(self) -> str:
        if not self._days:
            return "<p>No decisions yet.</p>"
        last = max(self._days)
        length = min(DAYS[1], max(DAYS[0], (last - min(self._days)).days + 1), last.toordinal())
        days = [last - timedelta(back) for back in reversed(range(length))]
        columns = [(str(day), {kind: self._days[day][kind] for kind in ("acted", "failed", "left")}) for day in days]
        return charts.bars("Decisions a day", columns, (str(days[0]), str(last)), 920)

    def _scores(self) -> str:
        drawn = [
            charts.bars(
                printable(title),
                [(f"from {n / BINS:.2f}", {"scores": bins[n]}) for n in range(BINS)],
                ("0", "1"),
                260,
                self._limits[title],
            )
            for title, bins in sorted(self._bins.items())
        ]
        return "".join(drawn) or "<p>No scores: only Jev gives them, and it has not been asked.</p>"

    def html(self, tunings: list[Tuning], mute_advice: list[str]) -> str:
        listed = sorted(
            (record for some in self._listed.values() for record in some), key=lambda r: field(r, "ts"), reverse=True
        )
        span = f"{min(self._days)} to {max(self._days)}" if self._days else "The log is empty."
        tuning = (
            "".join(map(_tuning, tunings))
            or "<p>No judged decision has a label yet. <code>jev-hooks label</code> adds them.</p>"
        )
        return Template(Path(__file__).with_suffix(".html").read_text("utf-8")).substitute(
            nonce=secrets.token_hex(12),
            span=span,
            tiles=self._tiles(),
            timeline=self._timeline(),
            scores=self._scores(),
            tuning=tuning + "".join(f"<p>{_text(line)}</p>" for line in mute_advice),
            listed=len(listed),
            limit=f"It holds the newest {LISTED} in which a hook acted or failed, and the newest {LISTED} others.",
            decisions="\n".join(map(_decision, listed)),
        )


def _tuning(tuning: Tuning) -> str:
    _, rightly, wrongly = tuning.feature.words
    curves = "".join(charts.curve(name, trials, tuning.current.values[name]) for name, trials in tuning.curves.items())
    key = f'<span class="key right">{rightly}</span> <span class="key wrong">{wrongly}</span>'
    return (
        f"<h3>{tuning.feature.hook}, {_text(tuning.model)}</h3><p>{_text(tuning.advice)}</p>"
        f'<p class="note">{key}, with 95% intervals. Hollow points are upper bounds.</p>'
        f'<div class="charts">{curves}</div>'
    )


def _decision(record: Json) -> str:
    outcome = _text(f"{field(record, 'hook')}: {field(record, 'outcome')}")
    title = f'<span class="when">{local_time(record)}</span> <b class="{_kind(record)}">{outcome}</b>'
    body = _text("\n".join(explain.lines(record)))
    return f"<details><summary>{title} {_text(summary(record))}</summary><pre>{body}</pre></details>"
