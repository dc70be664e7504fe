"""Rate a JSON list of review findings against the code of this project. Dropped ones are listed too.

  [{"file": "app.py", "line": 6, "summary": "div has no zero guard", "failure_scenario": "div(1, 0) raises"}]

With --json, "kept" holds the findings to pass on, ranked and as they were given, and "findings" every verdict.
With no judge it only merges duplicates and marks places that do not exist.
"""

import argparse
import os

from jev_hooks.cli.inputs import read_json
from jev_hooks.cli.output import add_json_flag, say_json, table, warn
from jev_hooks.judges import direct
from jev_hooks.review import catalog, findings, rating
from jev_hooks.settings.layers import Layers
from jev_hooks.workspace.sources import Workspace, project_folders


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", nargs="?", default="-", help="the list; - (the default) reads standard input"
    )
    add_json_flag(parser)


def _numbers(one: rating.Rated) -> list[str]:
    """Only Jev gives any."""
    numbers = one.ruling.numbers
    return [f"{value:.2f}" for value in numbers[:4]] if numbers else ["-", "-", "-", "-"]


def run(args: argparse.Namespace, settings: Layers) -> int:
    config, listed = settings.config, findings.from_list(read_json(args.file))
    limits, mode = catalog.thresholds(config), "annotate" if catalog.MODE.of(config) == "annotate" else "filter"
    with direct.logged(config, "review", "review", str(settings.project)) as (judge, details):
        workspace = Workspace(project_folders(str(settings.project), os.getcwd()), config, judge.redact)
        rated = rating.rate(listed, workspace, judge, limits)
        details |= rating.log_fields(rated, limits, mode)
    if not judge.is_on:
        warn(f"Not rated: {judge.why_off()}.")
    for text in judge.complaints():
        warn(text)
    if args.json:
        kept = [finding.raw for finding, _ in rating.survivors(rated, mode, has_judge=False)]
        say_json({"id": judge.header["id"], "kept": kept, "findings": details["findings"]} | judge.account())
        return 0
    table(
        ("verdict", "place", "real", "reach", "handled", "severity", "summary", "why"),
        [
            (
                one.label,
                one.finding.place,
                *_numbers(one),
                one.finding.summary,
                one.verdict.why,
            )
            for one in rated
        ],
    )
    return 0
