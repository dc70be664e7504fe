"""The events of a conversation that lie outside the window of evidence, and may still show a value to be secret."""

import os
from collections.abc import Iterator
from contextlib import suppress

from jev_hooks.privacy.memory import as_in_transcript, mapped
from jev_hooks.transcript.events import to_events
from jev_hooks.transcript.loading import side_folder, subagent_files
from jev_hooks.transcript.model import Call, Conversation, Event
from jev_hooks.transcript.rows import read_window

#: A call stands within this many bytes before its result.
CALL_REACH = 128 << 10
#: What shows a word to be secret is among the first rows that hold it.
FIRST_ROWS = 3


def _turn_before(path: str, end: int, conversation: Conversation) -> list[Event]:
    with suppress(OSError):
        return to_events(read_window(path, 1, end, end).rows, side_folder(conversation.path))
    return []


def _unread_subagents(conversation: Conversation) -> list[str]:
    return subagent_files(conversation.path) if conversation.gaps or conversation.turn_cut else []


def rest_of_turn(conversation: Conversation) -> list[Event]:
    """What the window left out of its oldest turn, if that is the current one, and of the subagents' work."""
    events = _turn_before(conversation.path, conversation.start, conversation) if conversation.turn_cut else []
    for file in _unread_subagents(conversation):
        events += _turn_before(file, os.path.getsize(file), conversation)
    return events


def _ends_of_first_rows(path: str, word: str, end: int) -> Iterator[int]:
    with suppress(OSError, ValueError), mapped(path) as content:
        at = 0
        for _ in range(FIRST_ROWS):
            if (at := content.find(as_in_transcript(word), at, end)) < 0:
                return
            at = content.find(b"\n", at) + 1 or len(content)
            yield at


def around(word: str, conversation: Conversation) -> list[Event]:
    """The events up to each of the first rows outside the window that hold a word."""
    ends = {file: os.path.getsize(file) for file in _unread_subagents(conversation)}
    if conversation.start:
        ends[conversation.path] = conversation.start
    events: list[Event] = []
    for path, end in ends.items():
        for row_end in list(_ends_of_first_rows(path, word, end)):
            events += to_events(read_window(path, 1, CALL_REACH, row_end).rows, side_folder(conversation.path))
    return [event for event in events if isinstance(event, Call) or event.kind != "said"]
