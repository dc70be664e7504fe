"""The lines of a file, from its end."""

from collections.abc import Iterator
from typing import BinaryIO

CHUNK = 1 << 19


def lines_backwards(file: BinaryIO, end: int, longest: int) -> Iterator[tuple[int, bytes | None]]:
    """Each line before `end` with its offset, last first. A line of more than `longest` bytes comes as None."""
    pieces: list[bytes] = []
    length = 0
    while end > 0:
        start = max(0, end - CHUNK)
        file.seek(start)
        chunk = file.read(end - start)
        stop = len(chunk)
        while True:
            cut = chunk.rfind(b"\n", 0, stop) + 1
            length += stop - cut
            if length <= longest:
                pieces.append(chunk[cut:stop])
            if not cut and start:
                break
            if length:
                yield start + cut, b"".join(reversed(pieces)) if length <= longest else None
            pieces, length, stop = [], 0, cut - 1
            if not cut:
                break
        end = start
