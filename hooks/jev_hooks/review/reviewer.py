"""Who wrote a report: what it was asked for, and which code it saw and changed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jev_hooks.judges.gate import Judge
from jev_hooks.review.views import ChangeView, FileView, View, views_of
from jev_hooks.transcript import loading
from jev_hooks.transcript.model import Call, Conversation, Event, Note
from jev_hooks.workspace.diffs import patches_in
from jev_hooks.workspace.worktrees import is_within, main_checkout

#: How far back the main thread's calls are looked at. A subagent's whole transcript is one turn.
TURNS = 3
#: How `/code-review` passes its argument on.
_TARGET = r"(?m)^Review target: `([^`\n]{1,200})`"


class Reviewer(NamedTuple):
    """What is known of the agent that wrote a review.

    The default knows nothing, as for a list that a script hands in outside any conversation.
    """

    #: The user's last prompt, or a subagent's task.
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


def last_prompt(transcript: str) -> str:
    """The user's last prompt, unscreened; empty if the transcript cannot be read."""
    try:
        return "".join(note.text for note in loading.read(transcript, 1).notes("prompt")[-1:])
    except (OSError, ValueError):
        return ""


def reviewer_in(screened: Conversation, cwd: str) -> Reviewer:
    conversation = screened._replace(events=[event for event in screened.events if event.turn < TURNS])
    calls = [call for call in conversation.calls if call.status == "ok"]
    prompts = conversation.notes("prompt")
    # A subagent has no prompt. Its task is its first message.
    task = prompts[-1] if prompts else next(iter(conversation.notes("said", "context")), None)
    instructions = (note for note in conversation.notes("prompt", "said", "context") if not note.turn)
    targets = [found[1] for note in instructions if (found := re.search(_TARGET, note.text))]
    target = targets[-1] if targets else ""
    return Reviewer(
        task=target or (task.text if task else ""),
        target=target,
        views=tuple(_views(conversation.events, task)),
        cwd=cwd,
        read=tuple(call.path for call in calls if call.kind == "read"),
        changed=tuple(call.path for call in calls if call.kind in ("edit", "write") and not call.turn),
        seen="\n".join(f"{call.path}\n{call.command}\n{call.output}" for call in calls if call.kind != "client"),
        is_cut=conversation.turn_cut,
    )


def calling_agent(judge: Judge, project: str) -> Reviewer:
    """The agent that runs a command or calls a tool, if it works in this project.

    Its findings are of the code as it stands at that call, so its own edits are no reason to leave them unrated.
    """
    from jev_hooks.transcript.running import current_transcript  # It loads pathlib, which no hook needs.

    if not (transcript := current_transcript(judge.config)):
        return Reviewer()
    conversation = judge.screen_transcript(transcript).conversation
    if not (conversation.cwd and is_within(main_checkout(project), main_checkout(conversation.cwd))):
        return Reviewer()
    return reviewer_in(conversation, conversation.cwd)._replace(changed=())
