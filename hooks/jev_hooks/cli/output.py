"""Printing. Logged text can hold anything, so all of it passes through `printable`."""

import argparse
import json
import os
import shutil
import sys
import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from typing import TextIO

from jev_hooks.errors import Refusal
from jev_hooks.text.display import one_line, printable

#: The narrowest that a table's widest column is wrapped to.
LEAST_WRAPPED = 24
GAP = "  "
BOLD, DIM, RED, GREEN, YELLOW = 1, 2, 31, 32, 33
COLOURS = {
    **dict.fromkeys(("block", "error", "drop", "problem", "wrong"), RED),
    **dict.fromkeys(("unverified", "warned", "keep_low", "suggest", "filter", "warning"), YELLOW),
    **dict.fromkeys(("pass", "keep", "answer", "ok", "right"), GREEN),
    **dict.fromkeys(("skip", "0"), DIM),
}


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def _fitted(text: str, stream: TextIO) -> str:
    """Printable text; in a terminal, wrapped between words under its own indentation."""
    lines = printable(text).split("\n")
    if stream.isatty():
        wrapper = textwrap.TextWrapper(
            shutil.get_terminal_size().columns, break_long_words=False, break_on_hyphens=False
        )
        for number, line in enumerate(lines):
            wrapper.subsequent_indent = " " * (len(line) - len(line.lstrip(" -")))
            lines[number] = wrapper.fill(line)
    return "\n".join(lines)


def say(text: str = "") -> None:
    print(_fitted(text, sys.stdout), flush=True)


def warn(text: str) -> None:
    print(_fitted(f"jev-hooks: {text}", sys.stderr), file=sys.stderr)


def say_json(value: object) -> None:
    # ASCII output has no raw control character in it, whatever the text held.
    print(json.dumps(value, indent=2).replace("\x7f", "\\u007f"))


def _width(text: str) -> int:
    """The columns that a text takes in a terminal."""
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def _wrapped(text: str, room: int) -> list[str]:
    """The text in lines of at most `room` columns."""
    characters = room
    while True:
        lines = textwrap.wrap(text, characters, break_on_hyphens=False) or [""]
        if characters == 1 or max(map(_width, lines)) <= room:
            return lines
        characters -= 1  # Some characters take two columns.


def _styled(text: str, style: int | None) -> str:
    is_plain = style is None or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    return text if is_plain else f"\x1b[{style}m{text}\x1b[0m"


def _print_row(row: Sequence[str], widths: list[int], style: int | None = None) -> None:
    for parts in zip_longest(*map(_wrapped, row, widths), fillvalue=""):
        padded = (
            _styled(part, style or COLOURS.get(part)) + " " * (width - _width(part))
            for part, width in zip(parts, widths, strict=True)
        )
        print(GAP.join(padded).rstrip())


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned and coloured in a terminal, or stacked if it is too narrow; tab-separated in a pipe."""
    cells = [[one_line(str(cell), 1000) for cell in row] for row in rows]
    if not sys.stdout.isatty():
        for row in [header, *cells]:
            print("\t".join(row))
        return
    widths = [max(1, *map(_width, column)) for column in zip(header, *cells, strict=True)]
    # Only the widest column wraps.
    widest = max(widths)
    room = shutil.get_terminal_size().columns - (sum(widths) - widest) - len(GAP) * (len(widths) - 1)
    if room < min(widest, LEAST_WRAPPED):
        for row in cells:
            say("".join(f"{title}: {cell}\n" for title, cell in zip(header, row, strict=True) if cell.strip("-")))
        return
    widths[widths.index(widest)] = min(widest, room)
    _print_row(header, widths, BOLD)
    for row in cells:
        _print_row(row, widths)


def wide_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """A table of counts and an empty line. In a terminal it is cut into as many as fit, each with the first column."""
    names, *columns = zip(header, *rows, strict=True)
    room = shutil.get_terminal_size().columns - min(max(map(_width, names)), LEAST_WRAPPED)
    groups, left = [[names]], room
    for column in columns:
        width = max(map(_width, column)) + len(GAP)
        if width > left and groups[-1][1:] and sys.stdout.isatty():
            groups.append([names])
            left = room
        groups[-1].append(column)
        left -= width
    for group in groups:
        titles, *counts = zip(*group, strict=True)
        table(titles, counts)
        say()


@contextmanager
def progress(title: str) -> Iterator[Callable[[float], None]]:
    """A function to call with the share that is done. It is shown on standard error if that is a terminal."""

    def show(text: str) -> None:
        if sys.stderr.isatty():
            print(f"{text:{len(title) + len(' 100%')}}\r", end="", file=sys.stderr, flush=True)

    try:
        yield lambda share: show(f"{title} {min(1, share):.0%}")
    finally:
        show("")


def require_file_path(path: str) -> None:
    """Refuse a value of `-o` to which no file can be written."""
    is_special = os.path.exists(path) and not os.path.isfile(path)
    if path == "-" or is_special or not os.path.isdir(os.path.dirname(path) or "."):
        raise Refusal(f"-o needs the path of a file in a folder that exists, and {path} is none.")
