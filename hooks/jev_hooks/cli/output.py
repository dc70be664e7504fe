"""Printing. Logged text can hold anything, so all of it passes through `printable`."""

import argparse
import json
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TextIO

from jev_hooks.text.display import one_line, printable

LEAST_WRAPPED = 24
COLOURS = {
    **dict.fromkeys(("block", "error", "drop", "problem", "wrong"), "red"),
    **dict.fromkeys(("unverified", "warned", "keep_low", "suggest", "filter", "warning"), "yellow"),
    **dict.fromkeys(("pass", "keep", "answer", "ok", "right"), "green"),
    "skip": "dim",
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


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned and coloured in a terminal, or stacked if it is too narrow; tab-separated in a pipe."""
    cells = [[one_line(str(cell), 1000) for cell in row] for row in rows]
    if not sys.stdout.isatty():
        for row in [header, *cells]:
            print("\t".join(row))
        return
    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    console = Console()
    widths = [max(map(cell_len, column)) for column in zip(header, *cells, strict=True)]
    # Only the widest column wraps.
    wrapping = widths.index(max(widths))
    if sum(widths) - max(widths) + min(max(widths), LEAST_WRAPPED) + 2 * (len(widths) - 1) > console.width:
        for row in cells:
            say(
                "\n".join(
                    f"{title}: {cell}".lstrip(": ") for title, cell in zip(header, row, strict=True) if cell.strip("-")
                )
                + "\n"
            )
        return
    grid = Table(box=None, pad_edge=False)
    for number, title in enumerate(header):
        grid.add_column(Text(title), no_wrap=number != wrapping, overflow="fold")
    for row in cells:
        grid.add_row(*(Text(cell, COLOURS.get(cell, "")) for cell in row))
    console.print(grid)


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
