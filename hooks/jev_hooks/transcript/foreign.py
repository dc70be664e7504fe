"""Transcripts of other agents, known by their shape, so that they are refused and never taken for clean ones."""

from collections.abc import Mapping
from itertools import islice

from jev_hooks.text.json_values import Json, as_object, as_text
from jev_hooks.transcript.records import records

#: Any value, as long as the key is there.
ANY = object()
Shape = Mapping[str, object]

#: A record has a shape if it has all of its keys. A text is the start of the value, and a mapping a shape of its own.
SHAPES: dict[str, tuple[Shape, ...]] = {
    "Codex CLI": (
        {"type": "session_meta", "payload": ANY},
        {"type": "response_item", "payload": ANY},
        {"type": "event_msg", "payload": ANY},
        {"type": "turn_context", "payload": ANY},
        {"record_type": "state"},
        {"type": "thread.started"},
        {"type": "item.", "item": ANY},
    ),
    "Gemini CLI": (
        {"sessionId": ANY, "projectHash": ANY},
        {"type": "gemini", "content": ANY},
        {"type": "init", "session_id": ANY, "model": ANY},
        {"role": "model", "parts": ANY},
    ),
    "Qwen Code": (
        {"uuid": ANY, "message": {"parts": ANY}},
        {"subtype": "init", "qwen_code_version": ANY},
    ),
    "Cursor": (
        {"role": ANY, "message": {"content": ANY}},
        {"type": "tool_call", "subtype": ANY, "tool_call": ANY},
    ),
    "GitHub Copilot": (
        {"type": "session.", "data": ANY},
        {"type": "user.message", "data": ANY},
        {"type": "assistant.", "data": ANY},
        {"requests": ANY, "responderUsername": ANY},
        {"requests": ANY, "sessionId": ANY},
        {"kind": ANY, "v": {"requests": ANY}},
    ),
    "opencode": (
        {"sessionID": ANY},
        {"info": {"id": "ses_"}, "messages": ANY},
        {"id": "ses_", "projectID": ANY},
    ),
    "Cline or Roo Code": ({"type": "say", "say": ANY},),
    "Factory Droid": ({"type": "session_start", "id": ANY, "title": ANY},),
    "Amp": ({"subtype": "init", "session_id": "T-"}, {"id": "T-", "messages": ANY}),
    "Pi": ({"type": "session", "id": ANY, "cwd": ANY},),
}
#: Formats that are not JSON, by their first words.
OPENINGS = {"aider": "# aider chat started at", "Cursor": "user:\n<user_query>"}
#: Cursor's stream starts as Claude Code's does, and shows its make at the first tool call.
_RECORDS_READ = 2000
_OPENING_CHARS = 200


def _has_shape(value: object, shape: object) -> bool:
    if isinstance(shape, str):
        return as_text(value).startswith(shape)
    if isinstance(shape, Mapping):
        record = as_object(value)
        return all(key in record and _has_shape(record[key], inner) for key, inner in shape.items())
    return True


def _is_claude_codes(record: Json) -> bool:
    is_message = record.get("type") in ("user", "assistant") and "content" in as_object(record.get("message"))
    return is_message and ("uuid" in record or "parent_tool_use_id" in record)


def agent_of(path: str) -> str:
    """The other agent that wrote this file; empty if it is Claude Code's, or unknown. Raises OSError."""
    with open(path, encoding="utf-8-sig", errors="replace") as file:
        opening = file.read(_OPENING_CHARS).lstrip()
    for agent, words in OPENINGS.items():
        if opening.startswith(words):
            return agent
    for record in islice(records(path), _RECORDS_READ):
        if _is_claude_codes(record):
            break
        for agent, shapes in SHAPES.items():
            if any(_has_shape(record, shape) for shape in shapes):
                return agent
    return ""


def complaint(path: str, name: str = "") -> str:
    """Why this file, shown as `name`, cannot be checked; empty unless it is another agent's. Raises OSError."""
    agent = agent_of(path)
    return agent and f"{name or path} is a transcript of {agent}. jev-hooks reads only those of Claude Code."
