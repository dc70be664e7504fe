"""Serve the MCP tools on standard input and output. Claude Code starts this; the installer registers it."""

import argparse

from jev_hooks.install.layers import Layers


def configure(parser: argparse.ArgumentParser) -> None:
    """It takes no arguments."""


def run(args: argparse.Namespace, settings: Layers) -> int:
    from jev_hooks.mcp_server import server  # The SDK takes over a second to import, too long for --help.

    server.run()
    return 0
