"""A reader's guess at a question that went straight to the user. It is taken in the background, and shown to nobody.

The hook starts itself again, with an event of its own. A hook that the client runs in the background would not do:
only the one that holds up the dialog knows whether a guess is needed.
"""

import os
import subprocess
import sys
import tempfile
from contextlib import suppress

from jev_hooks.ask import deciding, observing, questions, situation
from jev_hooks.ask.context import Context
from jev_hooks.ask.statements import UserStatement
from jev_hooks.judges.failures import Capped
from jev_hooks.runtime.boundary import Decision, Invocation
from jev_hooks.settings.config import CALLS_PER_HOUR
from jev_hooks.state.files import DETACHED
from jev_hooks.text.json_values import encode

EVENT = "Guess"


def start(invocation: Invocation, indexes: list[int], context: Context) -> None:
    """Start a guess at the call's questions with these indexes. The context is fixed before it can hold the answer."""
    # Nobody reads this run's reply. As a background agent's, its notices are held for the next Stop.
    event = {"hook_event_name": EVENT, "agent_id": EVENT, "about": invocation.id, "indexes": indexes}
    # Guesses leave half of the hour's calls to the checks that someone is waiting for.
    cap = {CALLS_PER_HOUR.name: str(CALLS_PER_HOUR.of(invocation.config) // 2)}
    with tempfile.TemporaryFile() as stdin:
        stdin.write(encode(invocation.payload | event | {"context": context._asdict()}))
        stdin.seek(0)
        subprocess.Popen(
            [sys.executable, "-Es", os.path.abspath(sys.argv[0])],
            stdin=stdin,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env={**invocation.config.env, **cap, DETACHED: "1"},
            start_new_session=True,
        )


def guess(invocation: Invocation) -> Decision | None:
    if not os.path.isdir(invocation.config.home):
        return None
    payload, judge = invocation.payload, invocation.judge
    situation.screened(invocation)
    asked, given = questions.parse(payload["tool_input"]), payload["context"]
    context = Context([UserStatement(*one) for one in given["statements"]], given["said"], given["earlier"])
    rulings = deciding.by_judge([asked[index] for index in payload["indexes"]], context, judge, decides=False)
    judge.failures.pop(Capped.cause, None)
    decision = Decision("guess", {"about": payload["about"], "questions": [ruling.as_json() for ruling in rulings]})
    if any(ruling.numbers for ruling in rulings):
        with suppress(OSError):
            observing.add_guess(invocation, payload["indexes"], invocation.record(decision))
    return decision
