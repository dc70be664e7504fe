"""Show one decision in full: each claim, question or finding, its evidence, its numbers, and exactly what was sent."""

import argparse
import json

from jev_hooks.cli.output import add_json_flag, say, say_json
from jev_hooks.settings.layers import Layers
from jev_hooks.state import journal
from jev_hooks.text.display import printable
from jev_hooks.tuning import explain, records


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "id", metavar="ID", nargs="?", default="", help="a decision's id, or its start; by default the latest"
    )
    parser.add_argument("--brief", action="store_true", help="leave out what was sent")
    add_json_flag(parser)


def run(args: argparse.Namespace, settings: Layers) -> int:
    config = settings.config
    record = records.find(config, args.id)
    sent = (
        []
        if args.brief
        else [request for request in journal.sent(config).read(record["id"]) if request["id"] == record["id"]]
    )
    labels = [
        {name: value for name, value in label.items() if name != "decision"}
        for label in journal.labels(config).read(record["id"])
        if label["id"] == record["id"]
    ]
    if args.json:
        say_json({"decision": record, "labels": labels, "sent": sent})
        return 0
    say("\n".join(explain.lines(record)))
    for label in labels[-1:]:
        say(f"\nLabel: {label.get('label', 'the answer that the user gave')}")
    for number, request in enumerate(sent, 1):
        say(f"\nRequest {number} of {len(sent)}, sent to {request.get('url')}:")
        print(printable(json.dumps(request.get("body"), ensure_ascii=False)))
    if not sent and not args.brief:
        say("\nIts requests are no longer in sent.jsonl." if record.get("requests") else "\nNothing was sent.")
    return 0
