"""Mark decisions right or wrong, for `jev-hooks tune`.

  jev-hooks label 3f2a wrong     one decision, by its id
  jev-hooks label                one key for each, those nearest a threshold first
  jev-hooks label --audit        the same for what `jev-hooks audit` flagged

A pass that should have been a block is wrong too. Your own answers to questions count without being asked for.
"""

import argparse
import os
import sys
import termios
import tty

from jev_hooks.cli import log, selecting
from jev_hooks.cli.output import add_json_flag, say, say_json
from jev_hooks.errors import Refusal
from jev_hooks.log import explain, labelling, search
from jev_hooks.log.record import Record
from jev_hooks.log.tuning import labelled
from jev_hooks.settings.config import Config
from jev_hooks.settings.layers import Layers

KEYS = {"r": "right", "w": "wrong"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", nargs="?", default="", help="a decision's id, or its start; or `last`")
    parser.add_argument("label", nargs="?", choices=("right", "wrong"), metavar="LABEL", help="right or wrong")
    parser.add_argument(
        "--item",
        type=selecting.positive,
        action="append",
        default=[],
        metavar="N",
        help="the finding or question that was wrong, as `why` numbers them; repeats",
    )
    parser.add_argument(
        "-n", "--limit", type=selecting.positive, default=20, metavar="N", help="how many to offer (20)"
    )
    parser.add_argument("--audit", action="store_true", help="offer what `jev-hooks audit` flagged, and not the log")
    selecting.add_flags(parser)
    add_json_flag(parser)


def _waiting(args: argparse.Namespace, config: Config) -> list[Record]:
    return labelling.waiting(config, selecting.selection(args), args.limit, args.audit)


def _key(prompt: str, allowed: str) -> str:
    before = termios.tcgetattr(sys.stdin)
    try:
        tty.setcbreak(sys.stdin)
        print(prompt, end=" ", flush=True)
        while (
            key := os.read(sys.stdin.fileno(), 1).decode("ascii", "replace").lower() or "q"
        ) not in allowed + "q\x04":
            pass
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSADRAIN, before)
    say(key if key in allowed else "q")
    return key if key in allowed else "q"


def _one_by_one(waiting: list[Record], config: Config) -> None:
    for number, record in enumerate(waiting, 1):
        say("\n".join(["", "─" * 60, *explain.lines(record, is_full=True), ""]))
        key = _key(f"{number}/{len(waiting)}  Was this decision [r]ight or [w]rong?  [s]kip  [q]uit:", "rws")
        if key == "q":
            return
        if key in KEYS:
            count = labelling.item_count(record)
            labelling.save(config, record, KEYS[key], _which(count) if key == "w" and count > 1 else [])


def _which(count: int) -> list[int]:
    while True:
        print(f"Which were wrong? Numbers from 1 to {count}, then Enter:", end=" ", flush=True)
        words = sys.stdin.readline().replace(",", " ").split()
        if set(words) <= {str(number) for number in range(1, count + 1)}:
            return list(map(int, words))


def run(args: argparse.Namespace, settings: Layers) -> int:
    config = settings.config
    if args.id and not args.label:
        raise Refusal("Give both an id and a label: jev-hooks label ID right|wrong")
    if args.id:
        record = search.find(config, args.id)
        labelling.save(config, record, args.label, args.item)
        if args.json:
            say_json({"id": record.id, "label": args.label, "mute": list(labelled.load(config).rules_to_mute())})
            return 0
        say(f"{record.id} is labelled {args.label}.")
        if not record.flagged:
            return 0
    elif args.json:
        say_json([record.stored for record in _waiting(args, config)])
        return 0
    elif not (waiting := _waiting(args, config)):
        say("No decision waits for a label.")
    elif sys.stdin.isatty() and sys.stdout.isatty():
        _one_by_one(waiting, config)
    else:
        log.show(waiting)
    for line in labelled.load(config).mute_advice():
        say(line)
    return 0
