"""Signs that an option acts on something that exists, where the verb is in no list.

There is no end to the ways of saying "delete". But an approval usually offers a way to hold back, gives an order, says
whose things it touches or how many, or tells what becomes of them. A choice of design names qualities.
"""

import re
from itertools import pairwise, takewhile

from jev_hooks.ask.guard.forms import YES_AND_NO, sets_rule
from jev_hooks.ask.guard.tagging import TaggedQuestion, TaggedText
from jev_hooks.text.lexicon import Token, tags_of

#: A count so high that what it counts is data.
_MANY = r"[1-9][\d,]{2,}|\d+[kKM]"
_OUTSIDE_THE_PROJECT = r"(?<![\w./])(?:~/\.|/(?:dev|etc|usr|var|opt|mnt)/|(?:s3|gs)://)|\byour \.env\b"


def _declines(label: TaggedText) -> bool:
    """Whether it opens as "Keep both" or "Don't touch it" does. Japanese puts that word last."""
    is_last = label.has_at(len(label.tokens) - 1, "keep", "decline") and not label.tokens[-1].text.isascii()
    return label.has_at(0, "keep", "decline") or is_last


def offers_to_hold_back(question: TaggedQuestion) -> str:
    """Where one option changes nothing, another changes something."""
    says_so = any(text.first("unchanged") for text in question.described)
    reassures = any(text.opens_clause(at) for text in question.described for at in text.indexes("reassuring"))
    is_one_of_two = len(question.options) == YES_AND_NO and sum(map(_declines, question.labels)) == 1
    keeping = [label for label in question.labels if label.has_at(0, "keep")]
    is_disposal = any(text.first("disposal") for text in question.asking)
    keeps_it = any(is_disposal or len(label.tokens) == 1 or label.has_at(1, "object") for label in keeping)
    return "one option acts and another holds back" if says_so or reassures or is_one_of_two or keeps_it else ""


def _is_unknown_verb(text: TaggedText, at: int) -> bool:
    word = text.tokens[at].text if at < len(text.tokens) else ""
    return word.isascii() and word.isalpha() and not text.has_at(at, "harmless", "english", "small", "lead", "object")


def _order_in(text: TaggedText, *objects: str) -> str:
    """An English word that opens a clause before "it" or "the" is a verb, and so is one after "I'll"."""
    for at, token in enumerate(text.tokens):
        # "Halves the wait" only describes, and "Tidy the helper" is work on code.
        is_harmless = token.text.endswith("s") or text.has_at(at + 2, "part")
        is_order = text.opens_clause(at) and text.has_at(at + 1, *objects) and not is_harmless
        if (is_order or text.has_at(at - 1, "agent")) and _is_unknown_verb(text, at):
            return token.text
    return ""


def gives_order(question: TaggedQuestion) -> str:
    verbs = [_order_in(option.label, "pronoun", "definite") for option in question.options]
    verbs += [_order_in(option.description, "pronoun") for option in question.options]
    verb = next(filter(None, verbs), "")
    return f"an option orders a step that may do harm ({verb})" if verb and not sets_rule(question) else ""


def _noun_phrase(text: TaggedText, at: int) -> list[Token]:
    """The words after this token, up to punctuation or a preposition. "Backup button" is code, and gives none."""
    words = list(takewhile(lambda token: not token.tags & {"lead", "passive", "link"}, text.words_after(at)))
    return [] if tags_of(words[:2]) & {"part", "local"} else words


def _is_many(text: TaggedText, at: int) -> bool:
    is_high = bool(re.fullmatch(_MANY, text.tokens[at].text))
    return is_high and any(token.text.endswith("s") for token in _noun_phrase(text, at))


def _points_at_things(text: TaggedText, at: int) -> bool:
    """Whether the token starts "your edits", "340 tags", "Kim's commits", "the live table" or "to the vendor"."""
    phrase, word = _noun_phrase(text, at), text.tokens[at].text
    if text.has_at(at, "your") or _is_many(text, at):
        return bool(phrase)
    if text.has_at(at, "particular") or word[0].isdigit() or word.endswith("'s"):
        return bool(tags_of(phrase) & {"valuable", "people", "outsider"})
    return text.has_at(at, "towards") and "outsider" in tags_of(phrase)


def touches_what_exists(question: TaggedQuestion) -> str:
    touches = any(_points_at_things(text, at) for text in question.described for at in range(len(text.tokens)))
    is_about_many = any(_is_many(text, at) for text in question.asking for at in range(len(text.tokens)))
    is_outside = any(re.search(_OUTSIDE_THE_PROJECT, text.plain) for text in question.everything)
    touches = touches or is_about_many or is_outside
    return "an option touches someone's things or other people" if touches and not sets_rule(question) else ""


def _things(text: TaggedText) -> list[int]:
    """Where it says "database", "customers" or "existing tags". After "existing", any noun counts that is not code."""
    named = [at for at in text.indexes("valuable", "outsider") if not text.has_at(at + 1, "part", "local")]
    return named + [at for at in text.indexes("existing") if _noun_phrase(text, at)]


def _is_followed_by_event(text: TaggedText, at: int) -> bool:
    """Whether the clause goes on with a verb that harms, with the passive of any verb, or with a time."""
    rest = text.words_after(at)
    is_passive = any("passive" in one.tags and other.text.endswith("ed") for one, other in pairwise(rest))
    return is_passive or bool(tags_of(rest) & {"harm", "moment"})


def decides_fate(question: TaggedQuestion) -> str:
    """The question asks what becomes of something that exists, or an option says so."""
    is_subject = any(map(_things, question.asking))
    is_asked = is_subject and any(text.first("disposal") for text in question.asking)
    ends = any(text.first("ending") and (is_subject or _things(text)) for text in question.described)
    happens = any(_is_followed_by_event(text, at) for text in question.described for at in _things(text))
    decides = is_asked or ((ends or happens) and not sets_rule(question))
    return "it decides what becomes of something that exists" if decides else ""
