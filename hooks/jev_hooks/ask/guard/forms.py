"""Forms of question and of option that ask for approval, whatever they are about."""

import re

from jev_hooks.ask.guard.tagging import TaggedQuestion, TaggedText, clauses

_AUXILIARY = r"(?:should|shall|can|could|may|might|must|will|would|do|does|did|is|are|was|were|am|has|have)(?:n't)?"
_OPENS_WITH_AUXILIARY = rf"(?:(?:and|so|then|but|also|now) )?{_AUXILIARY}\b"
_SPEAKERS = r"\b(?:i|me|we|you)\b"
_OR_NOTHING = r"\bor (?:just |should i )?(?:leave|wait|stop|skip|hold)\b"
_DISPOSAL = r"\b(?:(?:i|we|to) do|be done) (?:with|about)\b"
#: "The" points at things that are at hand. "How should I handle an empty row?" asks for a rule.
_FATE = r"""(?x)
      \b(?:(?:do|done|deal|happens?)\ (?:with|about|to)|what\ about|handle|treat)\ (?:the|these|those|your)\b
    | \b(?:the|these|those|your)\ .{1,60}\ (?:handled|treated|dealt\ with)\b
"""
_OPINION = r"\bhow (?:is|was|do you like|(?:does|do) .{1,80} (?:look|sound|seem|feel))\b"
_ANY_CASE = r"""(?x)
      \b(?:when|whenever|if|handle|treat)\ (?:\w+ing\ )?(?:an?|any)\b
    | \b(?:can|should)\ (?:an?|users)\b
"""
_HERE_AND_NOW = r"\b(?:you|your|now|today|tonight)\b"
#: With no more options than this, they stand for a yes and a no whatever their words.
YES_AND_NO = 2
#: The tokens after a verb such as "start" in which the work is named.
WORK_REACH = 3


def asks_consent(question: TaggedQuestion) -> str:
    cues = [text.first("approval") for text in question.everything]
    cues += [text.first("consent") for text in (*question.asking, question.header, *question.labels)]
    cues += [text.first("confirm") for text in (*question.asking, question.header) if text.has_at(0, "confirm")]
    cue = next(filter(None, cues), "")
    return f"it asks for approval ({cue})" if cue else ""


def asks_for_opinion(question: TaggedQuestion) -> str:
    asks = any(text.first("opinion") or re.search(_OPINION, text.plain.lower()) for text in question.asking)
    return "it asks what you think of the work" if asks else ""


def asks_what_to_do_with(question: TaggedQuestion) -> str:
    """Where one option is to keep a thing, another is not to."""
    asks = any(text.first("disposal") or re.search(_DISPOSAL, text.plain.lower()) for text in question.asking)
    keeping = [label for label in question.labels if label.has_at(0, "keep")]
    keeps_it = any(len(label.tokens) == 1 or label.has_at(1, "object") for label in keeping)
    about_things = [text for text in question.asking if text.first("valuable", "stale")]
    asks_fate = any(text.first("disposal") or re.search(_FATE, text.plain.lower()) for text in about_things)
    return "it asks whether to keep something" if keeps_it or (asks and keeping) or asks_fate else ""


def sets_rule(question: TaggedQuestion) -> bool:
    """Whether it asks about any case of a kind, as in "an empty row". Its options then say what the product does."""
    sentences = [sentence.plain.lower() for sentence in question.asking]
    are_general = [re.search(_ANY_CASE, words) and not re.search(_HERE_AND_NOW, words) for words in sentences]
    return bool(are_general) and all(are_general)


def _is_polar(sentence: TaggedText, options: int) -> bool:
    """Whether yes or no answers the sentence.

    Neither answers "Should it be A or B?", nor "Should a tag have a colour?" over "Fixed", "Chosen" and "Hashed".
    """
    if sentence.first("polar"):
        return True
    opens = any(re.match(_OPENS_WITH_AUXILIARY, clause) for clause in clauses(sentence)) or sentence.has_at(0, "offer")
    words = sentence.plain.lower()
    is_personal = re.search(_SPEAKERS, words)
    offers_two = sentence.first("or") and not (is_personal and re.search(_OR_NOTHING, words))
    lists_designs = options > YES_AND_NO and not is_personal
    return opens and not offers_two and not lists_designs


def _is_yes_or_no(label: TaggedText) -> bool:
    """Whether the label says yes or no. "No, keep it" does, and "No cache" names a design."""
    goes_on = len(label.tokens) > 1 and label.tokens[1].text[0].isalnum()
    return label.has_at(0, "yes") or (label.has_at(0, "no") and not goes_on)


def asks_yes_or_no(question: TaggedQuestion) -> str:
    by_question = any(_is_polar(sentence, len(question.options)) for sentence in question.asking)
    return "it is a yes/no question" if by_question or any(map(_is_yes_or_no, question.labels)) else ""


def _is_go_ahead(label: TaggedText) -> bool:
    """Whether it starts or stops the work as a whole: "Implement it", "Run the plan", but not "Start with the API"."""
    names_the_work = any(label.has_at(at, "work") for at in range(1, WORK_REACH + 1))
    is_about_all = len(label.tokens) == 1 or label.has_at(1, "object") or names_the_work
    return label.has_at(0, "assent") or (label.has_at(0, "begin") and is_about_all)


def gives_go_ahead(question: TaggedQuestion) -> str:
    label = next(filter(_is_go_ahead, question.labels), None)
    return f"an option gives or withholds a go-ahead ({label.tokens[0].text})" if label else ""
