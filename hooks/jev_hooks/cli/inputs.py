"""Text and JSON from a file or from standard input."""

import re
import sys

from jev_hooks.errors import Refusal
from jev_hooks.settings.json_file import parse_json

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
    """The JSON in a file, which may still be inside the code fence of a model's reply."""
    raw = read_bytes(path)
    if not raw.strip():
        raise Refusal(f"{_name(path)} is empty.")
    if fenced := re.fullmatch(rb"(?s)\s*```\w*(.*)```\s*", raw):
        raw = fenced[1]
    return parse_json(raw, _name(path))


def agrees(question: str) -> bool:
    """Ask in the terminal. Anything but a yes is a no."""
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
