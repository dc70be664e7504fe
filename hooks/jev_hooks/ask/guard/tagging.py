"""A question as the checks see it: plain text with tagged words, and the sentences that do the asking."""

import re
import unicodedata
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from jev_hooks.ask.guard.words import chinese, english, japanese
from jev_hooks.ask.questions import Question, unmarked
from jev_hooks.text.lexicon import Lexicon, Token

#: What joins the words of a name such as `orders_prod` or `origin/main`. A full stop before a space is kept.
_JOINT = r"[`_*/\"“”]|(?<=\w)[.-](?=\w)|(?<!\w)'|'(?!\w)"
_SENTENCE_END = r"(?<=[.!])(?<!e\.g\.)(?<!i\.e\.)(?<!vs\.)\s+|(?<=\?)(?![?.\w`'\")])|(?<=。)|\n"
_ASIDE = r"\([^()?]*\)"
#: Words that belong together, such as a verb and its object, are at most this many tokens apart.
REACH = 4


class TaggedText(NamedTuple):
    plain: str
    tokens: list[Token]

    def first(self, *tags: str) -> str:
        """The first phrase with one of the tags, or nothing."""
        return next((token.text for token in self.tokens if not token.tags.isdisjoint(tags)), "")

    def indexes(self, *tags: str) -> list[int]:
        return [at for at in range(len(self.tokens)) if self.has_at(at, *tags)]

    def has_at(self, at: int, *tags: str) -> bool:
        return 0 <= at < len(self.tokens) and not self.tokens[at].tags.isdisjoint(tags)

    def words_after(self, at: int) -> list[Token]:
        """The tokens within reach after this one, up to any punctuation."""
        return list(takewhile(lambda token: token.text[0].isalnum(), self.tokens[at + 1 : at + 1 + REACH]))

    def opens_clause(self, at: int) -> bool:
        """Whether the token is the first, or follows punctuation."""
        return at == 0 or not self.tokens[at - 1].text[-1].isalnum()


class TaggedOption(NamedTuple):
    label: TaggedText
    description: TaggedText
    preview: TaggedText


class TaggedQuestion(NamedTuple):
    text: TaggedText
    header: TaggedText
    #: The sentences of the text that ask, without their asides.
    asking: list[TaggedText]
    options: list[TaggedOption]

    @property
    def labels(self) -> list[TaggedText]:
        return [option.label for option in self.options]

    @property
    def described(self) -> list[TaggedText]:
        """Every label and description."""
        return [text for option in self.options for text in (option.label, option.description)]

    @property
    def offered(self) -> list[TaggedText]:
        """Every label, description and preview."""
        return [text for option in self.options for text in option]

    @property
    def everything(self) -> list[TaggedText]:
        return [self.text, self.header, *self.offered]


@cache
def _lexicon() -> Lexicon:
    return Lexicon([english.WORDS, chinese.WORDS, japanese.WORDS])


def tagged(raw: str) -> TaggedText:
    """Full-width letters and invisible characters are undone, so that they hide no word."""
    visible = "".join(char for char in unicodedata.normalize("NFKC", raw) if unicodedata.category(char) != "Cf")
    plain = visible.replace("’", "'").strip()
    return TaggedText(plain, _lexicon().tag(re.sub(_JOINT, " ", plain).replace("\n", " ; ")))


def _asking(text: str) -> list[str]:
    """The sentences with a question mark. Where there is none, the last sentence asks."""
    sentences = [part for part in re.split(_SENTENCE_END, re.sub(_ASIDE, " ", text)) if part.strip()]
    return [sentence for sentence in sentences if "?" in sentence] or sentences[-1:]


def _without_numbering(label: str) -> str:
    return re.sub(r"(?i)^\W*(?:(?:option )?[a-z0-9][.):]\s+)?", "", label, count=1) or label


def tag_question(question: Question) -> TaggedQuestion:
    text = tagged(question.text)
    options = []
    for option in question.options:
        label = tagged(unmarked(option.label))
        # The plain label keeps its first sign, which may be that of a command.
        words = tagged(_without_numbering(label.plain)).tokens
        options.append(TaggedOption(TaggedText(label.plain, words), tagged(option.description), tagged(option.preview)))
    return TaggedQuestion(
        text, tagged(question.header), [tagged(sentence) for sentence in _asking(text.plain)], options
    )
