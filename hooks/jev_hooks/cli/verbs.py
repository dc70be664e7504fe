"""What `yes`, `pick`, `ask` and `box` share."""

import argparse
import fcntl
import sys
import termios
from typing import Any, NamedTuple

from jev_hooks.advice import asking, catalog
from jev_hooks.cli.inputs import read_bytes
from jev_hooks.cli.output import add_json_flag, say, say_json, warn
from jev_hooks.errors import Refusal
from jev_hooks.judges import direct
from jev_hooks.judges.gate import Judge
from jev_hooks.settings.config import JUDGE, READERS
from jev_hooks.settings.layers import Layers
from jev_hooks.typesafe import wire

EPILOG = "Exit code: 0 an answer, 1 a failure, 2 usage, 3 a bad key, 4 no balance. `--` ends the flags."


class Asked(NamedTuple):
    answers: dict[str, wire.Answer]
    judge: Judge
    #: Each picture's width and height.
    sizes: list[tuple[int, int]]


def add_flags(parser: argparse.ArgumentParser) -> None:
    parser.epilog = EPILOG
    parser.add_argument(
        "--state", metavar="TEXT", help="what the question is about; - reads standard input. Never a path"
    )
    parser.add_argument(
        "--image",
        metavar="PATH",
        action="append",
        default=[],
        help="a PNG or JPEG, which a question can call img1, img2, …; repeats. Only Jev takes pictures",
    )
    add_json_flag(parser)


def question_text(text: str) -> str:
    if not text.strip():
        raise Refusal("The question is empty.")
    return text


def state_of(args: argparse.Namespace) -> str:
    return read_bytes("-").decode("utf-8-sig", "replace") if args.state == "-" else args.state or ""


def _input_waits() -> bool:
    """Text was piped in, and nothing has read it."""
    try:
        return not sys.stdin.isatty() and any(fcntl.ioctl(sys.stdin, termios.FIONREAD, bytes(4)))
    except (OSError, ValueError):
        return False


def ask(
    verb: str, state: Any, questions: dict[str, wire.Question], args: argparse.Namespace, settings: Layers
) -> Asked:
    assets: dict[str, wire.Image] = {}
    sizes = []
    if args.image and JUDGE.of(settings.config) in READERS:
        raise Refusal(f"Only Jev is shown pictures, and JEV_JUDGE is {JUDGE.of(settings.config)}. Nothing was sent.")
    if args.image:
        from jev_hooks.advice import images  # Pillow is an extra.

        pictures = [images.load(path, warn) for path in args.image]
        (state, assets), sizes = images.attach(state, questions, pictures), [picture.size for picture in pictures]
    elif any(question["type"] == "box" for question in questions.values()):
        raise Refusal("A box question needs a picture: add --image PATH.")
    with direct.logged(settings.config, "advice", verb, str(settings.project)) as (judge, details):
        judge.require()
        answers = asking.ask(judge, state, questions, catalog.MAX_REQUESTS.of(settings.config), assets)
        details["result"] = [
            f"{questions[name].get('instructions', name)} → {asking.describe(answer, judge)}"
            for name, answer in answers.items()
        ]
    if not state and (args.state == "-" or _input_waits()):
        cause = "standard input was empty" if args.state else "add --state - to send the piped text"
        warn(f"{judge.name} answered about nothing: {cause}.")
    return Asked(answers, judge, sizes)


def show(asked: Asked, args: argparse.Namespace, line: str = "", **more: object) -> int:
    """Print the answer to a single question."""
    (answer,) = asked.answers.values()
    judge, unsure = asked.judge, catalog.is_unsure(answer)
    if args.json:
        say_json(asking.as_json(answer, judge) | more | {"unsure": unsure} | judge.usage())
        return 0
    say("\n".join(filter(None, [asking.describe(answer, judge), line])))
    if judge.is_reader:
        say(f"{judge.name} answered. {asking.OWN_WORD.capitalize()}.")
    elif unsure:
        say(f"{judge.name} is unsure of this answer.")
    return 0
