"""Mark decisions right or wrong, for `jev-hooks tune`.

  jev-hooks label 3f2a wrong     one decision, by its id
  jev-hooks label                one key for each, those nearest a threshold first
  jev-hooks label --audit        the same for what `jev-hooks audit` flagged

A pass that should have been a block is wrong too. Your own answers to questions count without being asked for.
"""

import argparse
import heapq
import os
import sys
import termios
import tty

from jev_hooks.cli import log, selecting
from jev_hooks.cli.output import add_json_flag, say, say_json
from jev_hooks.errors import Refusal
from jev_hooks.settings.config import Config
from jev_hooks.settings.layers import Layers
from jev_hooks.state import journal
from jev_hooks.text.json_values import Json, objects
from jev_hooks.tuning import audited, explain, labelled, records, replay

KEYS = {"r": "right", "w": "wrong"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", nargs="?", default="")
    parser.add_argument("label", nargs="?", choices=("right", "wrong"))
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


def _items(record: Json) -> int:
    return len(objects(record.get("findings")) or objects(record.get("questions")))


def _save(config: Config, record: Json, label: str, items: list[int]) -> None:
    if record.get("hook") not in tuple(replay.FEATURES) or records.field(record, "outcome") in {*records.IDLE, "error"}:
        raise Refusal(f"{record['id']} decided nothing, so there is nothing to label.")
    if items and label == "right":
        raise Refusal("--item names what was wrong, so it goes only with `wrong`.")
    if max(items, default=0) > _items(record):
        raise Refusal(f"{record['id']} has {_items(record)} findings or questions, so there is no item {max(items)}.")
    journal.labels(config).append([journal.label(record, "user", label=label, items=items)])


def _waiting(args: argparse.Namespace, config: Config) -> list[Json]:
    done = {label["id"] for label in journal.labels(config).read()}
    selection = selecting.selection(args)
    chosen = filter(selection.holds, audited.read(config).values()) if args.audit else records.select(config, selection)
    # A question that reached the user is labelled by their answer.
    unlabelled = (
        (distance, -number, record)
        for number, record in enumerate(chosen)
        if record["id"] not in done
        and (record.get("hook") != "ask" or record.get("outcome") == "answer")
        and (distance := replay.nearness(record)) is not None
    )
    return [record for *_, record in heapq.nsmallest(args.limit, unlabelled)]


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


def _one_by_one(waiting: list[Json], config: Config) -> None:
    for number, record in enumerate(waiting, 1):
        say("\n".join(["", "─" * 60, *explain.lines(record), ""]))
        key = _key(f"{number}/{len(waiting)}  Was this decision [r]ight or [w]rong?  [s]kip  [q]uit:", "rws")
        if key == "q":
            return
        if key in KEYS:
            _save(config, record, KEYS[key], _which(_items(record)) if key == "w" and _items(record) > 1 else [])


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
        record = records.find(config, args.id)
        _save(config, record, args.label, args.item)
        if args.json:
            say_json({"id": record["id"], "label": args.label, "mute": list(labelled.load(config).rules_to_mute())})
            return 0
        say(f"{record['id']} is labelled {args.label}.")
        if not records.flagged(record):
            return 0
    elif args.json:
        say_json(_waiting(args, config))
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
