"""Printing. Logged text can hold anything, so all of it passes through `printable`."""

import argparse
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from jev_hooks.values import one_line, printable

COLOURS = {
    **dict.fromkeys(("block", "error", "drop", "problem", "wrong"), "red"),
    **dict.fromkeys(("unverified", "keep_low", "suggest", "filter", "warning"), "yellow"),
    **dict.fromkeys(("pass", "keep", "answer", "ok", "right"), "green"),
    "skip": "dim",
}


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def say(text: str = "") -> None:
    print(printable(text), flush=True)


def warn(text: str) -> None:
    print(printable(f"jev-hooks: {text}"), file=sys.stderr)


def say_json(value: object) -> None:
    # ASCII output has no raw control character in it, whatever the text held.
    print(json.dumps(value, indent=2).replace("\x7f", "\\u007f"))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned and coloured in a terminal; tab-separated in a pipe."""
    cells = [[one_line(str(cell), 400) for cell in row] for row in rows]
    if not sys.stdout.isatty():
        for row in [header, *cells]:
            print("\t".join(row))
        return
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=None, pad_edge=False)
    for number, title in enumerate(header):
        short = all(len(row[number]) <= 24 for row in cells)
        grid.add_column(Text(title), no_wrap=short, overflow="fold")
    for row in cells:
        grid.add_row(*(Text(cell, COLOURS.get(cell, "")) for cell in row))
    Console().print(grid)


@contextmanager
def progress(title: str, total: int) -> Iterator[Callable[[int], None]]:
    """A function to call with the amount done. It draws a bar on standard error if that is a terminal."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=total)
        yield lambda done: bar.update(task, completed=done)
