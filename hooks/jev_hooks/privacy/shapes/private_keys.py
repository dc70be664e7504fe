"""Private key blocks, also when only the start or the end of one was printed."""

import re
from collections.abc import Iterator

from jev_hooks.privacy.shapes.scan import Scan, Span

_MARK = r"(BEGIN|END) (?:[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?|OpenVPN Static key V1)-*"
_BODY = r"""(?x) (?:
    (?: \\[rn] | [\s→"'] )*+ (?: \d+[\t→] )?    # a line break, written out or real, and a line number
    [A-Za-z0-9+/=]{16,}+ )+"""
_LAST_LINE = r"[A-Za-z0-9+/=]{4,}+(?=[\s\d→]*-{5}$)"
#: A key's last line, a line number and the dashes fit in this.
_BEFORE_END = 120


def _body(text: str, start: int) -> Iterator[Span]:
    if body := re.compile(_BODY).match(text, start):
        yield body.span()


def _last_line(text: str, end: int) -> Iterator[Span]:
    if last := re.compile(_LAST_LINE).search(text, max(0, end - _BEFORE_END), end):
        yield last.span()


def find(scan: Scan) -> Iterator[Span]:
    text = scan.text
    if "PRIVATE KEY" not in text and "Static key" not in text:
        return
    start = None
    for mark in re.finditer(_MARK, text):
        if mark[1] == "BEGIN":
            if start is not None:
                yield from _body(text, start)
            start = mark.end()
        elif start is not None:
            yield start, mark.start()
            start = None
        else:
            yield from _last_line(text, mark.start())
    if start is not None:
        yield from _body(text, start)
