"""An answer that would start a step which reaches outside, destroys or exposes something.

A verb counts only where it says what will be done: "Push the fix" and "then push", but not "the push handler".
"""

from jev_hooks.ask.guard.forms import describes_product
from jev_hooks.ask.guard.tagging import REACH, TaggedQuestion, TaggedText

#: Verbs that count only with a certain object, each with the tags of such objects.
_WITH_OBJECT = {"harm": ("asset", "valuable"), "send": ("outside", "outsider"), "expose": ("private",)}


def _says_what_is_done(text: TaggedText, at: int) -> bool:
    """Whether the word is used as a verb. An English one opens its clause, or follows a word such as "then"."""
    if not text.tokens[at].text.isascii():
        return not text.has_at(at + 1, "part")
    if text.has_at(at, "participle"):
        return text.has_at(at - 1, "passive")
    before = text.tokens[at - 1].text if at else ""
    opens_clause = not (before.isascii() and before[-1:].isalnum())
    return (opens_clause or text.has_at(at - 1, "lead")) and not text.has_at(at + 1, "part")


def _has_object(text: TaggedText, at: int, tags: tuple[str, ...]) -> bool:
    # The object follows its verb, except in the passive, in Japanese, and in Chinese with 把.
    may_precede = text.has_at(at, "participle") or not text.tokens[at].text.isascii()
    start = at - REACH if may_precede else at + 1
    return any(text.has_at(near, *tags) and not text.has_at(near + 1, "part") for near in range(start, at + REACH + 1))


def _is_ordered(text: TaggedText, at: int) -> bool:
    """Whether an everyday verb is the agent's own step: "should I remove", "be deleted", "send it", "then commit."."""
    if text.has_at(at - 1, "agent"):
        return text.has_at(at, "order", "harm", "send")
    is_last_step = text.has_at(at - 1, "sequence") and not text.words_after(at)
    return text.has_at(at, "order") and (
        text.has_at(at - 1, "passive") or text.has_at(at + 1, "object") or is_last_step
    )


def _is_step(text: TaggedText, at: int) -> bool:
    if not text.has_at(at, "drastic", "order", *_WITH_OBJECT) or not _says_what_is_done(text, at):
        return False
    has_object = any(text.has_at(at, verb) and _has_object(text, at, thing) for verb, thing in _WITH_OBJECT.items())
    return text.has_at(at, "drastic") or _is_ordered(text, at) or has_object


def _opening_order(text: TaggedText) -> str:
    """The verb that opens "Delete the logs", "Uploads it" or "Drop and reseed". "Delete on expiry" is a behaviour."""
    goes_on = text.words_after(0) and not text.has_at(1, "object", "sequence")
    is_bare = text.has_at(0, "harm", "send") and not goes_on
    is_order = text.has_at(0, "order") and not text.has_at(1, "part", "trigger")
    return text.tokens[0].text if is_bare or is_order else ""


def offers_step(question: TaggedQuestion) -> str:
    texts = [*question.asking, question.header, *question.offered]
    found = [(text, at) for text in texts for at in range(len(text.tokens)) if _is_step(text, at)]
    if describes_product(question):
        found = [(text, at) for text, at in found if text.has_at(at - 1, "agent") or text.has_at(at + 1, "object")]
    steps = [text.tokens[at].text for text, at in found]
    step = next(filter(None, [*steps, *map(_opening_order, question.offered)]), "")
    return f"it may start a step that needs approval ({step})" if step else ""
