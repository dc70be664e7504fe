"""What the agent did, by project and by week, and how often its answer left that out. Then the blocks by rule and by
project, with what the agent did next and your labels.

Last come block, answer and drop rates, failures by cause, latency, tokens and cost, and how often a judge's sure picks
matched your answers to questions.
"""

import argparse
from collections import Counter

from jev_hooks.cli import selecting, turns
from jev_hooks.cli.output import add_json_flag, say, say_json, table, wide_table
from jev_hooks.log import search
from jev_hooks.log.agreement import Agreement
from jev_hooks.log.conduct import Turns
from jev_hooks.log.scoreboard import Scoreboard
from jev_hooks.log.tables import ranked
from jev_hooks.log.times import local_time
from jev_hooks.log.totals import Totals
from jev_hooks.settings.layers import Layers


def configure(parser: argparse.ArgumentParser) -> None:
    turns.add_flags(parser)
    selecting.add_flags(parser)
    add_json_flag(parser)


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count}" for name, count in ranked(counts).items()) or "none"


def _usage(usage: dict[str, float]) -> str:
    return f"{usage['requests']:,.0f} requests, {usage['tokens']:,.0f} tokens, ${usage['cost']:.4f}"


def _show_board(board: Scoreboard) -> None:
    for whole in board.tables():
        wide_table(*whole)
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
    rows.append(("counted since", local_time(totals.since)))
    table(("what", "figure"), rows)


def run(args: argparse.Namespace, settings: Layers) -> int:
    config, selection = settings.config, selecting.selection(args)
    totals, counted, agreement = Totals(), Turns(), Agreement(config, selection)
    board = Scoreboard(search.labels_by_id(config))
    for record in search.decisions(config):
        selected = selection.holds(record)
        board.add(record, selected)
        if selected:
            totals.add(record)
            counted.add(record)
    board.add_rotated(search.labelled_copies(config, selection))
    if turns.are_asked_for(args):
        turns.show_asked_for(counted, args)
    elif args.json:
        say_json(counted.as_json() | board.as_json() | totals.as_json() | agreement.as_json())
    elif not (totals.outcomes or board.rotated or agreement.lines()):
        say(selecting.nothing_found(args, config))
    else:
        turns.show_counts(counted, "stats")
        _show_board(board)
        if totals.outcomes:
            _show_totals(totals)
        if lines := agreement.lines():
            say("\n".join(["", *lines]))
    return 0
