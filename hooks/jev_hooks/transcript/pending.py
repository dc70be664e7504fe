"""A conversation just before a call runs. The transcript lags there, and may lack that call and the last ones."""

import os
import time

from jev_hooks.text.json_values import Json, as_text
from jev_hooks.transcript import calls, loading
from jev_hooks.transcript.model import Call, Conversation

#: Seconds to wait for the client to write the call, and with it all that came before.
CALL_WAIT = 0.5
_POLL = 0.02


def call_in(payload: Json) -> Call:
    """The call of a PreToolUse event, as if it had run and printed nothing."""
    block = {"id": payload.get("tool_use_id"), "name": payload.get("tool_name"), "input": payload.get("tool_input")}
    call = calls.start(block, "")
    call.cwd, call.status, call.in_subagent = as_text(payload.get("cwd")), "ok", bool(payload.get("agent_id"))
    return call


def _number_of(call: Call, conversation: Conversation) -> int | None:
    return next((at for at, event in enumerate(conversation.events) if call.id and event.id == call.id), None)


def ending_with(call: Call, path: str, turns: int, waits: bool = False) -> tuple[Conversation, bool]:
    """The conversation up to that call, and whether the transcript has caught up. Raises OSError."""
    give_up = time.monotonic() + (CALL_WAIT if waits else 0)
    while True:
        size = os.path.getsize(path) if os.path.isfile(path) else 0
        conversation = loading.read(path, turns)
        at = _number_of(call, conversation)
        before = conversation._replace(events=conversation.events[:at])
        is_current = at is not None and not before.lags
        if is_current or time.monotonic() >= give_up:
            return before._replace(events=[*before.events, call]), is_current
        time.sleep(_POLL)
        while os.path.getsize(path) == size and not call.in_subagent and time.monotonic() < give_up:
            time.sleep(_POLL)
