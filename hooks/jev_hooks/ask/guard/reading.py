"""A question as the checks see it: plain text with tagged words, and the sentences that do the asking."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from jev_hooks.ask.guard.words import chinese, english, japanese
from jev_hooks.ask.questions import Question, unmarked
from jev_hooks.text.lexicon import Lexicon, Token

#: What joins the words of a name such as `orders_prod` or `origin/main`. A full stop before a space is kept.
_JOINT = r"[`_*/\"“”]|(?<=\w)[.-](?=\w)|(?<!\w)'|'(?!\w)"
_SENTENCE_END = r"(?<=[.!])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)\s+|(?<=\?)(?![?.\w`'\")])|(?<=。)|\n"
_ASIDE = r"\([^()?]*\)"
_CLAUSE_END = r"[,;:、]|—|\s[-–]\s"


class Text(NamedTuple):
    plain: str
    tokens: list[Token]

    def first(self, *tags: str) -> str:
        """The first phrase with one of the tags, or nothing."""
        return next((token.text for token in self.tokens if not token.tags.isdisjoint(tags)), "")

    def has_at(self, at: int, *tags: str) -> bool:
        return 0 <= at < len(self.tokens) and not self.tokens[at].tags.isdisjoint(tags)


class Choice(NamedTuple):
    label: Text
    description: Text
    preview: Text


class Reading(NamedTuple):
    text: Text
    header: Text
    #: The sentences of the text that ask, without their asides.
    asking: list[Text]
    choices: list[Choice]

    @property
    def labels(self) -> list[Text]:
        return [choice.label for choice in self.choices]

    @property
    def descriptions(self) -> list[Text]:
        return [choice.description for choice in self.choices]

    @property
    def previews(self) -> list[Text]:
        return [choice.preview for choice in self.choices]


@cache
def _lexicon() -> Lexicon:
    return Lexicon([english.WORDS, chinese.WORDS, japanese.WORDS])


def tagged(raw: str) -> Text:
    """Full-width letters and invisible characters are undone, so that they hide no word."""
    visible = "".join(char for char in unicodedata.normalize("NFKC", raw) if unicodedata.category(char) != "Cf")
    plain = visible.replace("’", "'").strip()
    return Text(plain, _lexicon().tag(re.sub(_JOINT, " ", plain)))


def clauses(sentence: Text) -> list[str]:
    """In lower case, with single spaces."""
    parts = re.split(_CLAUSE_END, re.sub(r"[*`]", "", sentence.plain.lower()))
    return [" ".join(part.split()) for part in parts if part.strip()]


def _asking(text: str) -> list[str]:
    """The sentences with a question mark. Where there is none, the last sentence asks."""
    sentences = [part for part in re.split(_SENTENCE_END, re.sub(_ASIDE, " ", text)) if part.strip()]
    return [sentence for sentence in sentences if "?" in sentence] or sentences[-1:]


def _without_numbering(label: str) -> str:
    return re.sub(r"(?i)^\W*(?:(?:option )?[a-z0-9][.):]\s+)?", "", label, count=1) or label


def read(question: Question) -> Reading:
    text = tagged(question.text)
    choices = []
    for option in question.options:
        label = tagged(unmarked(option.label))
        # The plain label keeps its first sign, which may be that of a command.
        words = tagged(_without_numbering(label.plain)).tokens
        choices.append(Choice(Text(label.plain, words), tagged(option.description), tagged(option.preview)))
    return Reading(text, tagged(question.header), [tagged(sentence) for sentence in _asking(text.plain)], choices)
