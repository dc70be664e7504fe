"""Secret values, remembered across processes by where they stand in a transcript.

Nothing is stored that was computed from a value's characters, so the file cannot confirm a guess at one. A value is
forgotten when its transcript is deleted.
"""

import json
import os
import time
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from jev_hooks.privacy import values
from jev_hooks.settings.config import Config
from jev_hooks.state import stored
from jev_hooks.text.json_values import Json, as_list, encode

FORMAT = 2
MOST_VALUES = 300
LONGEST_VALUE = 512
KEEP_DAYS = 30
#: A flood of long random values must not push out a password.
KEEP_RANDOM_DAYS = 7
LONG_RANDOM = 32
#: A password that is an ordinary word or a short number would go on taking that out of other work.
KEEP_WORD_DAYS = 1
#: A transcript is only ever appended to. Its first bytes, which hold ids and a time, show that it is the same one.
OPENING_BYTES = 80


class ValueLocation(NamedTuple):
    path: str
    #: A checksum of the file's first bytes.
    opening: int
    #: The value's bytes in the file, where it is part of a JSON string.
    start: int
    end: int
    #: In days since 1970.
    last_day: int


def _today() -> int:
    return int(time.time() // 86_400)


def _days_to_keep(value: str) -> int:
    if (value.isalpha() or value.isdigit()) and values.is_ordinary(value):
        return KEEP_WORD_DAYS
    return KEEP_RANDOM_DAYS if len(value) >= LONG_RANDOM and values.looks_random(value) else KEEP_DAYS


@contextmanager
def mapped(path: str) -> Iterator[bytes]:
    """A file's bytes, to slice and search without reading them all. Raises OSError, or ValueError if it is empty."""
    import mmap

    descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    try:
        with mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ) as content:
            yield content  # type: ignore[misc]
    finally:
        os.close(descriptor)


def as_in_transcript(value: str) -> bytes:
    return encode(value)[1:-1]


def _locations(state: Json) -> list[ValueLocation]:
    rows = [row for row in as_list(state.get("locations")) if list(map(type, row)) == [str, int, int, int, int]]
    return [location for row in rows if (location := ValueLocation(*row)).last_day >= _today()]


def _values_at(locations: list[ValueLocation]) -> dict[str, ValueLocation]:
    by_path: dict[str, list[ValueLocation]] = {}
    for location in locations:
        by_path.setdefault(location.path, []).append(location)
    found = {}
    for path, own in by_path.items():
        with suppress(OSError, ValueError), mapped(path) as content:
            opening = zlib.crc32(content[:OPENING_BYTES])
            for location in own:
                if location.opening == opening and (spelled := content[location.start : location.end]):
                    found[json.loads(b'"%b"' % spelled)] = location
    return found


def _locate(secrets: Collection[str], files: Iterable[str]) -> dict[str, ValueLocation]:
    found: dict[str, ValueLocation] = {}
    for path in files:
        with suppress(OSError, ValueError), mapped(path) as content:
            opening = zlib.crc32(content[:OPENING_BYTES])
            for secret in secrets:
                spelled = as_in_transcript(secret)
                if secret not in found and (start := content.rfind(spelled)) >= OPENING_BYTES:
                    found[secret] = ValueLocation(os.path.abspath(path), opening, start, start + len(spelled), 0)
        if len(found) == len(secrets):
            break
    return found


class Memory:
    """The secret values that hooks have learned.

    If its file cannot be written, values are known to this process alone.
    """

    def __init__(self, config: Config) -> None:
        self._config = config

    def recall(self) -> list[str]:
        state = stored.read(self._config, stored.MASKED)
        if state and state.get("v") != FORMAT:  # Format 1 held hashes, against which guesses can be tested.
            with suppress(OSError), stored.edited(self._config, stored.MASKED) as state:
                state.clear()
        return list(_values_at(_locations(state)))

    def keep(self, secrets: Collection[str], files: Iterable[str]) -> None:
        """Remember those of the values that stand in one of these transcripts."""
        fit = sorted((secret for secret in secrets if len(secret) <= LONGEST_VALUE), key=_days_to_keep)[-MOST_VALUES:]
        if not fit:
            return
        with suppress(OSError), stored.edited(self._config, stored.MASKED) as state:
            kept = _values_at(_locations(state))
            kept |= _locate([secret for secret in fit if secret not in kept], files)
            for secret in kept.keys() & fit:
                kept[secret] = kept[secret]._replace(last_day=_today() + _days_to_keep(secret))
            newest = sorted(kept.values(), key=lambda location: location.last_day)[-MOST_VALUES:]
            state.clear()
            state |= {"v": FORMAT, "locations": [list(location) for location in newest]}
