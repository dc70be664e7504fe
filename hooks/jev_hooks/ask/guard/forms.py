"""Forms of question that go to the person, whatever they are about."""

import re
from collections.abc import Iterator
from itertools import product

from jev_hooks.ask.guard.design import describes_product, lists_designs, sets_rule
from jev_hooks.ask.guard.reading import Reading, Text, clauses, tagged

_AUXILIARY = r"(?:should|shall|can|could|may|might|must|will|would|do|does|did|is|are|was|were|am|has|have)(?:n't)?"
_OPENS_WITH_AUXILIARY = rf"(?:(?:and|so|then|but|also|now) )?{_AUXILIARY}\b"
_PARTICULAR = r"(?:the|this|that|these|those|it|them|your|my|our|\d+)\b"
_DISPOSAL = rf"""(?x)
      \b(?:do|done|doing)\ (?:with|about)\b
    | \b(?:i|we|to)\ (?:handle|treat|resolve|address|deal\ with)\ {_PARTICULAR}
    | \bshould\ {_PARTICULAR}.{{0,120}}\bbe\ (?:handled|treated|resolved|addressed|dealt\ with)
    | \b(?:happens?\ (?:to|with)|becomes?\ of|what\ about|the\ plan\ for)\b
"""
#: The words before a verb whose doer is the agent.
_AGENT_WILL = r"""(?x)\b(?:
      (?:should|shall|can|could|may|do|will)\ (?:i|we)(?:\ (?:want|need)\ to)?
    | (?:want|like|prefer)(?:\ (?:me|us|claude))?\ to
    | should\ claude
    | (?:while|before|after|once|when|if)\ i(?:'ve|'m|\ have|\ am)?
)\ (?:also\ |just\ |only\ |still\ )?(?P<work>.+)"""
_WILL_BE_DONE = r"\bshould .{0,120}?\bbe (?P<work>(?:\w+ed|\w+ilt|sent|done|put)\b.*)"
_OPINION = r"\bhow (?:is|was|do you like|(?:does|do) .{1,80} (?:look|sound|seem|feel))\b"


def asks_consent(reading: Reading) -> str:
    cue = reading.text.first("consent") or reading.header.first("consent")
    # In a question on what the product does, confirming can be one of its features.
    if not cue and not describes_product(reading):
        cue = reading.text.first("confirm") or reading.header.first("confirm")
    return f"it asks for approval ({cue})" if cue else ""


def asks_for_opinion(reading: Reading) -> str:
    asks = any(text.first("opinion") or re.search(_OPINION, text.plain.lower()) for text in reading.asking)
    return "it asks what you think of the work" if asks else ""


def asks_what_next(reading: Reading) -> str:
    asks = any(text.first("next") for text in (*reading.asking, reading.header))
    return "it asks what to do next" if asks else ""


def asks_what_to_do_with(reading: Reading) -> str:
    asks = any(text.first("disposal") or re.search(_DISPOSAL, text.plain.lower()) for text in reading.asking)
    offers_to_keep = any(len(label.tokens) == 1 and label.first("keep") for label in reading.labels)
    return "it asks what to do with something" if (asks or offers_to_keep) and not sets_rule(reading) else ""


def _is_polar(sentence: Text) -> bool:
    """ "Should it be A or B?" opens as a yes/no question does, but neither word answers it."""
    if sentence.first("polar"):
        return True
    opens = any(re.match(_OPENS_WITH_AUXILIARY, clause) for clause in clauses(sentence))
    return opens and not sentence.first("or")


def _is_yes_or_no(label: Text) -> bool:
    """ "No, keep it" is a no. "No cache" names a design."""
    goes_on = len(label.tokens) > 1 and label.tokens[1].text[0].isalnum()
    return label.has_at(0, "yes") or (label.has_at(0, "no") and not goes_on)


def asks_yes_or_no(reading: Reading) -> str:
    by_question = any(map(_is_polar, reading.asking)) and not lists_designs(reading)
    asks = by_question or any(map(_is_yes_or_no, reading.labels))
    return "it is a yes/no question" if asks else ""


def _work_asked_for(reading: Reading) -> Iterator[Text]:
    """Each stretch of the question that opens with a verb of the agent's, be it "should I move" or "be moved"."""
    forms = (_AGENT_WILL,) if sets_rule(reading) else (_AGENT_WILL, _WILL_BE_DONE)
    for sentence in reading.asking:
        for clause, form in product(clauses(sentence), forms):
            if found := re.search(form, clause):
                yield tagged(found["work"])


def asks_for_other_work(reading: Reading) -> str:
    """The verb must be one of designing or writing code."""
    for work in _work_asked_for(reading):
        if work.tokens and not work.has_at(0, "build", "specify", "built"):
            return f"it asks about work other than design ({work.tokens[0].text})"
    return ""
