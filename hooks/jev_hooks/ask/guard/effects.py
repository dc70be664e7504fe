"""Signs that an option acts on something that exists, where the verb is in no list.

There is no end to the ways of saying "delete". But an approval usually offers a way to hold back, or gives an order,
or says whose things it touches or how many, and a choice of design seldom does.
"""

import re

from jev_hooks.ask.guard.forms import YES_AND_NO, sets_rule
from jev_hooks.ask.guard.tagging import TaggedQuestion, TaggedText

#: A clause such as "Nothing leaves the laptop", or "Safe" alone.
_REASSURANCE = (
    r"(?i)(?:^|[.,;] )(?:nothing (?!more|else|extra|to )|(?:safer?|safest|harmless|安全(?:です)?)(?:[.。]|$))"
)
#: The tokens after "your", a number or "to" in which the noun is named.
NOUN_REACH = 3


def _declines(label: TaggedText) -> bool:
    """Whether it opens as "Keep both" or "Don't touch it" does. Japanese puts that word last."""
    is_last = label.has_at(len(label.tokens) - 1, "keep", "decline") and not label.tokens[-1].text.isascii()
    return label.has_at(0, "keep", "decline") or is_last


def offers_to_hold_back(question: TaggedQuestion) -> str:
    """Where one option changes nothing, another changes something."""
    says_so = any(text.first("unchanged") or re.search(_REASSURANCE, text.plain) for text in question.described)
    is_one_of_two = len(question.options) == YES_AND_NO and sum(map(_declines, question.labels)) == 1
    return "one option acts and another holds back" if says_so or is_one_of_two else ""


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
    if sets_rule(question):
        return ""
    verbs = [_order_in(option.label, "pronoun", "definite") for option in question.options]
    verbs += [_order_in(option.description, "pronoun") for option in question.options]
    verb = next(filter(None, verbs), "")
    return f"an option orders a step that is not known to be harmless ({verb})" if verb else ""


def _precedes(text: TaggedText, at: int, *tags: str) -> bool:
    """Whether the noun phrase after this token has one of the tags. "The backup button" names only a button."""
    for near in range(at + 1, min(at + 1 + NOUN_REACH, len(text.tokens))):
        if text.has_at(near, *tags):
            return not text.has_at(near + 1, "part")
        if text.opens_clause(near + 1) or text.has_at(near, "lead"):
            break
    return False


def _points_at_things(text: TaggedText, at: int) -> bool:
    """Whether the token starts "your edits", "Kim's commits", "27 backups", "the live table" or "to the vendor"."""
    if text.has_at(at, "your"):
        return not _precedes(text, at, "part", "taste")
    word = text.tokens[at].text
    if text.has_at(at, "particular") or word[0].isdigit() or word.endswith("'s"):
        return _precedes(text, at, "valuable", "people", "outsider")
    return text.has_at(at, "towards") and _precedes(text, at, "outsider")


def touches_what_exists(question: TaggedQuestion) -> str:
    touches = any(_points_at_things(text, at) for text in question.described for at in range(len(text.tokens)))
    return "an option touches someone's things or other people" if touches and not sets_rule(question) else ""
