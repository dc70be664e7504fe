"""Ask Jev where something is in a picture. It always gives a box, so ask `yes` first if the thing may be absent.

  jev-hooks box --image screen.png "the Save button"

With several pictures, the pixels are those of the one that WHAT names (img2), or else of the first.
"""

import argparse
import re

from jev_hooks.cli import verbs
from jev_hooks.settings.layers import Layers
from jev_hooks.typesafe import wire


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("what", metavar="WHAT")
    verbs.add_flags(parser)


def run(args: argparse.Namespace, settings: Layers) -> int:
    asked = verbs.ask("box", verbs.state_of(args), {"answer": wire.box(verbs.question_text(args.what))}, args, settings)
    named = re.search(r"\bimg(\d+)\b", args.what)
    width, height = asked.sizes[int(named[1]) - 1 if named else 0]
    pixels = {
        side: round(share * (height if side in ("top", "bottom") else width))
        for side, share in asked.answers["answer"].box.items()
    }
    line = f"in pixels of {width}x{height}: " + ", ".join(f"{side} {value}" for side, value in pixels.items())
    return verbs.show(asked, args, line, pixels=pixels, width=width, height=height)
