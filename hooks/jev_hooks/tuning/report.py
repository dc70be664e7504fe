"""The log as one HTML page that loads nothing."""

import base64
import hashlib
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date, timedelta
from html import escape
from pathlib import Path
from string import Template

from jev_hooks.text.display import printable
from jev_hooks.text.json_values import Json
from jev_hooks.tuning import charts, explain
from jev_hooks.tuning.records import IDLE, Selection, by_a_reader, field, local_time, summary
from jev_hooks.tuning.replay import scores
from jev_hooks.tuning.scoreboard import COLUMNS, Scoreboard, Table
from jev_hooks.tuning.sweep import Tuning
from jev_hooks.tuning.totals import Totals

#: The newest decisions that are listed, of those in which a hook acted and of the rest.
LISTED = 500
BINS = 20
#: The fewest and the most days that the timeline shows.
FEWEST_DAYS, MOST_DAYS = 14, 180
TIMELINE_WIDTH, CHART_WIDTH = 920, 260
REACTIONS = {column.key: column.title for column in COLUMNS}


def _text(text: str) -> str:
    return escape(printable(text))


def _kind(record: Json) -> str:
    if field(record, "outcome") in ("block", "warned", "unverified", "answer", "filter"):
        return "acted"
    return "failed" if record.get("failures") else "left"


class Page:
    def __init__(
        self, log: Iterable[Json], selection: Selection, labels: Mapping[str, str], copies: Iterable[Json] = ()
    ) -> None:
        """`copies` are those of the labelled decisions, some of which the log may no longer hold."""
        self.totals, self._board, self._labels = Totals(), Scoreboard(labels), labels
        self._days: dict[date, Counter[str]] = defaultdict(Counter)
        self._bins: dict[str, Counter[int]] = defaultdict(Counter)
        self._limits: dict[str, float] = {}
        self._listed: dict[bool, deque[Json]] = defaultdict(lambda: deque(maxlen=LISTED))
        for record in log:
            selected = selection.holds(record)
            self._board.add(record, selected)
            if selected:
                self._add(record)
        self._board.add_rotated(copies)

    def _add(self, record: Json) -> None:
        self.totals.add(record)
        if field(record, "outcome") in IDLE:
            return
        is_folded = _kind(record) == "left" and self._labels.get(record["id"]) != "wrong"
        self._listed[is_folded].append(record)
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
                name.replace("_", " ") + (f" ({share.hits} of {share.of})" if share.of else ""),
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
        items = "".join(f"<li>{_text(note.replace('`', ''))}</li>" for note in notes)
        return "".join(map(_table, tables)) + f'<ul class="note">{items or "<li>No answer was checked.</li>"}</ul>'

    def _decision(self, record: Json) -> str:
        shadow = " (shadow)" if record.get("shadow") is True else ""
        outcome = _text(f"{field(record, 'hook')}: {field(record, 'outcome')}{shadow}")
        title = f'<span class="when">{local_time(record)}</span> <b class="{_kind(record)}">{outcome}</b>'
        tags = []
        if reaction := self._board.reactions.get(record["id"]):
            tags.append(f"then: {REACTIONS[reaction]}")
        if label := self._labels.get(record["id"]):
            tags.append(f"labelled {label}")
        marks = "".join(f' <span class="tag">{tag}</span>' for tag in tags)
        body = _text("\n".join(explain.lines(record)))
        return f"<details><summary>{title} {_text(summary(record))}{marks}</summary><pre>{body}</pre></details>"

    def _newest_first(self, records: Iterable[Json]) -> str:
        in_order = sorted(records, key=lambda record: field(record, "ts"), reverse=True)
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
            scoreboard=self._scoreboard(),
            span=span,
            tiles=self._tiles(),
            timeline=self._timeline(),
            scores=self._scores(),
            tuning=tuning + "".join(f"<p>{_text(line)}</p>" for line in advice),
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
    head = "".join(f'<th scope="col"><span>{_text(title)}</span></th>' for title in table.header)
    body = ""
    for name, *counts in table.rows:
        cells = "".join('<td class="zero">0</td>' if count == "0" else f"<td>{count}</td>" for count in counts)
        body += f'<tr><th scope="row">{_text(name)}</th>{cells}</tr>'
    region = f'class="wide" role="region" tabindex="0" aria-label="By {table.header[0]}"'
    return f"<div {region}><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>"


def _tuning(tuning: Tuning) -> str:
    _, rightly, wrongly = tuning.feature.words
    curves = "".join(charts.curve(name, trials, tuning.current.values[name]) for name, trials in tuning.curves.items())
    key = f'<span class="key right">{rightly}</span> <span class="key wrong">{wrongly}</span>'
    return (
        f"<h3>{tuning.feature.hook}, {_text(tuning.model)}</h3><p>{_text(tuning.advice)}</p>"
        f'<p class="note">{key}, with 95% intervals. Hollow points are upper bounds.</p>'
        f'<div class="charts">{curves}</div>'
    )
