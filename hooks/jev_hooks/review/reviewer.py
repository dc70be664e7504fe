"""Who wrote a report: what it was asked for, and which code it saw and changed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jev_hooks.review.views import ChangeView, FileView, View, views_of
from jev_hooks.transcript import reader
from jev_hooks.transcript.model import Call, Event, Note
from jev_hooks.workspace.diffs import patches_in

#: How `/code-review` passes its argument on.
_TARGET = r"(?m)^Review target: `([^`\n]{1,200})`"


class Reviewer(NamedTuple):
    """The default knows nothing, as for a list that a script hands in."""

    #: The user's last prompt.
    asked: str = ""
    #: That prompt, or a subagent's task.
    task: str = ""
    #: The branch, commit, range, pull request or path that it was told to review.
    target: str = ""
    #: Oldest first.
    views: tuple[View, ...] = ()
    #: Its working directory.
    cwd: str = ""
    #: The paths of the files that it read.
    read: tuple[str, ...] = ()
    #: The paths of those that it changed in this turn.
    changed: tuple[str, ...] = ()
    #: Its commands and all that they printed.
    seen: str = ""
    #: The start of its turn is too far back to be read.
    is_cut: bool = False


def _views(events: list[Event], task: Note | None) -> Iterator[View]:
    for event in events:
        if isinstance(event, Call):
            yield from views_of(event)
        elif event is task or event.kind in ("prompt", "user", "file"):
            if patches := patches_in(event.text):
                yield ChangeView(event.turn, patches)
            elif event.path:
                yield FileView(event.turn, event.path)


def reviewer_in(transcript: str, turns: int, cwd: str) -> Reviewer:
    try:
        conversation = reader.read(transcript, turns)
    except (OSError, ValueError):
        return Reviewer(cwd=cwd)
    calls = [call for call in conversation.calls if call.status == "ok"]
    prompts = conversation.notes("prompt")
    # A subagent has no prompt. Its task is its first message.
    task = prompts[-1] if prompts else next(iter(conversation.notes("said", "context")), None)
    instructions = (note for note in conversation.notes("prompt", "said", "context") if not note.turn)
    targets = [found[1] for note in instructions if (found := re.search(_TARGET, note.text))]
    target = targets[-1] if targets else ""
    return Reviewer(
        asked=prompts[-1].text if prompts else "",
        task=target or (task.text if task else ""),
        target=target,
        views=tuple(_views(conversation.events, task)),
        cwd=cwd,
        read=tuple(call.path for call in calls if call.kind == "read"),
        changed=tuple(call.path for call in calls if call.kind in ("edit", "write") and not call.turn),
        seen="\n".join(f"{call.path}\n{call.command}\n{call.output}" for call in calls if call.kind != "client"),
        is_cut=conversation.turn_cut,
    )
