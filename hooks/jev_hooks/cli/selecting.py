"""The flags that choose records from the log."""

import argparse
import os
from pathlib import Path

from jev_hooks.log.search import Selection
from jev_hooks.log.times import moment
from jev_hooks.settings.config import Config
from jev_hooks.settings.layers import project_root

HOOKS = ("claims", "ask", "review", "advice")
OUTCOMES = tuple(
    "pass block warned unverified deferred answer suggest guess observed brief filter asked skip error".split()
)


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--hook", choices=HOOKS, default="", metavar="HOOK", help=", ".join(HOOKS))
    parser.add_argument("--outcome", choices=OUTCOMES, default="", metavar="OUTCOME", help=", ".join(OUTCOMES))
    add_project_and_time_flags(parser)


def add_project_and_time_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--project", default="", metavar="PATH", help="part of the project's path; . is this project")
    parser.add_argument(
        "--since", default="", metavar="TIME", help="an age (30m, 2h, 7d, 2w) or a local date (2026-01-31)"
    )
    parser.add_argument("--until", default="", metavar="TIME", help="the same, for the end")


def selection(args: argparse.Namespace) -> Selection:
    project = args.project.rstrip("/")
    if project.split("/")[0] in (".", ".."):
        project = str(project_root(Path(project).resolve(), Config(os.environ)))
    hook, outcome = getattr(args, "hook", ""), getattr(args, "outcome", "")
    return Selection(hook, outcome, project, moment(args.since), moment(args.until))


def positive(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 10**9:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def nothing_found(args: argparse.Namespace, config: Config) -> str:
    flags = [f"--{name}" for name in Selection._fields if getattr(args, name)]
    return f"No decisions were found in {config.home}" + (f" that fit {' and '.join(flags)}." if flags else ".")
