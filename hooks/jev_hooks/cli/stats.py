"""Block, answer and drop rates, failures by cause, latency, tokens and cost."""

import argparse
from collections import Counter

from jev_hooks.cli import selecting
from jev_hooks.cli.output import add_json_flag, say, say_json, table
from jev_hooks.settings.layers import Layers
from jev_hooks.tuning.records import select
from jev_hooks.tuning.totals import Totals


def configure(parser: argparse.ArgumentParser) -> None:
    selecting.add_flags(parser)
    add_json_flag(parser)


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{name} {count}" for name, count in counts.most_common()) or "none"


def _usage(usage: dict[str, float]) -> str:
    return f"{usage['requests']:,.0f} requests, {usage['tokens']:,.0f} tokens, ${usage['cost']:.4f}"


def run(args: argparse.Namespace, settings: Layers) -> int:
    totals = Totals()
    for record in select(settings.config, selecting.selection(args)):
        totals.add(record)
    if args.json:
        say_json(totals.as_json())
    elif not totals.outcomes:
        say(f"No decisions were found in {settings.config.home}.")
    else:
        rows = [
            (name.replace("_", " "), f"{share.rate:.1%} ({share.hits} of {share.of})")
            for name, share in totals.rates.items()
            if share.of
        ]
        rows += [("shadow", f"{totals.shadow} of the decisions changed nothing")] * bool(totals.shadow)
        rows += [(f"{hook} runs", _listed(counts)) for hook, counts in sorted(totals.outcomes.items())]
        rows += [("rules", _listed(totals.rules)), ("failures", _listed(totals.failures))]
        rows += [
            (f"{name} latency", ", ".join(f"{p} {ms} ms" for p, ms in times.items()))
            for name, times in totals.latency.items()
        ]
        rows.append(("usage", _usage(totals.usage)))
        rows += [(f"usage of {judge}", _usage(usage)) for judge, usage in sorted(totals.usage_by_judge.items())]
        table(("what", "figure"), rows)
    return 0
