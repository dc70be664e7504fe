"""Who wrote a report: what it was asked for, and which files it saw and changed."""

import re
from typing import NamedTuple

from jev_hooks.transcript import reader

#: Commands that show code as it is on another branch or at another commit.
_OTHER_VERSION = (
    r"\bgit\b[^\n|;&]{0,200}\b(?:show|cat-file)\b[^\n|;&]{0,200}\w:|\b(?:gh\ (?:pr\ diff|api)|glab\ mr\ diff)\b"
)


class Reviewer(NamedTuple):
    """The default knows nothing, as for a list that a script hands in."""

    asked: str = ""
    #: The paths of the files that it read.
    read: tuple[str, ...] = ()
    #: The paths of those that it changed in this turn.
    changed: tuple[str, ...] = ()
    #: Its commands and all that they printed.
    seen: str = ""
    saw_another_version: bool = False


def reviewer_in(transcript: str, turns: int) -> Reviewer:
    try:
        conversation = reader.read(transcript, turns)
    except (OSError, ValueError):
        return Reviewer()
    calls = [call for call in conversation.calls if call.status == "ok"]
    return Reviewer(
        asked="".join(note.text for note in conversation.notes("prompt")[-1:]),
        read=tuple(call.path for call in calls if call.kind == "read"),
        changed=tuple(call.path for call in calls if call.kind in ("edit", "write") and not call.turn),
        seen="\n".join(f"{call.path}\n{call.command}\n{call.output}" for call in calls if call.kind != "client"),
        saw_another_version=any(re.search(_OTHER_VERSION, call.command) for call in calls),
    )
