"""Explain a decision: what was flagged, warned of, answered or dropped, on what evidence, and what the turn did.

With no ID, it is this project's last decision that showed something.
"""

import argparse
import json

from jev_hooks.cli.output import add_json_flag, say, say_json
from jev_hooks.log import explain, search
from jev_hooks.log.receipts import with_receipt
from jev_hooks.log.record import Record
from jev_hooks.settings.layers import Layers
from jev_hooks.state import journal
from jev_hooks.text.display import plural, printable
from jev_hooks.text.json_values import Json, encode


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", nargs="?", default="", help="a decision's id, or its start")
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--full", action="store_true", help="add every claim, the thresholds and exactly what was sent")
    length.add_argument("--brief", action="store_true", help="say nothing of what was sent, in JSON too")
    add_json_flag(parser)


def _show_sent(record: Record, sent: list[Json], is_full: bool) -> None:
    if not sent:
        say("\nIts requests are no longer in sent.jsonl." if record.requests else "\nNothing was sent.")
    elif is_full:
        for number, request in enumerate(sent, 1):
            say(f"\nRequest {number} of {len(sent)}, sent to {request.get('url')}:")
            print(printable(json.dumps(request.get("body"), ensure_ascii=False)))
    else:
        size = sum(len(encode(request.get("body"))) for request in sent)
        urls = " and ".join(dict.fromkeys(str(request.get("url")) for request in sent))
        say(f"\nSent: {plural(len(sent), 'request')}, {size:,} bytes, to {urls}. `--full` shows the text.")


def run(args: argparse.Namespace, settings: Layers) -> int:
    config = settings.config
    record = with_receipt(search.find(config, args.id), config)
    sent = [] if args.brief else [one for one in journal.sent(config).read(record.id) if one["id"] == record.id]
    labels = search.labels_of(config, record)
    if args.json:
        bare = [{name: value for name, value in label.stored.items() if name != "decision"} for label in labels]
        say_json({"decision": record.stored, "labels": bare, "sent": sent})
        return 0
    say("\n".join(explain.lines(record, args.full)))
    for label in labels[-1:]:
        say(f"\nLabel: {label.label or 'the answer that the user gave'}")
    if not args.brief:
        _show_sent(record, sent, args.full)
    return 0
