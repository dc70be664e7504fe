"""The JSONL logs: appended under a lock, rotated by size, and read back leniently."""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import BinaryIO

from jev_hooks.settings.config import LOG_MB, Config
from jev_hooks.state import files, stored
from jev_hooks.text.json_values import Json, encode, parse_object
from jev_hooks.text.lines import lines_backwards

FORMAT = 1
OLDER_FILES = 4


def new_id() -> str:
    return os.urandom(6).hex()


def timestamp(seconds: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + f".{int(seconds % 1 * 1000):03d}Z"


def header(record_id: str, hook: str, session: str) -> Json:
    """The fields that start every record."""
    return {"v": FORMAT, "id": record_id, "ts": timestamp(time.time()), "hook": hook, "session": session}


def _last_line_first(file: BinaryIO) -> Iterator[bytes]:
    size = os.fstat(file.fileno()).st_size
    return (line for _, line in lines_backwards(file, size, longest=size) if line)


class Journal:
    """`<name>.jsonl`, with its older parts `<name>.1.jsonl` (the newest of them) and up."""

    def __init__(self, folder: str, name: str, rotate_at: float | None) -> None:
        self._stem = os.path.join(folder, name)
        self._rotate_at = rotate_at
        self.path = self._part(0)

    def _part(self, age: int) -> str:
        return f"{self._stem}.{age}.jsonl" if age else f"{self._stem}.jsonl"

    def append(self, records: Sequence[Json]) -> None:
        lines = b"".join(encode(record) + b"\n" for record in records)
        with files.locked(self._stem + ".lock"), files.writing(self.path):
            self._rotate()
            with open(files.open_private(self.path, os.O_RDWR | os.O_APPEND), "ab") as file:
                size = os.fstat(file.fileno()).st_size
                # A writer that was killed, or met a full disk, left half a line. It must not spoil this one.
                torn = size and os.pread(file.fileno(), 1, size - 1) != b"\n"
                file.write(b"\n" + lines if torn else lines)

    def _rotate(self) -> None:
        if self._rotate_at and os.path.isfile(self.path) and os.path.getsize(self.path) >= self._rotate_at:
            for age in range(OLDER_FILES, 0, -1):
                with suppress(FileNotFoundError):
                    os.replace(self._part(age - 1), self._part(age))

    def read(self, holding: str = "", newest_first: bool = False) -> Iterator[Json]:
        """Whole records, one at a time and oldest first; with `holding`, only lines that contain that text."""
        needle = holding.encode("utf-8", "replace")
        with ExitStack() as stack:
            # All parts are opened first, newest first, so that a rotation meanwhile hides none of them.
            parts = {}
            for age in range(OLDER_FILES + 1):
                with suppress(FileNotFoundError):
                    part = stack.enter_context(open(self._part(age), "rb"))
                    parts[os.fstat(part.fileno()).st_ino] = part
            if newest_first:
                lines = (line for part in parts.values() for line in _last_line_first(part))
            else:
                lines = (line for part in reversed(parts.values()) for line in part)
            for line in lines:
                if needle in line and isinstance((record := parse_object(line.lstrip(b"\0"))).get("id"), str):
                    yield record


def decisions(config: Config) -> Journal:
    return Journal(config.home, stored.LOG.stem, LOG_MB.of(config) * 1e6)


def sent(config: Config) -> Journal:
    return Journal(config.home, stored.SENT.stem, LOG_MB.of(config) * 1e6)


def labels(config: Config) -> Journal:
    """The journal of labels, which is never rotated. A label carries a copy of its decision, and outlives the log."""
    return Journal(config.home, stored.LABELS.stem, None)


def label(decision: Json, by: str, **fields: object) -> Json:
    """A record for `labels.jsonl`."""
    return header(decision["id"], decision["hook"], decision.get("session", "")) | {
        "by": by,
        **fields,
        "decision": decision,
    }
