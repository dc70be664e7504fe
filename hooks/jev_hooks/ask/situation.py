"""The conversation in which a question is asked: what the user has said, and what they allow."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from jev_hooks.ask.statements import UserStatement, statements_of
from jev_hooks.ask.wishes import Wish, latest_wish
from jev_hooks.errors import Refusal
from jev_hooks.privacy.screen import Screen, last_turns
from jev_hooks.runtime.boundary import Invocation
from jev_hooks.text.json_values import strings
from jev_hooks.transcript.model import Conversation
from jev_hooks.transcript.spoken import Spoken, spoken, wait_for_prompt
from jev_hooks.workspace.sources import READ_SOURCES, Workspace

PROJECT_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")


class Situation(NamedTuple):
    #: Redacted, and without the files that JEV_READ_SOURCES keeps from the judge.
    statements: list[UserStatement]
    #: Claude's last words in this turn, redacted.
    said: str
    #: A name for the user's last message.
    last_heard: str
    wish: Wish | None

    @property
    def delegation(self) -> str:
        """The user's sentence that lets the judge decide, if that is their latest wish."""
        return self.wish.statement.text if self.wish and self.wish.decide else ""


def _files_on_disk(invocation: Invocation) -> Iterator[Spoken]:
    """The user's CLAUDE.md and the project's, for a client that does not log what it loaded."""
    config = invocation.config
    for root, names in ((config.claude_dir, PROJECT_FILES[:1]), (invocation.project, PROJECT_FILES)):
        workspace = Workspace([root], config, invocation.judge.redact)
        for name in names:
            with suppress(Refusal):
                yield Spoken("", "instructions", "\n".join(workspace.open(name).lines or ()), os.path.join(root, name))


def screened(invocation: Invocation, conversation: Conversation | None = None) -> Screen:
    """The conversation's screen. Secrets in the call are learned too, so call it before anything is logged or sent."""
    screen = invocation.judge.screen(conversation or last_turns(invocation.field("transcript_path")))
    screen.redact("\n".join(strings(invocation.payload.get("tool_input"))))
    return screen


def _statements(invocation: Invocation, screen: Screen) -> list[UserStatement]:
    heard = []
    with suppress(OSError, ValueError):
        heard = spoken(invocation.field("transcript_path"))
    if not any(one.kind == "instructions" for one in heard):
        heard += _files_on_disk(invocation)
    return statements_of(heard, screen.redact)


def _last_heard(invocation: Invocation, conversation: Conversation) -> str:
    """A name for the user's last message; empty if the turn is so long that the message is out of view."""
    if messages := conversation.notes("prompt", "user"):
        return messages[-1].id
    return "" if conversation.events else invocation.field("prompt_id")


def read(invocation: Invocation) -> Situation:
    """The situation of the call that is about to be asked. With no judge, the user's words are not needed."""
    config, path = invocation.config, invocation.field("transcript_path")
    if invocation.judge.is_on:
        wait_for_prompt(path, invocation.field("prompt_id"))
    conversation = last_turns(path)
    screen, last_heard = screened(invocation, conversation), _last_heard(invocation, conversation)
    if not invocation.judge.is_on:
        return Situation([], "", last_heard, None)
    statements = _statements(invocation, screen)
    sendable = [one for one in statements if one.is_typed or READ_SOURCES.is_on(config)]
    prose = [note.text for note in conversation.notes("said") if not note.turn and not note.in_subagent]
    return Situation(sendable, screen.redact(prose[-1]) if prose else "", last_heard, latest_wish(statements))
