"""What a choice about design looks like: the form of an open choice, and a subject in the code or the product."""

import re

from jev_hooks.ask.guard.reading import Reading, Text, clauses

_OPEN_CHOICE = r"""(?x)
      (?:(?:in|on|at|for|with|by|and|so)\ )?(?:which|what|where|how)\b
    | when\ should\b
    | (?:choose|pick|select)\b
"""
#: The condition of a rule speaks of any case ("when a file is empty"), not of this one ("when the job is done").
_ANY_CASE = r"\b(?:when|whenever|if) (?:\w+ing )?(?:an?|any|two|several|multiple|someone|no)\b"
_SHOULD_SUBJECT = r"\bshould (?:(?:the|an?|each|every) )?(?:[\w-]+ ){0,2}?"
_PERSON = r"(?:user|visitor|caller|recipient|member|player|reader)s?"
_PROGRAM = r"(?:app|api|ui|cli|client|function|method|endpoint|parser|page|form|component|library|handler)"
_PRODUCT = rf"(?:{_PERSON}|{_PROGRAM})\b"
#: In "Where should the app run?" the product is the subject, but it is the agent who acts.
_DONE_TO_IT = r"(?:be|go|get|run|land|ship|launch|release|point|connect)"
_PRODUCT_ACTS = rf"{_SHOULD_SUBJECT}{_PRODUCT} (?!(?:\w+ )?{_DONE_TO_IT}\b)"
_PRODUCT_MAY = rf"^can (?:an? )?{_PRODUCT}|\bshould (?:the user be|.{{1,40}} be able to)\b"
_WHEN_PRODUCT = rf"\b(?:when|if) (?:the )?{_PRODUCT}"
_GENERAL = (_ANY_CASE, _PRODUCT_ACTS, _PRODUCT_MAY, _WHEN_PRODUCT)
#: "How should errors be handled?" is about a kind of thing. With "the" it would be about some that are at hand.
_KIND_OF_THING = r"\bshould (?!(?:the|this|that|these|those|it|they|our|we|\d+) ).{1,60} be handled|\bshould there be\b"
_HERE_AND_NOW = r"\b(?:i|me|my|you|your|(?<!for )now|today|tonight)\b"
#: Where the question names no subject of design, this many options must.
ENOUGH_OPTIONS = 2
#: With no more options than this, they stand for a yes and a no whatever their words.
YES_AND_NO = 2


def _is_rule(sentence: Text) -> bool:
    words = sentence.plain.lower()
    is_general = any(re.search(form, words) for form in _GENERAL) or sentence.first("product")
    return bool(is_general) and not re.search(_HERE_AND_NOW, words)


def _is_specification(sentence: Text) -> bool:
    words = [token.text.lower() for token in sentence.tokens]
    if "should" not in words or re.search(_HERE_AND_NOW, sentence.plain.lower()):
        return False
    rest = sentence._replace(tokens=sentence.tokens[words.index("should") :])
    weighs_parts = rest.first("or") and rest.first("design", "part") and not rest.has_at(1, "lead")
    return bool(rest.first("specify") or weighs_parts or re.search(_KIND_OF_THING, sentence.plain.lower()))


def sets_rule(reading: Reading) -> bool:
    """It asks what the product does when it is used: "What happens when a user signs out?"."""
    return bool(reading.asking) and all(map(_is_rule, reading.asking))


def describes_product(reading: Reading) -> bool:
    """It sets a rule, or asks how a thing is made: "How should a tag be stored?". Its verbs are not the agent's."""
    return bool(reading.asking) and all(_is_rule(text) or _is_specification(text) for text in reading.asking)


def lists_designs(reading: Reading) -> bool:
    """ "Should a tag have a colour?" over "Fixed", "Chosen" and "Hashed" is a choice, though it opens as a yes/no."""
    return describes_product(reading) and len(reading.choices) > YES_AND_NO


def _is_choice(sentence: Text) -> bool:
    return bool(sentence.first("which", "or")) or any(re.match(_OPEN_CHOICE, clause) for clause in clauses(sentence))


def _has_design_subject(reading: Reading) -> bool:
    if describes_product(reading) or any(sentence.first("design", "part") for sentence in reading.asking):
        return True
    on_design = [choice for choice in reading.choices if any(text.first("design", "part") for text in choice)]
    return len(on_design) >= ENOUGH_OPTIONS


def not_recognised(reading: Reading) -> str:
    is_choice = lists_designs(reading) or (bool(reading.asking) and all(map(_is_choice, reading.asking)))
    return "" if is_choice and _has_design_subject(reading) else "it is not recognisably a choice about design"
