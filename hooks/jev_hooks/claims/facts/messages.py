"""The commit messages and pull request bodies that a turn wrote."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from jev_hooks.claims.facts import Facts
from jev_hooks.claims.facts.actions import Action, git_words
from jev_hooks.claims.facts.changes import file_name
from jev_hooks.text import shell
from jev_hooks.transcript import withheld

COMMIT, PULL_REQUEST = "commit message", "pull request's body"


class Message(NamedTuple):
    kind: str
    at: int
    text: str


def _kind(command: shell.Command) -> str:
    if git_words(command)[:1] == ["commit"]:
        return COMMIT
    is_forge = command.words[0] in ("gh", "glab") and command.words[1:2] in (["pr"], ["mr"])
    return PULL_REQUEST if is_forge and command.words[2:3] in (["create"], ["edit"], ["update"]) else ""


def _parts(command: shell.Command, action: Action, facts: Facts) -> Iterator[str]:
    words = [part for word in command.words for part in (word.split("=", 1) if word.startswith("--") else [word])]
    documents = shell.split_documents(action.call.command)[1]
    # The call may write other files in the same way.
    opener = r"\bcommit\b|\s-[a-z]*m\b" if git_words(command) else r"--body|--description|\s-[bF]\b"
    document = next(("\n".join(lines) for opening, lines in documents if re.search(opener, opening)), "")
    for flag, value in pairwise(words):
        is_short_message = flag.startswith("-") and flag.endswith("m") and not flag.startswith("--")
        if is_short_message or flag in ("--message", "--body", "-b", "--description"):
            yield document if "<<" in value else value
        elif flag in ("-F", "--file", "--body-file"):
            written = [one for one in facts.changes_of(file_name(value)) if one.at < action.at]
            if any(withheld.is_secret(one.call) for one in written) or withheld.is_secret(action.call):
                continue
            by_shell = ("\n".join(lines) for opening, lines in documents if value != "-" and value in opening)
            yield written[-1].new if written and written[-1].call.kind == "write" else next(by_shell, document)


def messages(facts: Facts) -> list[Message]:
    """Without those that failed, or were amended or edited later."""
    failed = {step.at for name in ("committed", "opened") for step in facts.steps(name) if step.done is False}
    found: list[Message] = []
    for action in facts.actions:
        if action.call.turn or action.at in failed or action.status == "refused":
            continue
        if action.call.tool.endswith("create_pull_request") and action.status == "ok":
            found.append(Message(PULL_REQUEST, action.at, action.call.arguments))
        for command in action.commands:
            if (kind := _kind(command)) and (text := "\n\n".join(_parts(command, action, facts))):
                replaces = "--amend" in command.words or (kind == PULL_REQUEST and command.words[2] != "create")
                replaced = [one for one in found if one.kind == kind][-1:] if replaces else []
                found = [*(one for one in found if one not in replaced), Message(kind, action.at, text)]
    return found
