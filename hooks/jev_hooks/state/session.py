"""What hooks remember between the runs of one conversation."""

import os
import re
import time
import zlib
from contextlib import AbstractContextManager, suppress

from jev_hooks.settings.config import Config
from jev_hooks.state import files, stored
from jev_hooks.text.json_values import Json, as_list, as_object

KEEP_DAYS = 14
KEEP_ENTRIES = 64


def fingerprint(*parts: str) -> str:
    """A short name for some text. It tells things apart; it does not resist forgery."""
    data = "\0".join(parts).encode("utf-8", "replace")
    return f"{zlib.crc32(data):08x}{zlib.adler32(data):08x}"


class Session:
    """One small file a conversation. Every method raises OSError if the state folder cannot be written."""

    def __init__(self, config: Config, session_id: str) -> None:
        self.id = session_id
        self._config = config
        self._file = stored.SESSIONS._replace(name=stored.SESSIONS.name.replace("*", fingerprint(session_id)))
        self._path = self._file.path(config)

    def edit(self) -> AbstractContextManager[Json]:
        if not os.path.exists(self._path):
            self._forget_old_sessions()
        return stored.edited(self._config, self._file)

    def remember(self, topic: str, key: str, value: object) -> None:
        with self.edit() as state:
            put(state, topic, key, value)

    def _forget_old_sessions(self) -> None:
        oldest = time.time() - KEEP_DAYS * 86_400
        with suppress(OSError), os.scandir(os.path.dirname(self._path)) as entries:
            for entry in entries:
                if entry.is_file() and entry.stat().st_mtime < oldest and is_ours(entry.path):
                    os.unlink(entry.path)


def is_ours(path: str) -> bool:
    """Whether a file is a session's: each starts with a hook's event. The state folder may hold other things too."""
    if not re.fullmatch(r"[0-9a-f]{16}\.json(\.[0-9a-f]{8}\.tmp)?", os.path.basename(path)):
        return False
    if os.path.isfile(path) and not os.path.getsize(path):  # The disk was full when it was made.
        return True
    events = as_object(files.read_object(path).get("events"))
    return any(as_object(event).keys() == {"copy", "until"} for event in events.values())


def put(state: Json, topic: str, key: str, value: object, keep: int = KEEP_ENTRIES) -> None:
    """Set one entry, keeping only the newest of its topic."""
    entries = {name: old for name, old in as_object(state.get(topic)).items() if name != key} | {key: value}
    state[topic] = dict(list(entries.items())[-keep:])


def hold(state: Json, messages: list[str]) -> None:
    """Keep messages for the main thread's next prompt or Stop. Nothing that runs in the background can show its own."""
    state["held"] = [*as_list(state.get("held")), *messages]
