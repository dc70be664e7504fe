"""Two features on one event. The client would run them side by side, and keep only one's change to a tool's input."""

from collections.abc import Callable, Iterable

from jev_hooks.text.json_values import Json, as_object, as_text


def _merged(first: Json, second: Json) -> Json:
    """Both replies as one. Their texts are joined, and otherwise the second counts."""
    merged = first | second
    for name in first.keys() & second.keys():
        if name in ("reason", "systemMessage", "additionalContext"):
            merged[name] = f"{as_text(first[name])}\n\n{as_text(second[name])}"
        elif name == "hookSpecificOutput":
            merged[name] = _merged(as_object(first[name]), as_object(second[name]))
    return merged


def in_turn(handlers: Iterable[Callable[[Json], Json]], payload: Json) -> Json:
    """The joint reply. Each handler gets the tool's input as the one before it left it."""
    reply: Json = {}
    for handle in handlers:
        reply = _merged(reply, handle(payload))
        if changed := as_object(reply.get("hookSpecificOutput")).get("updatedInput"):
            payload = payload | {"tool_input": changed}
    return reply
