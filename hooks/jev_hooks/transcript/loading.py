"""The end of a conversation, with its subagents' work in place."""

import os
import time
from bisect import bisect_right
from itertools import accumulate

from jev_hooks.state import files
from jev_hooks.text.display import plural
from jev_hooks.text.json_values import as_text
from jev_hooks.transcript.events import to_events
from jev_hooks.transcript.jobs import follow_jobs
from jev_hooks.transcript.model import Call, Conversation, Event, Note
from jev_hooks.transcript.rows import LONGEST_ROW, Window, is_prompt, read_window

WINDOW_BYTES = 4 << 20
SUBAGENT_BYTES = 4 << 20
RESULT_WAIT = 0.3


def side_folder(path: str) -> str:
    return path.removesuffix(".jsonl")


def subagent_files(path: str) -> list[str]:
    """The subagents' transcripts, newest first."""
    found = [
        os.path.join(folder, name)
        for folder, _, names in os.walk(os.path.join(side_folder(path), "subagents"))
        for name in names
        if name.endswith(".jsonl")
    ]
    return sorted(found, key=os.path.getmtime, reverse=True)


def read(path: str, turns: int, end: int | None = None) -> Conversation:
    """The last `turns` turns before byte `end`. Raises OSError if the file cannot be read."""
    if not os.path.isfile(path):
        raise FileNotFoundError(2, "No such file", path)
    is_replay, end = end is not None, os.path.getsize(path) if end is None else end
    window = read_window(path, turns, WINDOW_BYTES, end)
    events = to_events(window.rows, side_folder(path))
    gaps = _gaps(window)
    events = _with_subagents(path, events, window, gaps, is_replay)
    follow_jobs(events)
    turn = 0
    for event in reversed(events):
        event.turn = turn
        turn += isinstance(event, Note) and event.kind == "prompt"
    last = next((row for row in reversed(window.rows) if row.get("type") == "user" and not row.get("isSidechain")), {})
    asked = next((row for row in reversed(window.rows) if "promptSource" in row), {})
    opening = next((event for event in events if isinstance(event, Call) or event.kind != "context"), None)
    return Conversation(
        path=path,
        events=events,
        start=window.start,
        end=end,
        gaps=gaps,
        turn_cut=bool(window.start) and not turn,
        forked=not window.start and isinstance(opening, Note) and opening.kind == "summary",
        headless=asked.get("promptSource") == "sdk" or as_text(last.get("entrypoint")).startswith("sdk"),
        cwd=as_text(last.get("cwd")),
        branches=" ".join({as_text(row.get("gitBranch")) for row in window.rows}),
        prompt_id=as_text(next(filter(is_prompt, reversed(window.rows)), {}).get("promptId")),
    )


def read_settled(path: str, turns: int) -> Conversation:
    """As `read`, after a short wait if the last call's result has not been written yet."""
    give_up = time.monotonic() + RESULT_WAIT
    while True:
        size = os.path.getsize(path)
        conversation = read(path, turns)
        if not conversation.lags:
            return conversation
        while os.path.getsize(path) == size and time.monotonic() < give_up:
            time.sleep(0.01)
        if os.path.getsize(path) == size or time.monotonic() > give_up + RESULT_WAIT:
            return conversation


def _gaps(window: Window) -> list[str]:
    return [f"{plural(window.skipped, 'row')} over {LONGEST_ROW >> 20} MiB"] if window.skipped else []


def _with_subagents(path: str, events: list[Event], window: Window, gaps: list[str], replay: bool) -> list[Event]:
    """Merge in each subagent's events by their time, but never before the call that started it."""
    found = subagent_files(path)
    if not found or not events:
        return events
    starts = {
        key: at for at, e in enumerate(events) if isinstance(e, Call) and e.kind == "agent" for key in (e.id, e.job)
    }
    starts.pop("", None)
    known = {event.id for event in events}
    clock = list(accumulate((event.time for event in events), max))  # Timestamps sometimes step back.
    placed = [(float(at), event) for at, event in enumerate(events)]
    budget, left_out = SUBAGENT_BYTES, 0
    for file in found:
        agent = os.path.basename(file).removeprefix("agent-").removesuffix(".jsonl")
        call_id = as_text(files.read_object(side_folder(file) + ".meta.json").get("toolUseId"))
        origin = starts.get(call_id, starts.get(agent))
        if origin is None and call_id:
            continue  # It was started before the window, or on an abandoned branch.
        if budget <= 0:
            left_out += 1
            continue
        own = read_window(file, 1, budget)
        budget -= os.path.getsize(file)
        left_out += bool(own.start or own.skipped)
        rows = [row | {"isSidechain": True} for row in own.rows]
        own_events = to_events(rows, side_folder(path))
        for event in own_events:
            outside = (origin is None and event.time < clock[0]) or (replay and event.time > clock[-1] > "")
            if event.id not in known and not outside:
                placed.append((max(origin or 0, bisect_right(clock, event.time) - 1 if event.time else 0) + 0.5, event))
        if origin is not None and isinstance(call := events[origin], Call):
            call.opaque = bool(own.start or own.skipped or not rows)
            call.is_hearsay = not call.opaque
            call.own_calls += tuple(event for event in own_events if isinstance(event, Call))
    if left_out:
        gaps.append(f"{plural(left_out, 'subagent file')} past {SUBAGENT_BYTES >> 20} MiB")
    return [event for _, event in sorted(placed, key=lambda pair: pair[0])]
