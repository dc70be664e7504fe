"""Files in the state folder, written safely beside other hook processes."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic, sleep

from jev_hooks.text.json_values import Json, encode, parse_object

LOCK_WAIT = 2.0


def open_private(path: str, flags: int) -> int:
    os.makedirs(os.path.dirname(os.path.abspath(path)), mode=0o700, exist_ok=True)
    return os.open(path, flags | os.O_CREAT, 0o600)


@contextmanager
def locked(path: str) -> Iterator[int]:
    """Hold an exclusive lock on `path`. The system releases it if the process is killed."""
    descriptor = open_private(path, os.O_RDWR)
    try:
        give_up = monotonic() + LOCK_WAIT
        while True:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                if monotonic() > give_up:
                    raise
                sleep(0.002)
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def edited(path: str) -> Iterator[Json]:
    """A small JSON object, locked, and saved when the block ends. A damaged one starts again empty."""
    with locked(path) as descriptor, open(descriptor, "r+b", closefd=False) as file:
        before = file.read()
        state = parse_object(before)
        yield state
        if (after := encode(state)) != before:
            file.seek(0)
            file.write(after)
            file.truncate()


def read_object(path: str) -> Json:
    """The JSON object in a state file; empty if there is none to read."""
    try:
        with open(path, "rb") as file:
            return parse_object(file.read())
    except (OSError, ValueError):  # The latter is for a path that no file can have.
        return {}


def replace(path: str, content: bytes, mode: int = 0o600) -> None:
    """Write a whole file at once: a reader sees the old content or the new, never a part."""
    draft = f"{path}.{os.getpid()}.tmp"
    try:
        with open(open_private(draft, os.O_WRONLY | os.O_TRUNC), "wb") as file:
            file.write(content)
            file.flush()
            os.fchmod(file.fileno(), mode)
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)
