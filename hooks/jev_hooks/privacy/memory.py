"""Values that were masked, remembered across processes as salted hashes.

A text cannot be hashed at every offset. So each value is filed under a short tag of its longest word, and only where a
word of the text has that tag is the stretch around it hashed.
"""

import os
import time
import zlib
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from jev_hooks.privacy import values
from jev_hooks.settings.config import Config
from jev_hooks.state import stored
from jev_hooks.text.json_values import Json, as_list, as_text

FORMAT = 1
MOST_VALUES = 1000
LONGEST_VALUE = 512
KEEP_DAYS = 30
#: A long random value is nearly always masked by its shape too, so a flood of them must not push out a password.
KEEP_RANDOM_DAYS = 7
LONG_RANDOM = 32
#: A password that is an ordinary word would go on taking that word out of other work.
KEEP_WORD_DAYS = 1
#: Few enough that a tag does not tell which word it came from.
TAG_BITS = 12
DIGEST_BYTES = 8
SALT_BYTES = 16

_WORDS_ONLY = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))


class Entry(NamedTuple):
    digest: str
    length: int
    #: Of the longest word: where it starts in the value, its length, and its tag.
    word_at: int
    word_length: int
    tag: int
    #: In days since 1970.
    last_day: int


def _today() -> int:
    return int(time.time() // 86_400)


def _words(text: str) -> bytes:
    """The text with a space for all but letters and digits, at the same offsets."""
    data = text.encode("ascii", "replace")
    return data.replace(b"\\n", b"  ").replace(b"\\t", b"  ").translate(_WORDS_ONLY)


def _digest(value: str, salt: str) -> str:
    from hashlib import blake2b  # Loading it takes milliseconds, and most turns hash nothing.

    return blake2b(f"{salt}{value}".encode("utf-8", "replace"), digest_size=DIGEST_BYTES).hexdigest()


def _tag(word: bytes, salt: bytes) -> int:
    return zlib.crc32(salt + word) % (1 << TAG_BITS)


def _days_to_keep(value: str) -> int:
    if value.isalpha() and values.is_ordinary(value):
        return KEEP_WORD_DAYS
    return KEEP_RANDOM_DAYS if len(value) >= LONG_RANDOM and values.looks_random(value) else KEEP_DAYS


def _entry(value: str, salt: str) -> Entry:
    words = _words(value)
    word = max(words.split(), key=len)
    tag, last_day = _tag(word, salt.encode()), _today() + _days_to_keep(value)
    return Entry(_digest(value, salt), len(value), words.find(word), len(word), tag, last_day)


def _live_entries(state: Json) -> list[Entry]:
    types = [str, int, int, int, int, int]
    rows = as_list(state.get("values")) if state.get("v") == FORMAT else []
    entries = [Entry(*row) for row in rows if list(map(type, as_list(row))) == types]
    today = _today()
    return [entry for entry in entries if entry.last_day >= today]


class Memory:
    """The file is read at the first need. If it cannot be written, values are known to this process alone."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._salt = ""
        #: By a word's length, then by its tag.
        self._index: dict[int, dict[int, list[Entry]]] | None = None

    def _load(self) -> dict[int, dict[int, list[Entry]]]:
        if self._index is None:
            state = stored.read(self._config, stored.MASKED)
            self._salt, self._index = _salt_of(state), {}
            for entry in _live_entries(state):
                self._index.setdefault(entry.word_length, {}).setdefault(entry.tag, []).append(entry)
        return self._index

    def find(self, text: str) -> Iterator[tuple[int, int]]:
        index = self._load()
        if not index:
            return
        words, salt = b" " + _words(text) + b" ", self._salt.encode()
        for word in set(words.split()):
            if len(word) in index and (entries := index[len(word)].get(_tag(word, salt))):
                yield from self._around(word, entries, words, text)

    def _around(self, word: bytes, entries: list[Entry], words: bytes, text: str) -> Iterator[tuple[int, int]]:
        whole = b" " + word + b" "
        at = words.find(whole)
        while at >= 0:
            for entry in entries:
                start = at - entry.word_at
                if start >= 0 and _digest(text[start : start + entry.length], self._salt) == entry.digest:
                    yield start, start + entry.length
            at = words.find(whole, at + 1)

    def keep(self, secrets: Collection[str]) -> None:
        fit = [secret for secret in secrets if len(secret) <= LONGEST_VALUE and _words(secret).strip()]
        if not fit:
            return
        with suppress(OSError), stored.edited(self._config, stored.MASKED) as state:
            salt = _salt_of(state) or os.urandom(SALT_BYTES).hex()
            entries = [*_live_entries(state), *(_entry(secret, salt) for secret in fit)]
            newest = sorted({entry.digest: entry for entry in entries}.values(), key=lambda entry: entry.last_day)
            state |= {"v": FORMAT, "salt": salt, "values": [list(entry) for entry in newest[-MOST_VALUES:]]}


def _salt_of(state: Json) -> str:
    salt = as_text(state.get("salt"))
    return salt if salt.isascii() else ""
