"""Switch every hook off in this project, at once, until `jev-hooks on`. Nothing is checked, logged or sent."""

import argparse

from jev_hooks.cli import switching
from jev_hooks.settings.layers import Layers
from jev_hooks.settings.switching import OFF

configure = switching.configure


def run(args: argparse.Namespace, settings: Layers) -> int:
    return switching.run(OFF, args, settings)
