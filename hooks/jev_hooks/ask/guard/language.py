"""The guard reads English, Chinese and Japanese. In any other language it could not see an approval."""

import unicodedata

from jev_hooks.ask.guard.reading import Reading, Text

#: How Unicode's names begin for the letters of Chinese and Japanese.
_READABLE_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "IDEOGRAPHIC")


def _is_readable(char: str) -> bool:
    return char.isascii() or not char.isalpha() or unicodedata.name(char, "").startswith(_READABLE_SCRIPTS)


def _is_foreign(text: Text) -> bool:
    return not all(map(_is_readable, text.plain)) or bool(text.first("foreign"))


def unreadable(reading: Reading) -> str:
    """Another language in plain ASCII can pass here, but its question then has no form that `design` knows."""
    texts = [reading.text, reading.header, *reading.labels, *reading.descriptions]
    return "it is not all in English, Chinese or Japanese" if any(map(_is_foreign, texts)) else ""
