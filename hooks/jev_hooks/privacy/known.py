"""Exact values to look for, in a time that does not grow with the number of the long ones."""

import re
from collections.abc import Iterator

from jev_hooks.privacy.values import SHORTEST_KNOWN

#: Text is read in blocks of this many characters. Wherever a known value stands, its last seven cover a whole block.
BLOCK = 4


def _blocks(text: str) -> memoryview:
    data = text.encode("ascii", "replace")
    return memoryview(data)[: len(data) - len(data) % BLOCK].cast("I")


class KnownValues:
    def __init__(self) -> None:
        self._values: set[str] = set()
        #: The values' lengths by their ends, not by their starts, which the tokens of one provider share.
        self._lengths: dict[str, set[int]] = {}
        self._end_blocks: set[int] = set()
        self._short: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._values or self._short)

    def add(self, value: str) -> None:
        if len(value) < SHORTEST_KNOWN:
            self._short.add(value)
            return
        end = value[-SHORTEST_KNOWN:]
        self._values.add(value)
        self._lengths.setdefault(end, set()).add(len(value))
        self._end_blocks.update(_blocks(end[shift:])[0] for shift in range(BLOCK))

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        for value in filter(text.__contains__, self._short):
            yield from (found.span() for found in re.finditer(rf"(?a)(?<!\w){re.escape(value)}(?!\w)", text))
        if not self._values:
            return
        blocks, wanted = _blocks(text), self._end_blocks
        if wanted.isdisjoint(blocks):
            return
        for at in [number * BLOCK for number, block in enumerate(blocks) if block in wanted]:
            for end in range(max(at + BLOCK, SHORTEST_KNOWN), min(at + SHORTEST_KNOWN, len(text)) + 1):
                for length in self._lengths.get(text[end - SHORTEST_KNOWN : end], ()):
                    if length <= end and text[end - length : end] in self._values:
                        yield end - length, end
