"""What a subagent was started for, what it said, and what it did."""

import time
from itertools import takewhile

from jev_hooks.state import files
from jev_hooks.text.json_values import as_text
from jev_hooks.transcript.loading import RESULT_WAIT, WINDOW_BYTES, read, side_folder
from jev_hooks.transcript.model import Conversation
from jev_hooks.transcript.rows import blocks, read_window


def file_of(main_transcript: str, agent_id: str) -> str:
    return f"{side_folder(main_transcript)}/subagents/agent-{agent_id}.jsonl"


def purpose(path: str) -> str:
    """Its name, type and description, in lower case."""
    meta = files.read_object(side_folder(path) + ".meta.json")
    return " ".join(as_text(meta.get(field)) for field in ("name", "agentType", "description")).lower()


def is_code_review(path: str) -> bool:
    """Whether it runs `/code-review`. Under `claude -p` it has no name, and no tool call started it."""
    meta = files.read_object(side_folder(path) + ".meta.json")
    return meta.get("name") == "code-review" or (bool(meta) and "toolUseId" not in meta)


def messages(path: str) -> list[str]:
    """Its own words, oldest first; none if its transcript cannot be read."""
    try:
        rows = read_window(path, 1, WINDOW_BYTES).rows
    except (OSError, ValueError):
        return []
    said = (block for row in rows if row.get("type") == "assistant" for block in blocks(row))
    return [as_text(block.get("text")) for block in said if block.get("type") == "text"]


def own_conversation(path: str, before_call: str = "") -> Conversation:
    """Its calls as a conversation of its own, after a short wait for the last result. Raises OSError."""
    give_up = time.monotonic() + RESULT_WAIT
    while True:
        conversation = read(path, 1)
        events = list(takewhile(lambda event: not before_call or event.id != before_call, conversation.events))
        for event in events:
            event.in_subagent = False
        has_caught_up = not before_call or len(events) < len(conversation.events)
        conversation = conversation._replace(events=events)
        if (has_caught_up and not conversation.lags) or time.monotonic() > give_up:
            return conversation
        time.sleep(RESULT_WAIT / 10)
