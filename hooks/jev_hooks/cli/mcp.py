"""Serve the MCP tools on standard input and output. Claude Code starts this; the installer registers it."""

import argparse
import sys

from jev_hooks.errors import Refusal
from jev_hooks.settings.layers import Layers


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes no arguments."""


def run(args: argparse.Namespace, settings: Layers) -> int:
    if sys.stdin.isatty():
        raise Refusal(
            "This is the MCP server, which Claude Code starts. To ask Jev yourself, see `jev-hooks yes --help`."
        )
    from jev_hooks.mcp_server import server  # The SDK takes over a second to import, too long for --help.

    server.run()
    return 0
