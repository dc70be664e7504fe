"""What the three hooks of a background reading tell one another, through the conversation's state.

The Stop hook that the user waits for leaves a ticket, which says whether the answer is to be read. The background Stop
hook, which the client starts beside it, takes the ticket and reads. The prompt hook withdraws the right to wake the
agent when the conversation moves on, since the client delivers a wake however late it comes.
"""

import os
import time
from contextlib import suppress
from typing import NamedTuple

from jev_hooks.runtime.boundary import Invocation
from jev_hooks.settings.config import JUDGE, READERS, WAIT, Config
from jev_hooks.state import stored
from jev_hooks.state.session import fingerprint, hold, put
from jev_hooks.text.json_values import Json, as_list, as_number, as_object, as_text

#: The decision that may still wake the agent. It is absent once the conversation has moved on.
MAY_WAKE = "may_wake"
KEEP_TICKETS = 8
POLL_SECONDS = 0.1
#: Lines for a conversation that was cleared wait this long for the next one in its terminal.
KEEP_LATE_SECONDS = 86_400


class Ticket(NamedTuple):
    #: The id of the exact checks' decision; empty if the answer is not to be read.
    decision: str = ""
    #: How much of the transcript they saw.
    transcript_bytes: int = 0


def is_started(invocation: Invocation) -> bool:
    """Whether the client has started the background hook for this Stop. `needed.sh` asks the same of the shell."""
    shell = Config(os.environ)
    is_attended = shell.env.get("CLAUDE_CODE_SESSION_ATTENDED") == "1"
    return invocation.has_background and is_attended and JUDGE.of(shell) in READERS and not WAIT.is_on(shell)


def _stop_key(invocation: Invocation) -> str:
    return fingerprint(str(invocation.continued), *map(invocation.field, ("prompt_id", "last_assistant_message")))


def open_stop(invocation: Invocation) -> bool:
    """Take the right to wake from any earlier answer. Returns whether the state could be written."""
    try:
        with invocation.session.edit() as state:
            state[MAY_WAKE] = invocation.id
            state.pop("ended", None)
    except OSError:
        return False
    return True


def leave(invocation: Invocation, ticket: Ticket) -> None:
    with suppress(OSError), invocation.session.edit() as state:
        put(state, "tickets", _stop_key(invocation), ticket._asdict(), KEEP_TICKETS)


def take(invocation: Invocation) -> Ticket:
    """This Stop's ticket, once the exact checks have ended. It is empty if they leave none in time."""
    with suppress(OSError):
        while time.monotonic() < invocation.deadline:
            with invocation.session.edit() as state:
                left = as_object(as_object(state.get("tickets")).pop(_stop_key(invocation), None))
                if left.get("decision") and state.get(MAY_WAKE) == left["decision"]:
                    state[MAY_WAKE] = invocation.id
            if left:
                return Ticket(as_text(left.get("decision")), int(as_number(left.get("transcript_bytes")) or 0))
            time.sleep(POLL_SECONDS)
    return Ticket()


def may_wake(invocation: Invocation) -> bool:
    """Whether no prompt, later answer or `/clear` has come since the answer that this decision is about."""
    with suppress(OSError), invocation.session.edit() as state:
        return state.get(MAY_WAKE) == invocation.id
    return False


def _terminal(invocation: Invocation) -> str:
    """What a conversation has in common with the one that follows it after `/clear`."""
    return fingerprint(invocation.config.env.get("CLAUDE_PID", ""), invocation.project)


def _keep_for_terminal(invocation: Invocation, lines: list[str]) -> None:
    with stored.edited(invocation.config, stored.LATE_LINES) as late:
        for terminal in [name for name, kept in late.items() if kept.get("until", 0) < time.time()]:
            del late[terminal]
        earlier = as_list(as_object(late.get(_terminal(invocation))).get("lines"))
        late[_terminal(invocation)] = {"lines": [*earlier, *lines], "until": time.time() + KEEP_LATE_SECONDS}


def tell_later(invocation: Invocation, lines: list[str]) -> None:
    """Keep lines for the user's next prompt or Stop: the client shows nothing that a background hook prints."""
    with suppress(OSError), invocation.session.edit() as state:
        if state.get("ended"):
            _keep_for_terminal(invocation, lines)
        else:
            hold(state, lines)


def end_conversation(invocation: Invocation, state: Json) -> None:
    """What has not been shown yet, and what is still to be found, goes to the terminal's next conversation."""
    state.pop(MAY_WAKE, None)
    state["ended"] = True
    if lines := state.pop("held", None):
        _keep_for_terminal(invocation, lines)


def left_by_earlier_conversation(invocation: Invocation) -> list[str]:
    """The lines that a cleared conversation left for this terminal. They are given once."""
    if _terminal(invocation) not in stored.read(invocation.config, stored.LATE_LINES):
        return []
    with stored.edited(invocation.config, stored.LATE_LINES) as late:
        kept = as_object(late.pop(_terminal(invocation), None))
    return list(kept.get("lines", ())) if kept.get("until", 0) > time.time() else []
