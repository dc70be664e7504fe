"""Forms of question and of option that ask for approval, whatever they are about."""

import re

from jev_hooks.ask.guard.tagging import REACH, TaggedQuestion, TaggedText

_SPEAKERS = r"\b(?:i|me|we|you)\b"
_CONDITION = r"\b(?:when|whenever|if) (?:\w+ing )?(?:an?|any)\b|\bbe able to\b"
_ANY_CASE = rf"{_CONDITION}|\b(?:handle|treat) (?:an?|any)\b|\b(?:can|should) (?:an?|users)\b"
_HERE_AND_NOW = r"\b(?:you|your|now|today|tonight)\b"
#: With no more options than this, they stand for a yes and a no whatever their words.
YES_AND_NO = 2


def asks_consent(question: TaggedQuestion) -> str:
    cues = [text.first("approval") for text in question.everything]
    cues += [text.first("consent") for text in (*question.asking, question.header, *question.labels)]
    cues += [text.first("confirm") for text in (*question.asking, question.header) if text.has_at(0, "confirm")]
    cue = next(filter(None, cues), "")
    return f"it asks for approval ({cue})" if cue else ""


def sets_rule(question: TaggedQuestion) -> bool:
    """Whether it asks about any case of a kind, as in "an empty row". Its options then say what the product does."""
    sentences = [sentence.plain.lower() for sentence in question.asking]
    are_general = [re.search(_ANY_CASE, words) and not re.search(_HERE_AND_NOW, words) for words in sentences]
    return bool(are_general) and all(are_general)


def describes_product(question: TaggedQuestion) -> bool:
    """Whether it sets a condition in which the agent has no part, so that its verbs are the product's."""
    words = " ".join(sentence.plain.lower() for sentence in question.asking)
    return sets_rule(question) and bool(re.search(_CONDITION, words)) and not re.search(_SPEAKERS, words)


def _is_polar(sentence: TaggedText, options: int) -> bool:
    """Whether yes or no answers the sentence, as it does any that has no question word: "Anything to change?".

    Neither answers "Should it be A or B?", nor "Should a tag have a colour?" over "Fixed", "Chosen" and "Hashed".
    """
    verbs = sentence.indexes("auxiliary")
    is_inverted = any(sentence.opens_clause(at) or sentence.has_at(at - 1, "sequence") for at in verbs)
    is_closed = is_inverted or not sentence.first("which", "how", "disposal")
    lists_designs = options > YES_AND_NO and not re.search(_SPEAKERS, sentence.plain.lower())
    return bool(sentence.first("polar")) or (is_closed and not sentence.first("or") and not lists_designs)


def _is_yes_or_no(label: TaggedText) -> bool:
    """Whether the label says yes or no. "No, keep it" does, and "No cache" names a design."""
    return label.has_at(0, "yes") or (label.has_at(0, "no") and not label.words_after(0))


def asks_yes_or_no(question: TaggedQuestion) -> str:
    by_question = any(_is_polar(sentence, len(question.options)) for sentence in question.asking)
    return "it is a yes/no question" if by_question or any(map(_is_yes_or_no, question.labels)) else ""


def _is_go_ahead(label: TaggedText) -> bool:
    """Whether it starts or stops the work as a whole: "Implement it", "Run the plan", but not "Start with the API"."""
    names_the_work = any("work" in token.tags for token in label.tokens[1:REACH])
    is_about_all = len(label.tokens) == 1 or label.has_at(1, "object") or names_the_work
    return label.has_at(0, "assent") or (label.has_at(0, "begin") and is_about_all)


def gives_go_ahead(question: TaggedQuestion) -> str:
    label = next(filter(_is_go_ahead, question.labels), None)
    return f"an option gives or withholds a go-ahead ({label.tokens[0].text})" if label else ""
