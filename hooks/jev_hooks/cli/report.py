"""Write the log as one self-contained HTML page: what the agent did, the blocks, charts and a searchable list."""

import argparse
import os

from jev_hooks.cli import selecting
from jev_hooks.cli.output import add_json_flag, require_file_path, say, say_json
from jev_hooks.log.agreement import Agreement
from jev_hooks.log.report import Page
from jev_hooks.log.search import decisions, labelled_copies, labels_by_id
from jev_hooks.log.tuning import labelled, sweep
from jev_hooks.settings.layers import Layers
from jev_hooks.state import files


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", default="jev-report.html", metavar="FILE", help="where to write it (jev-report.html)"
    )
    selecting.add_flags(parser)
    add_json_flag(parser)


def run(args: argparse.Namespace, settings: Layers) -> int:
    config = settings.config
    require_file_path(args.output)
    files.refuse_folder_linked_out(args.output, str(settings.project))
    selection = selecting.selection(args)
    page = Page(decisions(config), selection, labels_by_id(config), labelled_copies(config, selection))
    labels = labelled.load(config)
    html = page.html(sweep.tune(labels, config), [*labels.mute_advice(), *Agreement(config, selection).lines()])
    # It quotes the log, so it is as private as the log.
    files.replace(args.output, html.encode("utf-8", "replace"))
    path, count = os.path.abspath(args.output), page.totals.as_json()["records"]
    if args.json:
        say_json({"path": path, "records": count})
    else:
        say(f"Wrote {path}, from {count} records.")
    return 0
