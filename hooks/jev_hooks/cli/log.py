"""List recent decisions, the newest last. Runs that decided nothing are left out, unless --all or --outcome asks."""

import argparse
import os

from jev_hooks.cli import selecting
from jev_hooks.cli.output import add_json_flag, say, say_json, table
from jev_hooks.log import explain
from jev_hooks.log.record import Record
from jev_hooks.log.search import latest
from jev_hooks.log.times import local_time
from jev_hooks.settings.layers import Layers


def configure(parser: argparse.ArgumentParser) -> None:
    selecting.add_flags(parser)
    parser.add_argument("-n", "--limit", type=selecting.positive, default=20, metavar="N", help="how many (20)")
    parser.add_argument("--all", action="store_true", help="include skips")
    add_json_flag(parser)


def show(records: list[Record]) -> None:
    rows = [
        (
            one.id,
            local_time(one.ts),
            one.hook,
            explain.outcome(one),
            os.path.basename(one.project),
            explain.summary(one),
        )
        for one in records
    ]
    table(("id", "time", "hook", "outcome", "project", "about"), rows)


def run(args: argparse.Namespace, settings: Layers) -> int:
    records = latest(settings.config, selecting.selection(args), args.limit, with_idle=args.all or bool(args.outcome))
    if args.json:
        say_json([record.stored for record in records])
    elif records:
        show(records)
    else:
        say(selecting.nothing_found(args, settings.config))
    return 0
