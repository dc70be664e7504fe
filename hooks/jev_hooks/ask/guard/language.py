"""The guard reads English, Chinese and Japanese. In any other language it could not see an approval."""

import unicodedata
from itertools import pairwise

from jev_hooks.ask.guard.tagging import TaggedQuestion, TaggedText
from jev_hooks.text.lexicon import has_han, has_kana

#: How Unicode's names begin for the letters of the three languages.
_READABLE_SCRIPTS = ("LATIN", "CJK", "HIRAGANA", "KATAKANA", "IDEOGRAPHIC")


def _is_other_script(char: str) -> bool:
    return not char.isascii() and char.isalpha() and not unicodedata.name(char, "").startswith(_READABLE_SCRIPTS)


def _is_foreign(text: TaggedText) -> bool:
    has_foreign_word = any(map(all, pairwise(map(_is_other_script, text.plain))))  # One letter, as in "5 μs", is none.
    return has_foreign_word or len(text.indexes("foreign")) > len(text.indexes("english"))


def _is_known(text: TaggedText) -> bool:
    return has_han(text.plain) or has_kana(text.plain) or bool(text.first("english", "or"))


def unreadable(question: TaggedQuestion) -> str:
    """Languages in Latin letters are told apart by their commonest words, so a name such as "café" changes nothing."""
    prose = [question.text, question.header, *question.described]
    is_read = any(map(_is_known, prose)) and not any(map(_is_foreign, prose))
    return "" if is_read else "it is not all in English, Chinese or Japanese"
