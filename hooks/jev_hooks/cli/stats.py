"""Blocks by rule and by project, with what the agent did next and your labels.

Then block, answer and drop rates, failures by cause, latency, tokens and cost, and how often a judge's sure picks
matched your answers to questions.
"""

import argparse
import shutil
import sys
from collections import Counter

from jev_hooks.cli import selecting
from jev_hooks.cli.output import LEAST_WRAPPED, add_json_flag, say, say_json, table
from jev_hooks.settings.layers import Layers
from jev_hooks.state import journal
from jev_hooks.tuning.agreement import Agreement
from jev_hooks.tuning.records import labelled_copies, labels_by_id, local_time, ranked
from jev_hooks.tuning.scoreboard import Scoreboard, Table
from jev_hooks.tuning.totals import Totals

COLUMN_GAP = 2


def configure(parser: argparse.ArgumentParser) -> None:
    selecting.add_flags(parser)
    add_json_flag(parser)


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count}" for name, count in ranked(counts).items()) or "none"


def _usage(usage: dict[str, float]) -> str:
    return f"{usage['requests']:,.0f} requests, {usage['tokens']:,.0f} tokens, ${usage['cost']:.4f}"


def _fitted(whole: Table) -> list[Table]:
    """In a terminal, as many tables as it takes to fit, each with the first column again."""
    if not sys.stdout.isatty():
        return [whole]
    names, *columns = zip(whole.header, *whole.rows, strict=True)
    room = shutil.get_terminal_size().columns - min(max(map(len, names)), LEAST_WRAPPED)
    groups: list[list[tuple[str, ...]]] = []
    left = 0
    widths = [max(map(len, column)) + COLUMN_GAP for column in columns]
    for at, (column, width) in enumerate(zip(columns, widths, strict=True)):
        needed = sum(widths[at:]) if column[0] == "right" else width  # The labels stay together.
        if needed > left:
            groups.append([names])
            left = room
        groups[-1].append(column)
        left -= width
    lines = ([list(line) for line in zip(*group, strict=True)] for group in groups)
    return [Table(header, rows) for header, *rows in lines]


def _show_board(board: Scoreboard) -> None:
    for whole in board.tables():
        for header, rows in _fitted(whole):
            table(header, rows)
            say()
    if lines := board.notes():
        say("\n".join([*lines, ""]))


def _show_totals(totals: Totals) -> None:
    rows = [
        (name.replace("_", " "), f"{share.rate:.1%} ({share.hits} of {share.of})")
        for name, share in totals.rates.items()
        if share.of
    ]
    if totals.shadow:
        rows.append(("shadow", f"{totals.shadow} of the decisions changed nothing"))
    if totals.minor_slips:
        rows.append(("minor slips", f"{totals.minor_slips}, which never block"))
    rows += [(f"{hook} runs", _listed(counts)) for hook, counts in sorted(totals.outcomes.items())]
    rows += [("rules", _listed(totals.rules)), ("failures", _listed(totals.failures))]
    rows += [
        (f"{name} latency", ", ".join(f"{p} {ms} ms" for p, ms in times.items()))
        for name, times in totals.latency.items()
    ]
    rows.append(("usage", _usage(totals.usage)))
    rows += [(f"usage of {judge}", _usage(usage)) for judge, usage in sorted(totals.usage_by_judge.items())]
    rows.append(("counted since", local_time({"ts": totals.since})))
    table(("what", "figure"), rows)


def run(args: argparse.Namespace, settings: Layers) -> int:
    config, selection = settings.config, selecting.selection(args)
    totals, agreement = Totals(), Agreement(config, selection)
    board = Scoreboard(labels_by_id(config))
    for record in journal.decisions(config).read():
        selected = selection.holds(record)
        board.add(record, selected)
        if selected:
            totals.add(record)
    board.add_rotated(labelled_copies(config, selection))
    if args.json:
        say_json(board.as_json() | totals.as_json() | agreement.as_json())
    elif not (totals.outcomes or board.rotated or agreement.lines()):
        say(selecting.nothing_found(args, config))
    else:
        _show_board(board)
        if totals.outcomes:
            _show_totals(totals)
        if lines := agreement.lines():
            say("\n".join(["", *lines]))
    return 0
