"""Take back `jev-hooks off` or `warn` in this project, at once.

It never undoes an `off` that your team or your administrator has set: it then names that file, and exits 1.
"""

import argparse

from jev_hooks.cli import switching
from jev_hooks.settings.layers import Layers
from jev_hooks.settings.switching import ON

configure = switching.configure


def run(args: argparse.Namespace, settings: Layers) -> int:
    return switching.run(ON, args, settings)
