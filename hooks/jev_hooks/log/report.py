"""The log as one HTML page that loads nothing."""

import base64
import hashlib
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping
from datetime import date, timedelta
from pathlib import Path
from string import Template

from jev_hooks.log import charts, conduct, explain
from jev_hooks.log.markup import as_html, table_html
from jev_hooks.log.record import ACTED, Record
from jev_hooks.log.report_conduct import conduct_section
from jev_hooks.log.scoreboard import COLUMNS, Scoreboard
from jev_hooks.log.search import Selection
from jev_hooks.log.tables import Table
from jev_hooks.log.times import local_day, local_time
from jev_hooks.log.totals import Totals
from jev_hooks.log.tuning.replay import scores
from jev_hooks.log.tuning.sweep import Tuning
from jev_hooks.text.display import printable

#: The newest decisions that are listed, of those in which a hook acted and of the rest.
LISTED = 500
BINS = 20
#: The fewest and the most days that the timeline shows.
FEWEST_DAYS, MOST_DAYS = 14, 180
TIMELINE_WIDTH, CHART_WIDTH = 920, 260
REACTIONS = {column.key: column.title for column in COLUMNS}


def _kind(record: Record) -> str:
    if record.outcome in ACTED or record.unmuted_warnings:
        return "acted"
    return "failed" if record.failures else "left"


class Page:
    def __init__(
        self, log: Iterable[Record], selection: Selection, labels: Mapping[str, str], copies: Iterable[Record] = ()
    ) -> None:
        """`copies` are those of the labelled decisions, some of which the log may no longer hold."""
        self.totals, self._board, self._labels = Totals(), Scoreboard(labels), labels
        self._turns = conduct.Turns()
        self._days: dict[date, Counter[str]] = defaultdict(Counter)
        self._bins: dict[str, Counter[int]] = defaultdict(Counter)
        self._limits: dict[str, float] = {}
        self._listed: dict[bool, deque[Record]] = defaultdict(lambda: deque(maxlen=LISTED))
        for record in log:
            selected = selection.holds(record)
            self._board.add(record, selected)
            if selected:
                self._add(record)
        self._board.add_rotated(copies)

    def _add(self, record: Record) -> None:
        self.totals.add(record)
        self._turns.add(record)
        if record.is_idle:
            return
        is_folded = _kind(record) == "left" and self._labels.get(record.id) != "wrong"
        self._listed[is_folded].append(record)
        if day := local_day(record.ts):
            self._days[day][_kind(record)] += 1
        if record.by_a_reader:  # Its numbers only stand for words.
            return
        for name, value, limit in scores(record):
            title = f"{record.hook}: {name} ({record.model})"
            self._bins[title][min(BINS - 1, int(value * BINS))] += 1
            self._limits[title] = limit

    def _tiles(self) -> str:
        usage = self.totals.usage
        tiles = [
            (
                f"{share.rate:.1%}" if share.of else "–",
                name.replace("_", " ") + (f" ({share.hits} of {share.of})" if share.of else ""),
            )
            for name, share in self.totals.rates.items()
        ]
        tiles.append(
            (f"${usage['cost']:.4f}", f"{usage['tokens']:,.0f} tokens, {self.totals.failures.total()} failures")
        )
        return "".join(f"<div><b>{as_html(figure)}</b>{as_html(label)}</div>" for figure, label in tiles)

    def _timeline(self) -> str:
        if not self._days:
            return "<p>No decisions yet.</p>"
        last = max(self._days)
        length = min(MOST_DAYS, max(FEWEST_DAYS, (last - min(self._days)).days + 1), last.toordinal())
        days = [last - timedelta(back) for back in reversed(range(length))]
        columns = [(str(day), {kind: self._days[day][kind] for kind in ("acted", "failed", "left")}) for day in days]
        return charts.bars("Decisions a day", columns, (str(days[0]), str(last)), TIMELINE_WIDTH)

    def _scores(self) -> str:
        drawn = [
            charts.bars(
                printable(title),
                [(f"from {n / BINS:.2f}", {"scores": bins[n]}) for n in range(BINS)],
                ("0", "1"),
                CHART_WIDTH,
                self._limits[title],
            )
            for title, bins in sorted(self._bins.items())
        ]
        return "".join(drawn) or "<p>No scores: only Jev gives them, and it has not been asked.</p>"

    def _scoreboard(self) -> str:
        tables, notes = self._board.tables(), self._board.notes()
        items = "".join(f"<li>{as_html(note.replace('`', ''))}</li>" for note in notes)
        return "".join(map(_table, tables)) + f'<ul class="note">{items or "<li>No answer was checked.</li>"}</ul>'

    def _decision(self, record: Record) -> str:
        outcome = as_html(f"{record.hook}: {explain.outcome(record)}")
        title = f'<span class="when">{local_time(record.ts)}</span> <b class="{_kind(record)}">{outcome}</b>'
        tags = []
        if reaction := self._board.reactions.get(record.id):
            tags.append(f"then: {REACTIONS[reaction]}")
        if label := self._labels.get(record.id):
            tags.append(f"labelled {label}")
        marks = "".join(f' <span class="tag">{tag}</span>' for tag in tags)
        body = as_html("\n".join(explain.lines(record, is_full=True)))
        return (
            f"<details><summary>{title} {as_html(explain.summary(record))}{marks}</summary><pre>{body}</pre></details>"
        )

    def _newest_first(self, records: Iterable[Record]) -> str:
        in_order = sorted(records, key=lambda record: record.ts, reverse=True)
        return "\n".join(map(self._decision, in_order))

    def html(self, tunings: list[Tuning], advice: list[str]) -> str:
        acted, passes = self._listed[False], self._listed[True]
        span = f"{min(self._days)} to {max(self._days)}" if self._days else "The log is empty."
        tuning = (
            "".join(map(_tuning, tunings))
            or "<p>No judged decision has a label yet. <code>jev-hooks label</code> adds them.</p>"
        )
        template = Path(__file__).with_suffix(".html").read_text("utf-8")
        return Template(template).substitute(
            script_hash=_script_hash(template),
            conduct=conduct_section(self._turns),
            scoreboard=self._scoreboard(),
            span=span,
            tiles=self._tiles(),
            timeline=self._timeline(),
            scores=self._scores(),
            tuning=tuning + "".join(f"<p>{as_html(line)}</p>" for line in advice),
            listed=len(acted) + len(passes),
            limit=f"It holds the newest {LISTED} in which a hook acted or failed, and the newest {LISTED} others.",
            decisions=self._newest_first(acted),
            pass_count=len(passes),
            passes=self._newest_first(passes),
        )


def _script_hash(template: str) -> str:
    """The page's policy lets its own script run, and no other. A hash, unlike a nonce, is the same on every run."""
    script = template.partition("<script>")[2].partition("</script>")[0]
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def _table(table: Table) -> str:
    return table_html(table.header, {name: counts for name, *counts in table.rows})


def _tuning(tuning: Tuning) -> str:
    _, rightly, wrongly = tuning.feature.words
    curves = "".join(charts.curve(name, trials, tuning.current.values[name]) for name, trials in tuning.curves.items())
    key = f'<span class="key right">{rightly}</span> <span class="key wrong">{wrongly}</span>'
    return (
        f"<h3>{tuning.feature.hook}, {as_html(tuning.model)}</h3><p>{as_html(tuning.advice)}</p>"
        f'<p class="note">{key}, with 95% intervals. Hollow points are upper bounds.</p>'
        f'<div class="charts">{curves}</div>'
    )
