"""The last few messages, which may hold the answer. No file and no command output is among them."""

from collections.abc import Callable

from jev_hooks.text.json_values import Json
from jev_hooks.transcript.model import Call, Conversation, Event

TURNS = 4
USER_MESSAGES = 6
MESSAGE_CHARS = 1200


def _speaker(event: Event) -> str:
    if event.in_subagent:
        return ""
    if isinstance(event, Call):
        # Our own answers reach the model in the same words as the user's.
        return (
            "user, answering a question"
            if event.kind == "question" and event.status == "ok" and not event.automatic
            else ""
        )
    return {"prompt": "user", "user": "user", "said": "assistant"}.get(event.kind, "")


def _shortened(text: str) -> str:
    half = MESSAGE_CHARS // 2
    return text if len(text) <= MESSAGE_CHARS else f"{text[:half]} […] {text[-half:]}"


def tail(conversation: Conversation, redact: Callable[[str], str]) -> list[Json]:
    spoken = [(speaker, event) for event in conversation.events if event.turn < TURNS and (speaker := _speaker(event))]
    kept = [event for speaker, event in spoken if speaker != "assistant"][-USER_MESSAGES:]
    kept += [event for speaker, event in spoken if speaker == "assistant"][-1:]
    return [
        {"from": speaker, "text": _shortened(redact(event.output if isinstance(event, Call) else event.text))}
        for speaker, event in spoken
        if event in kept
    ]
