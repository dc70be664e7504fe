"""Show one decision in full: what the turn did, each claim, question or finding,
its evidence, its numbers, and exactly what was sent."""

import argparse
import json
import os

from jev_hooks.claims import catalog, policy, receipt
from jev_hooks.claims.check import is_summary
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.report import Report
from jev_hooks.cli.output import add_json_flag, say, say_json
from jev_hooks.privacy.outbound import redactor
from jev_hooks.privacy.screen import Screen
from jev_hooks.settings.config import Config
from jev_hooks.settings.layers import Layers
from jev_hooks.state import journal
from jev_hooks.text.display import printable
from jev_hooks.text.json_values import Json
from jev_hooks.transcript import loading
from jev_hooks.tuning import explain, records
from jev_hooks.tuning.records import field


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "id", metavar="ID", nargs="?", default="", help="a decision's id, or its start; by default the latest"
    )
    parser.add_argument("--brief", action="store_true", help="leave out what was sent")
    add_json_flag(parser)


def _with_receipt(record: Json, config: Config) -> Json:
    """The hook spares most turns the time that a receipt takes, so it is made now, if the transcript is still there."""
    path, end, project = field(record, "transcript"), record.get("transcript_bytes"), field(record, "project")
    if "receipt" in record or not isinstance(end, int) or not os.path.isfile(path):
        return record
    conversation = loading.read(path, catalog.turns(config), end)
    report = Report(Screen(conversation, redactor(config), is_summary).quoted, frozenset())
    report.set_receipt(*receipt.of(Ledger(conversation, project, policy.load(config, project).checks)))
    return record | {"receipt": report.receipt}


def run(args: argparse.Namespace, settings: Layers) -> int:
    config = settings.config
    record = _with_receipt(records.find(config, args.id), config)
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
