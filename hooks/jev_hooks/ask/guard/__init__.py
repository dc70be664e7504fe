"""The guard against answering an approval. Text can steer a judge, so this stands before it and nothing overrides it.

A question may be answered only when it is recognisably a choice about the design of the work. No list can hold every
way to ask for approval, so what is not recognised goes to the person: that costs only a dialog.
"""

from jev_hooks.ask.guard import design, forms, language, options, stakes, steps
from jev_hooks.ask.guard.reading import read
from jev_hooks.ask.questions import Question

#: Any one of these holds a question back. The order only decides which reason is given.
CHECKS = (
    language.unreadable,
    forms.asks_consent,
    forms.asks_for_opinion,
    forms.asks_what_next,
    forms.asks_what_to_do_with,
    forms.asks_yes_or_no,
    options.gives_go_ahead,
    options.is_command,
    stakes.names_stake,
    stakes.picks_target,
    options.points_at_instance,
    steps.takes_step,
    forms.asks_for_other_work,
    options.orders_other_work,
    design.not_recognised,
)


def why_held(question: Question) -> str:
    """Why the question goes to the person, worded to follow "Not answered: ". Empty if it may be answered."""
    reading = read(question)
    return next((reason for check in CHECKS if (reason := check(reading))), "")
