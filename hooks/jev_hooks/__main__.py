"""The `jev-hooks` command, and `python -m jev_hooks`."""

import sys

from jev_hooks.errors import NEEDS_WSL


def main() -> int | str:
    """The exit code, or the reason for not starting. The commands import modules that Windows lacks."""
    if sys.platform == "win32":
        return NEEDS_WSL
    from jev_hooks.cli.main import main as run_command

    return run_command()


if __name__ == "__main__":
    sys.exit(main())
