"""A known value as a URL, JSON, a shell, HTML or Base64 spells it."""

import binascii
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator

from jev_hooks.privacy.known import KnownValues

#: A shorter run of Base64 could turn up by chance.
SHORTEST_BASE64 = 8
_ENTITIES = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}


def _from_percent(escape: str) -> str:
    return " " if escape == "+" else bytes.fromhex(escape.replace("%", "")).decode("utf-8", "replace")


def _from_backslash(escape: str) -> str:
    return chr(int(escape[2:], 16)) if escape[1] == "u" else escape[1]


def _from_entity(escape: str) -> str:
    name = escape[1:-1]
    return _ENTITIES.get(name) or chr(int(name[2:], 16) if name[1] in "xX" else int(name[1:]))


_PERCENT = r"%[0-7][0-9A-Fa-f]|%[C-Fc-f][0-9A-Fa-f](?:%[89ABab][0-9A-Fa-f]){1,3}"
#: Each kind of escape: a cue, the pattern of one character, and how to decode that.
_ESCAPES: tuple[tuple[str, str, Callable[[str], str]], ...] = (
    ("%", _PERCENT, _from_percent),
    ("+", rf"\+(?<=\w\+)(?=\w)|{_PERCENT}", _from_percent),  # In a form, a plus sign is a space.
    ("\\", r"\\(?:u[0-9A-Fa-f]{4}|[^\w\n])", _from_backslash),
    ("&", r"&(?:amp|lt|gt|quot|apos|#[0-9]{2,5}|#[xX][0-9A-Fa-f]{2,4});", _from_entity),
)


def _in_original(spans: list[tuple[int, int]], text: str, pattern: str) -> Iterator[tuple[int, int]]:
    """Where spans of the decoded text stand in `text`. Each escape stands for one character."""
    decoded_ends, dropped = [0], [0]
    for escape in re.finditer(pattern, text):
        dropped.append(dropped[-1] + len(escape[0]) - 1)
        decoded_ends.append(escape.end() - dropped[-1])
    for start, end in spans:
        yield start + dropped[bisect_right(decoded_ends, start) - 1], end + dropped[bisect_right(decoded_ends, end) - 1]


def _decoded(text: str, pattern: str, decode: Callable[[str], str]) -> str:
    return re.sub(pattern, lambda escape: decode(escape[0])[:1], text)


def unescaped(text: str) -> Iterator[tuple[str, str]]:
    """The text with each kind of escape in it decoded in turn, and the pattern of that kind."""
    for cue, pattern, decode in _ESCAPES:
        if cue in text and (decoded := _decoded(text, pattern, decode)) != text:
            yield decoded, pattern


def find_escaped(text: str, known: KnownValues) -> Iterator[tuple[int, int]]:
    if not known:
        return
    for decoded, pattern in unescaped(text):
        if spans := list(known.find(decoded)):
            yield from _in_original(spans, text, pattern)


def in_base64(value: str) -> Iterator[str]:
    """The value in Base64: alone, and at each of the three offsets that it can have in a longer text."""
    data = value.encode("utf-8", "replace")
    runs = [data[skip : skip + (len(data) - skip) // 3 * 3] for skip in range(3)]
    for run in (data, *runs):
        if len(encoded := binascii.b2a_base64(run, newline=False).decode()) >= SHORTEST_BASE64:
            yield encoded
