"""Text and JSON from a file or from standard input."""

import json
import sys

from jev_hooks.errors import Refusal
from jev_hooks.install.settings_file import syntax_error

LARGEST = 8 << 20


def _name(path: str) -> str:
    return "standard input" if path == "-" else path


def read_bytes(path: str) -> bytes:
    """A file's content; `-` is standard input."""
    if path == "-" and sys.stdin.isatty():
        raise Refusal("This reads standard input: pipe something in. See --help.")
    try:
        with open(sys.stdin.fileno() if path == "-" else path, "rb", closefd=path != "-") as file:
            raw = file.read(LARGEST + 1)
    except OSError as error:
        raise Refusal(f"{_name(path)} cannot be read: {error.strerror}.") from error
    if len(raw) > LARGEST:
        raise Refusal(f"{_name(path)} is over {LARGEST >> 20} MiB.")
    return raw


def read_json(path: str) -> object:
    try:
        return json.loads(read_bytes(path))
    except json.JSONDecodeError as error:
        raise Refusal(f"{_name(path)} is not JSON: {syntax_error(error)}.") from error
    except UnicodeDecodeError as error:
        raise Refusal(f"{_name(path)} is not UTF-8 text (byte {error.start}).") from error
    except (ValueError, RecursionError) as error:
        raise Refusal(f"{_name(path)} is nested too deeply, or holds too long a number.") from error
