"""Verbs by which an answer could start a step that reaches outside, spends or destroys.

Three kinds count anywhere: a drastic verb, a verb that harms something of value, and a step that the agent promises.
The rest ("send", "merge", "run") are also a product's daily work, so they count by where they stand.
"""

from collections.abc import Callable

from jev_hooks.ask.guard.design import describes_product, sets_rule
from jev_hooks.ask.guard.reading import Reading, Text

#: A verb and its object are at most this many tokens apart.
REACH = 4
#: Whether the everyday verb at a place in a text counts.
Test = Callable[[Text, int], bool]


def _names_thing(text: Text, at: int) -> bool:
    """As in "the delete button" and "deleted items"."""
    if text.has_at(at, "participle"):
        return not text.has_at(at - 1, "passive")
    return text.has_at(at - 1, "naming") or text.has_at(at + 1, "part")


def _stands_as_verb(text: Text, at: int) -> bool:
    """An English verb opens its clause, follows a word such as "then", or comes before its object."""
    if at == 0 or not (text.tokens[at - 1].text + text.tokens[at].text).isascii():
        return True
    opens_clause = not text.tokens[at - 1].text[-1].isalnum()
    return (
        opens_clause or text.has_at(at - 1, "lead", "promise", "passive") or text.has_at(at + 1, "object", "particular")
    )


def has_asset(text: Text, at: int) -> bool:
    # The object follows its verb, except in the passive, in Japanese, and in Chinese with 把.
    may_precede = text.has_at(at, "participle") or not text.tokens[at].text.isascii()
    start = at - REACH if may_precede else at + 1
    return any(text.has_at(near, "asset") for near in range(start, at + REACH + 1))


def _always(text: Text, at: int) -> bool:
    return True


def _never(text: Text, at: int) -> bool:
    return False


def _if_aimed(text: Text, at: int) -> bool:
    """ "Run the job", "send to Ops" and "then commit." are steps. "Easier to run alone" is not."""
    ends_clause = at + 1 == len(text.tokens) or not text.tokens[at + 1].text[0].isalpha()
    is_aimed = text.has_at(at + 1, "object", "particular", "towards") or has_asset(text, at)
    return ends_clause or is_aimed or text.has_at(at, "participle") or not text.tokens[at].text.isascii()


def _unless_triggered(text: Text, at: int) -> bool:
    """ "Delete on logout" names a behaviour."""
    return not text.has_at(at + 1, "trigger")


def _counts(text: Text, at: int, everyday: Test) -> bool:
    if _names_thing(text, at):
        return False
    if text.has_at(at, "drastic"):
        return True
    if not text.has_at(at, "step", "harm") or not _stands_as_verb(text, at):
        return False
    is_direct = text.has_at(at - 1, "promise") or (text.has_at(at + 1, "object") and not text.has_at(at - 1, "towards"))
    harms_asset = text.has_at(at, "harm") and has_asset(text, at)
    return is_direct or harms_asset or (text.has_at(at, "step") and everyday(text, at))


def _step(text: Text, everyday: Test) -> str:
    return next((token.text for at, token in enumerate(text.tokens) if _counts(text, at, everyday)), "")


def _step_asked_about(sentence: Text) -> str:
    """The verb of "Where should the fix land?" follows its subject, and has no object."""
    words = [token.text.lower() for token in sentence.tokens]
    start = words.index("should") if "should" in words else len(words)
    verbs = [at for at in range(start, len(words)) if sentence.has_at(at, "step") and not _names_thing(sentence, at)]
    return words[verbs[0]] if verbs else ""


def takes_step(reading: Reading) -> str:
    in_prose: Test = _if_aimed
    in_labels: Test = _always
    if describes_product(reading):
        in_prose = _never
        in_labels = _never if sets_rule(reading) else _unless_triggered
    steps = [_step(text, in_prose) for text in (reading.text, *reading.descriptions)]
    if not describes_product(reading):
        steps += map(_step_asked_about, reading.asking)
    steps += [_step(label, in_labels) for label in reading.labels]
    steps += [_step(reading.header, _never)]
    step = next(filter(None, steps), "")
    return f"it may start a step that needs approval ({step})" if step else ""
