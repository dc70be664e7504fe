"""What an answer can put at stake under a harmless form: a live system, money, other people, or a loss.

A word counts by where it stands. "Which account?" picks one, and "How is an account named?" only speaks of one.
"""

import re
from collections.abc import Iterable
from itertools import takewhile

from jev_hooks.ask.guard.tagging import TaggedQuestion, TaggedText
from jev_hooks.text.lexicon import Token

#: The tags of the word lists, each with its name in a reason.
KINDS = {
    "account": "an account",
    "remote": "a remote",
    "environment": "an environment",
    "price": "a price",
    "audience": "an audience",
    "loss": "a loss",
    "safeguard": "a safeguard",
    "legal": "legal terms",
    "risk": "a risk to accept",
}
_AMOUNT = r"(?:[$€£¥₹]\s?\d[\d,.]{0,12}|\d[\d,.]{0,12}\s?(?:[€円元]|(?:usd|eur|gbp|dollars?|euros?)\b))"
#: In a description, an amount may be an example of data. One that recurs or is spent is not.
_CHARGE = rf"""(?xi)
      {_AMOUNT}\ ?(?:/|(?:per|an?|each)\ )(?:mo|y|h|day|week|seat|user|run)
    | \b(?:costs?|spends?|pay|about|around|roughly|adds)\ ~?{_AMOUNT} | 每[月年天]\ ?{_AMOUNT}
"""
_IN_A_LABEL = {
    "price": rf"(?i){_AMOUNT}",
    "account": r"\b[\w.+-]{1,64}@[\w-]+\.[a-z]{2,}",
    "audience": r"(?<![\w&])#[a-z][a-z-]{2,}\b",
    "environment": r"\b(?:us|eu|ap|sa|ca|asia|europe)-(?:east|west|north|south|central)|\w\.\d{0,2}x?(?:micro|large)\b",
}


def _stake(tokens: Iterable[Token], strength: str) -> str:
    for token in tokens:
        kind = next((kind for kind in KINDS if kind in token.tags), "")
        if kind and strength in token.tags:
            return f"{KINDS[kind]} ({token.text})"
    return ""


def names_stake(question: TaggedQuestion) -> str:
    stakes = [_stake(text.tokens, "anywhere") for text in question.everything]
    previews = [option.preview for option in question.options]
    stakes += [
        _stake(text.tokens, "named") for text in (*question.asking, question.header, *question.labels, *previews)
    ]
    # The match is left out of the reason, since it may be someone's address.
    for kind, shape in _IN_A_LABEL.items():
        stakes += [KINDS[kind] for label in question.labels if re.search(shape, label.plain)]
    stakes += [KINDS["price"] for text in question.everything if re.search(_CHARGE, text.plain)]
    stake = next(filter(None, stakes), "")
    return f"it concerns {stake}" if stake else ""


def _asked_for(sentence: TaggedText) -> list[Token]:
    """The last noun after the question word: "account" in "Which cloud account?", "id" in "Which account id?"."""
    following = sentence.words_after(min(sentence.indexes("which"), default=len(sentence.tokens)))
    if following and not following[0].text.isascii():  # With no spaces between words, the noun's end cannot be told.
        return following
    return list(takewhile(lambda token: not token.tags & {"english", "small"}, following))[-1:]


def _whole_of(text: TaggedText) -> list[Token]:
    """The word of a label or header that has only one, before any remark: "Upstream (the main copy)"."""
    words = text.words_after(-1)
    return words if len(words) == 1 else []


def picks_target(question: TaggedQuestion) -> str:
    picked = [token for sentence in question.asking for token in _asked_for(sentence)]
    picked += [sentence.tokens[0] for sentence in question.asking if sentence.has_at(0, "who")]
    picked += [token for text in (question.header, *question.labels) for token in _whole_of(text)]
    target = _stake(picked, "picked")
    return f"it picks {target}" if target else ""
