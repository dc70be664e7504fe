"""Make the claim check only warn in this project, at once, until `jev-hooks on`.

You are told of a false claim, and no answer or commit is held back. Questions and reviews go on as before.
"""

import argparse

from jev_hooks.cli import switching
from jev_hooks.settings.layers import Layers
from jev_hooks.settings.switching import WARN

configure = switching.configure


def run(args: argparse.Namespace, settings: Layers) -> int:
    return switching.run(WARN, args, settings)
