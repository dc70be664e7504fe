"""List recent decisions, the newest last. Runs that decided nothing are left out, unless --all or --outcome asks."""

import argparse
import os
from collections import deque

from jev_hooks.cli import selecting
from jev_hooks.cli.output import add_json_flag, say, say_json, table
from jev_hooks.settings.layers import Layers
from jev_hooks.text.json_values import Json
from jev_hooks.tuning.records import IDLE, field, local_time, select, summary


def configure(parser: argparse.ArgumentParser) -> None:
    selecting.add_flags(parser)
    parser.add_argument("-n", "--limit", type=selecting.positive, default=20, metavar="N", help="how many (20)")
    parser.add_argument("--all", action="store_true", help="include skips")
    add_json_flag(parser)


def show(records: list[Json]) -> None:
    table(
        ("id", "time", "hook", "outcome", "project", "about"),
        [
            (
                r["id"],
                local_time(r),
                field(r, "hook"),
                field(r, "outcome") + (" (shadow)" if r.get("shadow") is True else ""),
                os.path.basename(field(r, "project")),
                summary(r),
            )
            for r in records
        ],
    )


def run(args: argparse.Namespace, settings: Layers) -> int:
    chosen = select(settings.config, selecting.selection(args))
    records = list(
        deque((r for r in chosen if args.all or args.outcome or field(r, "outcome") not in IDLE), args.limit)
    )
    if args.json:
        say_json(records)
    elif records:
        show(records)
    else:
        say(selecting.nothing_found(args, settings.config))
    return 0
