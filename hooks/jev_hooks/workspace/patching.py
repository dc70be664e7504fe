"""A file as a patch leaves it. Git's hash of the result, where the diff gives one, shows whether it is right."""

import hashlib
import re

from jev_hooks.workspace.diffs import Patch


def _lines(content: bytes) -> list[bytes]:
    return re.split(rb"\r?\n", re.sub(rb"\r?\n\Z", b"", content)) if content else []


def _has_hash(content: bytes, start: str) -> bool:
    """Whether the content has this hash, with either line ending, and with or without one at its end."""
    lines = _lines(content)
    spellings = {ending.join(lines) + last for ending in (b"\n", b"\r\n") for last in (ending, b"")} | {content}
    blobs = (b"blob %d\0%b" % (len(spelling), spelling) for spelling in spellings)
    return any(hashlib.new(name, blob).hexdigest().startswith(start) for blob in blobs for name in ("sha1", "sha256"))


def _comparable(line: str) -> str:
    return line.removeprefix("\ufeff").rstrip()


def has_new_lines(content: bytes, patch: Patch) -> bool:
    """Whether each hunk's new side stands in the file, at its place."""
    lines = [_comparable(line.decode("utf-8", "replace")) for line in _lines(content)]
    return all(
        lines[hunk.new_start : hunk.new_start + len(hunk.new)] == list(map(_comparable, hunk.new))
        for hunk in patch.hunks
    )


def is_result(content: bytes, patch: Patch) -> bool:
    """Whether this is the file after the patch."""
    if patch.new_hash:
        return _has_hash(content, patch.new_hash)
    # Where lines were only removed, at the end of a file or with no context, the old file has the new side too.
    only_shrinks = sum(len(hunk.old) - len(hunk.new) for hunk in patch.hunks) > 0
    return has_new_lines(content, patch) and not (only_shrinks and has_new_lines(content, patch.reversed))


def applied(content: bytes, patch: Patch) -> bytes | None:
    """The file after the patch; None unless this is the file before it, and the whole patch is known."""
    if patch.is_cut or not has_new_lines(content, patch.reversed):
        return None
    lines = _lines(content)
    for hunk in reversed(patch.hunks):
        lines[hunk.old_start : hunk.old_start + len(hunk.old)] = [line.encode("utf-8", "replace") for line in hunk.new]
    result = b"".join(line + b"\n" for line in lines)
    return result if not patch.new_hash or _has_hash(result, patch.new_hash) else None


def new_lines(patch: Patch) -> dict[int, str]:
    """What the patch itself shows of the new file, by line."""
    return {number: line for hunk in patch.hunks for number, line in enumerate(hunk.new, hunk.new_start + 1)}
