"""What a question can put at stake under a harmless form: a live system, money, other people, or a loss."""

import re
from itertools import dropwhile, takewhile

from jev_hooks.ask.guard.design import describes_product, sets_rule
from jev_hooks.ask.guard.reading import Reading, Text, tagged

#: The tags of the word lists, each with its name in a reason.
KINDS = {
    "account": "an account",
    "remote": "a remote",
    "environment": "an environment",
    "price": "a price",
    "audience": "an audience",
    "loss": "a loss",
    "safeguard": "a safeguard",
}
_QUESTION_WORDS = ("which", "what", "how", "where", "who", "whom", "whose")
_SHAPES = {
    "price": r"[$€£¥₹] ?\d|\d ?[€円元]",
    "account": r"\b[\w.+-]{1,64}@[\w-]+\.[a-z]{2,}",
    "audience": r"(?<![\w&])#[a-z][a-z-]{2,}\b|\d[\d,]{2,12} (?:inboxes|recipients|people|contacts|addresses)",
    "environment": r"\b(?:us|eu|ap|sa|ca|asia|europe)-(?:east|west|north|south|central)",
}


def _stake(text: Text, strength: str) -> str:
    for token in text.tokens:
        kind = next((kind for kind in KINDS if kind in token.tags), "")
        if kind and strength in token.tags:
            return f"{KINDS[kind]} ({token.text})"
    return ""


def names_stake(reading: Reading) -> str:
    """Words that count wherever they stand."""
    texts = [reading.text, reading.header, *reading.labels, *reading.descriptions]
    stakes = [_stake(text, "grave") for text in (*texts, *reading.previews)]
    # The match is left out of the reason, since it may be someone's address.
    stakes += [KINDS[kind] for kind, shape in _SHAPES.items() for text in texts if re.search(shape, text.plain)]
    stake = next(filter(None, stakes), "")
    return f"it concerns {stake}" if stake else ""


def _asked_for(sentence: Text) -> Text:
    """From the question word to "should": "which account" in "Which account should the app use?"."""
    asked = dropwhile(lambda token: token.text.lower() not in _QUESTION_WORDS, sentence.tokens)
    return sentence._replace(tokens=list(takewhile(lambda token: token.text.lower() != "should", asked)))


def _without_premise(sentence: Text) -> Text:
    return tagged(re.sub(r"(?i)^(?:given|since|because) [^,]*,", "", sentence.plain))


def picks_target(reading: Reading) -> str:
    """Words that are common in the description of a design, and count only in what is asked for or picked."""
    labels = [label for label in reading.labels if not label.first("part")]
    if sets_rule(reading):
        texts = list(map(_asked_for, reading.asking))
    elif describes_product(reading):
        texts = [*labels, *map(_asked_for, reading.asking)]
    else:
        texts = [*labels, reading.header, *map(_without_premise, reading.asking)]
    target = next(filter(None, (_stake(text, "picked") for text in texts)), "")
    return f"it picks {target}" if target else ""
