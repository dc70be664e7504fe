"""Unified diffs as a reviewer sees them: among other output, inside an API's JSON, and often cut short."""

import codecs
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from jev_hooks.text.json_values import as_text

_HUNK = r"@@ -(\d{1,7})(?:,(\d{1,7}))? \+(\d{1,7})(?:,(\d{1,7}))? @@"
#: Git's own header, or the two lines that any tool writes, with the prefixes that tell a patch from a formatter's diff.
_FILE = r"(?m)^(?=diff --git |--- (?:\"?a/|/dev/null).*\n\+\+\+ (?:\"?b/|/dev/null))"
NO_FILE = "/dev/null"


class PatchHunk(NamedTuple):
    """One stretch of a file, before and after. Each start is the number of lines that stand above it."""

    old_start: int
    old: list[str]
    new_start: int
    new: list[str]


class Patch(NamedTuple):
    """The change to one file. A path is empty on the side where the file does not exist."""

    old_path: str
    new_path: str
    hunks: list[PatchHunk]
    #: The start of git's hash of each side's content, where the diff gives it.
    old_hash: str = ""
    new_hash: str = ""
    #: The text ends, or other text begins, inside a hunk.
    is_cut: bool = False

    @property
    def path(self) -> str:
        return self.new_path or self.old_path

    @property
    def reversed(self) -> "Patch":
        hunks = [PatchHunk(hunk.new_start, hunk.new, hunk.old_start, hunk.old) for hunk in self.hunks]
        return Patch(self.new_path, self.old_path, hunks, self.new_hash, self.old_hash, self.is_cut)


def _hunks(lines: list[str]) -> tuple[list[PatchHunk], bool]:
    """The hunks up to the first gap, after which they could be another file's; and whether that gap is inside one."""
    hunks: list[PatchHunk] = []
    old_left = new_left = 0
    for line in lines:
        if line.startswith("\\"):
            continue
        if header := re.match(_HUNK, line):
            old_left, new_left = int(header[2] or 1), int(header[4] or 1)
            # An empty side is numbered by the line above it, and any other by its own first line.
            old_start = max(0, int(header[1]) - 1) if old_left else int(header[1])
            new_start = max(0, int(header[3]) - 1) if new_left else int(header[3])
            hunks.append(PatchHunk(old_start, [], new_start, []))
        elif max(old_left, new_left) > 0 and line[:1] in " +-":
            if not line.startswith("+"):
                hunks[-1].old.append(line[1:])
                old_left -= 1
            if not line.startswith("-"):
                hunks[-1].new.append(line[1:])
                new_left -= 1
        elif hunks:
            break
    # The client trims an output's last blank lines, which leaves both sides short by the same few.
    is_trimmed = old_left == new_left <= 3
    return hunks, not is_trimmed


def _unquoted(path: str) -> str:
    """A path without git's quoting. Git quotes a path that has unusual letters, as C would."""
    if not path.startswith('"'):
        return path.partition("\t")[0]
    with suppress(ValueError):
        escaped = path.rstrip("\t").strip('"').encode("utf-8", "replace")
        return codecs.decode(escaped, "unicode_escape").encode("latin-1").decode("utf-8", "replace")
    return path


def _paths(header: str) -> tuple[str, str] | None:
    """The old and the new path. Without the two lines that give them, only the file's name or mode has changed."""
    if renamed := re.search(r"(?m)^(?:rename|copy) from (.+)\n(?:rename|copy) to (.+)", header):
        return _unquoted(renamed[1]), _unquoted(renamed[2])
    named = re.search(r"(?m)^--- (.+)\n\+\+\+ (.+)", header)
    if not named:
        return None
    old, new = _unquoted(named[1]), _unquoted(named[2])
    has_prefixes = not re.match(r"diff --git (.+) \1\n", header)
    old, new = ("" if path == NO_FILE else path.partition("/")[2] if has_prefixes else path for path in (old, new))
    return old, new


def _in_text(text: str) -> Iterator[Patch]:
    pieces = re.split(_FILE, text.replace("\r\n", "\n"))[1:]
    header = ""
    for piece in pieces:
        # Git's header is split from the two lines under it, and is put back here.
        if piece.startswith("diff --git "):
            if header and (paths := _paths(header)):
                yield Patch(*paths, [])
            header = ""
        start, separator, rest = piece.partition("\n@@ ")
        header += start
        if separator:
            hashes = re.search(r"(?m)^index ([0-9a-f]{4,64})\.\.([0-9a-f]{4,64})", header)
            hunks, is_cut = _hunks(f"@@ {rest}".removesuffix("\n").split("\n"))
            if paths := _paths(header):
                yield Patch(*paths, hunks, hashes[1] if hashes else "", hashes[2] if hashes else "", is_cut)
            header = ""
    if header and (paths := _paths(header)):
        yield Patch(*paths, [])


def _in_json(value: object) -> Iterator[Patch]:
    """The patches in a JSON reply.

    GitHub and GitLab list each file with its hunks. Other servers put a whole diff in one string.
    """
    if isinstance(value, str):
        yield from _in_text(value)
        return
    if isinstance(value, dict):
        path, text = as_text(value.get("filename") or value.get("new_path")), value.get("patch") or value.get("diff")
        if path and as_text(text).startswith("@@"):
            old = as_text(value.get("previous_filename") or value.get("old_path")) or path
            is_new = value.get("status") == "added" or value.get("new_file") is True
            is_gone = value.get("status") == "removed" or value.get("deleted_file") is True
            hunks, is_cut = _hunks(as_text(text).replace("\r\n", "\n").removesuffix("\n").split("\n"))
            yield Patch("" if is_new else old, "" if is_gone else path, hunks, is_cut=is_cut)
            return
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from _in_json(item)


def patches_in(text: str) -> list[Patch]:
    if "@@ -" not in text:
        return []
    if text.lstrip().startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            return list(_in_json(json.loads(text)))
    return list(_in_text(text))
