"""Changes to files, by the editing tools and by the shell."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from jev_hooks.claims import code
from jev_hooks.claims.facts.actions import Action, git_words
from jev_hooks.text.shell import Command
from jev_hooks.transcript.model import Call

#: Folders whose files no check reads.
_ASIDE = ("/docs/", "/doc/", "/.claude/", "/tmp/", "/temp/", "/scratch/", "/examples/")
_IN_PLACE = ("-i", "-pi", "-0pi", "--in-place")


class Change(NamedTuple):
    path: str
    at: int
    call: Call
    #: `edit` puts `new` in the place of `old`. `restore` puts another copy of the file in its place.
    how: Literal["edit", "write", "delete", "restore"]
    old: str = ""
    new: str = ""
    #: Its path from the project's folder, where it lies inside. The folders above say nothing about a file.
    local_path: str = ""

    @property
    def went_through(self) -> bool:
        """A shell command can fail after it has written."""
        return self.call.status == "ok" or (self.call.status == "failed" and self.call.kind == "shell")


def normal(path: str) -> str:
    return path.replace("\\", "/").removeprefix("./").removeprefix("~/").lower()


def same_file(one: str, other: str) -> bool:
    """One path is the other, or its end."""
    one, other = "/" + normal(one).lstrip("/"), "/" + normal(other).lstrip("/")
    return one.endswith(other) or other.endswith(one)


def file_name(path: str) -> str:
    return normal(path).rsplit("/", 1)[-1]


def suffix(path: str) -> str:
    return file_name(path).rpartition(".")[2]


def _edited_in_place(command: Command, action: Action) -> Iterator[Change]:
    script, *paths = [word for word in command.words[1:] if word and not word.startswith("-")] or [""]
    swap = re.fullmatch(r"s(\W)(.*?)\1(.*?)\1g?", script[:2000])
    for path in paths:
        if swap:
            yield Change(path, action.at, action.call, "edit", swap[2].replace("\\", ""), swap[3].replace("\\", ""))
        else:
            yield Change(path, action.at, action.call, "write")


def _by_command(command: Command, action: Action) -> Iterator[Change]:
    program, *arguments = git_words(command) or command.words
    paths = [word for word in arguments if not word.startswith("-")]
    for path in [*command.writes, *(paths if program == "tee" else [])]:
        yield Change(path, action.at, action.call, "write", new=action.call.command)
    if program in ("rm", "unlink", "remove-item"):
        yield from (Change(path, action.at, action.call, "delete") for path in paths)
    elif program in ("sed", "perl") and any(word.startswith(_IN_PLACE) for word in arguments):
        yield from _edited_in_place(command, action)
    elif program in ("cp", "mv"):
        yield from (Change(path, action.at, action.call, "restore") for path in paths[-1:])
    elif program in ("checkout", "restore"):
        yield from (Change(path, action.at, action.call, "restore") for path in paths if "." in file_name(path))


def changes_in(action: Action) -> Iterator[Change]:
    call = action.call
    if call.kind == "edit":
        yield Change(call.path, action.at, call, "edit", call.old, call.new)
    elif call.kind == "write":
        yield Change(call.path, action.at, call, "write", call.original, call.new)
    for command in action.commands:
        yield from _by_command(command, action)


def is_project_code(path: str, root: str) -> bool:
    """A source file of the project, and no note, example or scratch file."""
    root = normal(root).rstrip("/") + "/"
    is_absolute = path.startswith(("/", "~", "$")) or path[1:2] == ":"
    if suffix(path) not in code.SOURCE_SUFFIXES or (is_absolute and not normal(path).startswith(root)):
        return False
    inside = "/" + normal(path).removeprefix(root).removeprefix(".claude/worktrees/")
    return not any(folder in inside for folder in _ASIDE)


@lru_cache(maxsize=1024)
def _code_sides(change: Change) -> tuple[list[str], list[str]]:
    """The code before and after. The whole file is needed to tell that an edit lies inside a comment."""
    old, new, original = change.old, change.new, change.call.original
    if change.call.kind == "edit" and old and old in original:
        old, new = original, original.replace(old, new, 1)
    elif code.is_prose(old, suffix(change.path)) or code.is_prose(new, suffix(change.path)):
        return [], []
    return code.differing_tokens(old, new, suffix(change.path))


def still_in_place(changes: list[Change]) -> list[Change]:
    """Of the changes to one file, those that alter its code; none if it may be back as it was, or is gone."""
    last_reset = max((at for at, change in enumerate(changes) if change.how in ("restore", "delete")), default=-1)
    balance: Counter[str] = Counter()
    altering = []
    for change in changes[last_reset + 1 :]:
        before, after = _code_sides(change)
        if before != after or (change.how == "write" and change.call.kind == "shell"):
            altering.append(change)
            balance.update(after or ["?"] if change.how == "write" else after)
            balance.subtract(before)
    was_put_back = len(altering) > 1 and not any(balance.values())
    return [] if was_put_back else altering
