"""What has happened in a conversation since a Stop, by its transcript and by the client's status."""

import os
import time
from collections.abc import Iterator
from datetime import datetime

from jev_hooks.settings.config import Config
from jev_hooks.text.json_values import Json, as_number, as_object, as_text
from jev_hooks.text.lines import lines_backwards
from jev_hooks.transcript.rows import LONGEST_ROW, blocks, decode
from jev_hooks.transcript.running import client_status

POLL_SECONDS = 0.1
#: The client writes its rows about a tenth of a second late.
ROW_DELAY = 0.3
#: The end of a turn changes the client's status, within this many seconds of the last Stop hook.
STATUS_DELAY = 1.0


def _rows_since(path: str, end: int) -> Iterator[tuple[Json, bool]]:
    """The main thread's rows back to the last message before byte `end`, newest first, and whether each is past `end`.

    A quick hook's feedback is written before our hook has looked, so it may stand just before `end`.
    """
    with open(path, "rb") as file:
        for offset, line in lines_backwards(file, os.fstat(file.fileno()).st_size, LONGEST_ROW):
            if (row := decode(line or b"")) and not row.get("isSidechain"):
                yield row, offset >= end
                if offset < end and row.get("type") in ("user", "assistant"):
                    return


def _is_another_hooks_feedback(row: Json) -> bool:
    attachment = as_object(row.get("attachment"))
    if attachment.get("hookEvent") == "Stop" and attachment.get("type") == "hook_additional_context":
        return True
    texts = [as_text(block.get("text")) for block in blocks(row)] if row.get("type") == "user" else []
    return any(text.startswith("Stop hook feedback") and "jev-hooks: " not in text for text in texts)


def _has_new_message(path: str, end: int) -> bool:
    """Whether the user, a command, a tool or another Stop hook has spoken."""
    rows = _rows_since(path, end)
    return any(_is_another_hooks_feedback(row) or (is_new and row.get("type") == "user") for row, is_new in rows)


def _hooks_ended_at(path: str, end: int) -> float | None:
    """When the last of the Stop hooks that the user waits for ended, if it has."""
    for row, is_new in _rows_since(path, end):
        if is_new and row.get("subtype") == "stop_hook_summary":
            return datetime.fromisoformat(row["timestamp"]).timestamp()
    return None


def wait_for_stop_hooks(path: str, end: int, config: Config, deadline: float) -> None:
    """Wait while another Stop hook runs. It may yet block, or the user may press Esc, and a wake would follow that."""
    while time.monotonic() < deadline and _hooks_ended_at(path, end) is None and not _has_new_message(path, end):
        if client_status(config).get("status") != "busy":
            time.sleep(ROW_DELAY)
            return
        time.sleep(POLL_SECONDS)


def has_moved_on(path: str, end: int, config: Config) -> bool:
    """Whether a message, a dialog or a command has come since the Stop that saw `end` bytes.

    A change of the client's status is the only sign of a rewind, or of a compaction that is still running.
    """
    if _has_new_message(path, end):
        return True
    ended_at, changed_at_ms = _hooks_ended_at(path, end), as_number(client_status(config).get("statusUpdatedAt"))
    return ended_at is not None and changed_at_ms is not None and changed_at_ms / 1000 > ended_at + STATUS_DELAY
