"""The conversation in which a question is asked: what the user has said, and what they allow."""

import os
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from jev_hooks.ask import catalog
from jev_hooks.ask.statements import UserStatement, statements_of
from jev_hooks.ask.wishes import Wish, latest_wish
from jev_hooks.errors import Refusal
from jev_hooks.runtime.boundary import Invocation
from jev_hooks.transcript import reader, withheld
from jev_hooks.transcript.spoken import Spoken, spoken
from jev_hooks.workspace.sources import READ_SOURCES, Workspace

PROJECT_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")


class Situation(NamedTuple):
    #: Those that may be sent to the judge.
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


def read(invocation: Invocation) -> Situation:
    """It also teaches the judge's redactor the conversation's secrets, so call it before anything is logged."""
    path, redact, config = invocation.field("transcript_path"), invocation.judge.redact, invocation.config
    said, heard = "", []
    with suppress(OSError, ValueError):
        conversation = reader.read(path, withheld.TURNS)
        redact.learn(withheld.secret_values(conversation))
        prose = [note.text for note in conversation.notes("said") if not note.turn and not note.in_subagent]
        said, heard = redact(prose[-1]) if prose else "", spoken(path)
    last_heard = next((one.id for one in reversed(heard) if one.kind == "message"), invocation.field("prompt_id"))
    if not invocation.judge.is_on:
        return Situation([], "", last_heard, None)
    if not any(one.kind == "instructions" for one in heard):
        heard += _files_on_disk(invocation)
    statements = statements_of(heard, redact)
    wish = latest_wish(statements)
    if catalog.CONTEXT.of(config) == "off":
        return Situation([], "", last_heard, wish)
    return Situation([one for one in statements if one.is_typed or READ_SOURCES.is_on(config)], said, last_heard, wish)
