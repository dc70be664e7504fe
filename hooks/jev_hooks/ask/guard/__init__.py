"""The guard against answering an approval. It runs before every ground for an answer, and nothing overrides it.

It looks for the forms in which approval is asked, and for what an answer would put at stake. What a question is merely
about is no reason to hold it back.
"""

from jev_hooks.ask.guard import commands, effects, forms, language, stakes, steps
from jev_hooks.ask.guard.tagging import tag_question
from jev_hooks.ask.questions import Question

#: Any one of these holds a question back. The order only decides which reason is given.
CHECKS = (
    language.unreadable,
    forms.asks_consent,
    forms.asks_yes_or_no,
    forms.gives_go_ahead,
    commands.offers_command,
    stakes.names_stake,
    stakes.picks_target,
    steps.offers_step,
    effects.offers_to_hold_back,
    effects.gives_order,
    effects.touches_what_exists,
    effects.decides_fate,
)


def why_held(question: Question) -> str:
    """Why the question goes to the person, worded to follow "Not answered: ". Empty if it may be answered."""
    tagged = tag_question(question)
    return next((reason for check in CHECKS if (reason := check(tagged))), "")
