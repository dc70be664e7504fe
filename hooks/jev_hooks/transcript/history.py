"""Whether a word occurs in the evidence that lies outside the window. A byte search, with only the hits decoded."""

import json
import os
import time
from collections.abc import Collection, Iterator
from itertools import chain

from jev_hooks.transcript.events import to_events
from jev_hooks.transcript.loading import side_folder, subagent_files
from jev_hooks.transcript.model import Call, Conversation
from jev_hooks.transcript.rows import LONGEST_ROW, decode

CHUNK = 2 << 20


def _chunks(path: str, end: int) -> Iterator[bytes]:
    """Runs of whole lines. A line over the limit is given in parts."""
    with open(path, "rb") as file:
        while (left := end - file.tell()) > 0 and (chunk := file.read(min(CHUNK, left))):
            yield chunk + file.readline(LONGEST_ROW) if len(chunk) < left else chunk


def _is_evidence(line: bytes, word: str) -> bool:
    row = decode(line)
    if not row:
        return not line.lstrip(b"\0").startswith(b"{") or not line.rstrip().endswith(b"}")  # Part of a row: it may be.
    for event in to_events([row], ""):
        if isinstance(event, Call):
            texts = [event.command, event.path, event.old, event.new, event.arguments, event.output]
        else:
            texts = [] if event.kind in ("said", "summary", "feedback") else [event.text, event.path]
        if any(word in text.lower() for text in texts):
            return True
    return False


def _found_in(chunk: bytes, lower: bytes, word: str, rows: bool, deadline: float) -> bool:
    spellings = {json.dumps(word, ensure_ascii=escaped)[1:-1] for escaped in (False, True)} if rows else {word}
    for needle in (spelling.encode("utf-8", "replace") for spelling in spellings):
        at = lower.find(needle)
        while at >= 0:
            end = chunk.find(b"\n", at) + 1 or len(chunk)
            if not rows or _is_evidence(chunk[chunk.rfind(b"\n", 0, at) + 1 : end], word):
                return True
            if time.monotonic() > deadline:
                raise TimeoutError
            at = lower.find(needle, end)
    return False


def never_seen(conversation: Conversation, words: Collection[str], deadline: float) -> set[str]:
    """Those of the lower-case `words` that are in no older row, subagent file, side file or memory file.

    Raises TimeoutError at the deadline.
    """
    missing = set(words)
    path = conversation.path
    results = os.path.join(side_folder(path), "tool-results")
    # The client shows the agent its memory files, and does not log them.
    folders = chain(os.walk(results), os.walk(os.path.join(os.path.dirname(path), "memory")))
    side_files = [os.path.join(folder, name) for folder, _, names in folders for name in names]
    parts = [(path, os.path.getsize(path) if conversation.gaps else conversation.start, True)]
    parts += [(file, os.path.getsize(file), True) for file in subagent_files(path)]
    parts += [(file, os.path.getsize(file), False) for file in side_files]
    for file, end, rows in parts:
        for chunk in _chunks(file, end):
            if not missing:
                return missing
            if time.monotonic() > deadline:
                raise TimeoutError
            lower = chunk.lower()
            missing = {word for word in missing if not _found_in(chunk, lower, word, rows, deadline)}
    return missing
