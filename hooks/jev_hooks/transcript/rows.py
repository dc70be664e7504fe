"""Rows of the JSONL file: read from the end, and reduced to the branch that the conversation is on."""

import os
import re
from typing import NamedTuple

from jev_hooks.text.json_values import Json, as_object, as_text, objects, parse_object
from jev_hooks.text.lines import lines_backwards

LONGEST_ROW = 4 << 20
#: The type of the row that stands in for one over that limit.
GAP = "gap"
#: A picture's bytes are dropped as soon as they are parsed, so they take this much less of the window.
PICTURE_DISCOUNT = 16
_CAVEAT = "Caveat: The messages below"
#: A local command such as `/model` opens with its name. A skill, which starts a turn, opens with `<command-message>`.
NOT_TYPED = (
    *("<command-name", "<local-command-", "<bash-", "<task-notification", "<agent-message", "<teammate-message"),
    *("[Request interrupted", "Stop hook feedback", _CAVEAT),
)
#: How the client wraps what our background hook says to the agent. A task's notification also has a `<task-id>`.
_WAKE = r"""(?xs) \s* (?: <task-notification> \s* <summary>[^<]*</summary> \s* </task-notification> \s* )?
    <system-reminder> \s* [^\n]*? (?P<feedback> jev-hooks(?:\ feedback)?:\ .* ) </system-reminder>"""


class Window(NamedTuple):
    rows: list[Json]
    start: int
    skipped: int


def decode(line: bytes) -> Json:
    """The conversation row on a line; empty for bookkeeping and for a corrupt line."""
    if line.startswith(b'{"type":"api-request') or b'"uuid"' not in line:
        return {}
    row = parse_object(line.lstrip(b"\0"))
    return row if isinstance(row.get("uuid"), str) else {}


def blocks(row: Json) -> list[Json]:
    content = as_object(row.get("message")).get("content")
    return [{"type": "text", "text": content}] if isinstance(content, str) else objects(content)


def wake_feedback(text: str) -> str:
    """What our background hook said, if this message is the one by which it woke the agent; otherwise empty."""
    found = re.match(_WAKE, text) if "jev-hooks" in text and "<system-reminder>" in text else None
    return found["feedback"].strip() if found else ""


def _is_message(row: Json) -> bool:
    """Whether a row is a message to the main thread: a prompt, a command, a notification or a wake."""
    if row.get("type") != "user" or row.get("isSidechain") or row.get("isCompactSummary"):
        return False
    content = blocks(row)
    return bool(content) and not any(block.get("type") == "tool_result" for block in content)


def is_prompt(row: Json) -> bool:
    """Whether a row is a message from the user that starts a turn."""
    if not _is_message(row) or row.get("isMeta") or as_object(row.get("origin")).get("kind", "human") != "human":
        return False
    text = as_text(blocks(row)[0].get("text"))
    return not text.lstrip().startswith(NOT_TYPED) and not wake_feedback(text)


def _drop_pictures(value: object) -> int:
    """Empty the pictures and documents inside a row, and return how many bytes they held."""
    if isinstance(value, list):
        return sum(map(_drop_pictures, value))
    if not isinstance(value, dict):
        return 0
    field = "data" if value.get("type") == "base64" else "base64"
    return len(as_text(value.pop(field, ""))) + sum(map(_drop_pictures, value.values()))


def read_window(path: str, prompts: int, size: int, end: int | None = None) -> Window:
    """The rows back to the `prompts`-th last prompt, or as many as fit in `size` bytes."""
    rows: list[Json] = []
    start = skipped = 0
    with open(path, "rb") as file:
        end = os.fstat(file.fileno()).st_size if end is None else end
        for offset, line in lines_backwards(file, end, LONGEST_ROW):
            if line is None:
                skipped += 1
                rows.append({"type": GAP, "uuid": f"gap-{offset}"})
            elif row := decode(line):
                if size <= 0 or prompts <= 0:
                    start = offset + len(line) + 1
                    break
                rows.append(row)
                dropped = _drop_pictures(row) if b'"base64"' in line else 0
                size -= len(line) - dropped + dropped // PICTURE_DISCOUNT
                prompts -= is_prompt(row)
    return Window(live_rows(rows[::-1]), start, skipped)


def live_rows(rows: list[Json]) -> list[Json]:
    """The rows without repeats, and without the branches that a rewind abandoned.

    Following `parentUuid` would lose the results of parallel calls. A rewind is the one fork that matters, and
    it shows as a message whose parent lies before an earlier prompt.
    """
    live: list[Json] = []
    index_of: dict[str, int] = {}
    prompts: list[int] = []
    for row in rows:
        if row["uuid"] in index_of:
            continue
        if _is_message(row):
            parent = as_text(row.get("parentUuid"))
            at = index_of.get(parent, len(live))
            if at < len(live) and live[at]["uuid"] == parent:
                while prompts and prompts[-1] > at and not _is_caveat(live[at]):
                    del live[prompts.pop() :]
            elif prompts and live[prompts[0]].get("parentUuid", "") == row.get("parentUuid", 0) and _is_linked(live):
                live, prompts = live[: prompts[0]], []  # Their common parent is before the window, or is the root.
        if is_prompt(row):
            prompts.append(len(live))
        index_of[row["uuid"]] = len(live)
        live.append(row)
    return live


def _is_caveat(row: Json) -> bool:
    """Older clients write this row once, and give it as the parent of every later command of the user's."""
    return any(as_text(block.get("text")).startswith(_CAVEAT) for block in blocks(row))


def _is_linked(rows: list[Json]) -> bool:
    """Whether the writer of these rows gives parents at all."""
    return bool(rows[-1].get("parentUuid"))
