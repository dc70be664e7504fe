"""Changes to files, by the editing tools and by the shell."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jev_hooks.claims.ledger.runs import classify
from jev_hooks.text.shell import Command
from jev_hooks.transcript.model import Call

SOURCE_SUFFIXES = frozenset(
    """py pyi js jsx mjs cjs ts tsx mts cts vue svelte go rs java kt kts scala groovy cs fs rb php c h cc cpp hpp m mm
    swift dart ex exs erl hs ml lua pl r jl zig clj ps1 psm1 sh sql""".split()
)
COMMENT_STARTS = ("#", "//", "/*", "* ", "*/", "--", "<!--")
#: Programs that leave files as they are, unless their output is redirected or they edit in place.
READERS = frozenset(
    "cat head tail less wc grep egrep rg ls find tree nl stat file diff cd echo pwd sed awk sort jq".split()
)
GIT_WRITERS = frozenset("apply checkout restore merge pull stash cherry-pick revert clean rm mv".split())
GENERATORS = frozenset(
    """init new create generate gen codegen install add get update upgrade sync tidy mod lock migrate makemigrations
    version patch unzip tar""".split()
)
SCRATCH_FOLDERS = ("/tmp/", "/var/folders/", "/private/tmp/", "/temp/", "/.claude/")


class Change(NamedTuple):
    path: str
    call: Call
    at: int
    deleted: bool = False


def normal(path: str) -> str:
    return path.replace("\\", "/").removeprefix("./").removeprefix("~/").lower()


def same_file(one: str, other: str) -> bool:
    """One path is the other, or its end."""
    one, other = "/" + normal(one).lstrip("/"), "/" + normal(other).lstrip("/")
    return one.endswith(other) or other.endswith(one)


def file_name(path: str) -> str:
    return normal(path).rsplit("/", 1)[-1]


def suffix(path: str) -> str:
    return path.rpartition(".")[2].lower()


def changes_of(call: Call, at: int, commands: list[Command]) -> Iterator[Change]:
    if call.kind in ("edit", "write"):
        yield Change(call.path, call, at)
    for command in commands:
        program, *arguments = command.words
        if program == "git" and arguments[:1] in (["rm"], ["mv"]):
            program, *arguments = arguments
        paths = [word for word in arguments if not word.startswith("-")]
        yield from (Change(path, call, at) for path in command.writes)
        if program in ("rm", "unlink", "remove-item"):
            yield from (Change(path, call, at, deleted=True) for path in paths)
        elif program in ("sed", "perl") and any(word.startswith(("-i", "-pi", "--in-place")) for word in arguments):
            yield from (Change(path, call, at) for path in paths[1:])
        elif program in ("tee", "cp", "mv") and paths:
            yield Change(paths[-1], call, at)


def _code(text: str) -> str:
    """The text without comments, docstrings and layout."""
    without_docstrings = re.sub(r'(?ms)^[ \t]{0,40}"""[^"]{0,4000}"""[ \t]*$', "", text)
    lines = (line.strip() for line in without_docstrings.splitlines())
    code = "".join(line.split(" //")[0].split("  #")[0] for line in lines if not line.startswith(COMMENT_STARTS))
    return re.sub(r",(?=[)\]}])", "", code.replace(" ", ""))


def alters_code(change: Change, cwd: str) -> bool:
    """The change could alter a check's outcome: not docs, a comment, layout, a scratch file or a file elsewhere."""
    path, root = normal(change.path), normal(cwd).rstrip("/") + "/"
    if change.call.status != "ok" or change.deleted or suffix(path) not in SOURCE_SUFFIXES:
        return False
    if change.call.command and change.path.startswith(("/", "~", "$")) and not path.startswith(root):
        return False
    inside = "/" + path.removeprefix(root) if cwd else path
    if inside.startswith(("/docs/", "/doc/")):
        return False
    if any(folder in inside for folder in SCRATCH_FOLDERS) and not inside.startswith("/.claude/worktrees/"):
        return False
    return change.call.kind != "edit" or _code(change.call.old) != _code(change.call.new)


def may_write(command: Command) -> bool:
    """It can change the files that it names, or it lists changed ones."""
    if command.writes or not {"-i", "-exec", "-delete"}.isdisjoint(command.words):
        return True
    check = classify(command)
    return command.words[0] not in READERS and (check is None or may_write_unnamed(command))


def may_write_unnamed(command: Command) -> bool:
    """A script, a generator, a formatter or a sweep over many files writes some that it does not name."""
    program, words = command.words[0], set(command.words[:6])
    if program in READERS and not command.writes and words.isdisjoint({"-i", "-exec", "-delete"}):
        return False
    if program in READERS | {"cp", "mv", "rm"}:
        return "-r" in words or any(mark in word for word in [*command.words, *command.writes] for mark in "*${")
    if program in ("git", "jj"):
        return not words.isdisjoint(GIT_WRITERS)
    if check := classify(command):
        return not check.purpose or "format" in check.purpose or any("fix" in w or "update" in w for w in words)
    return not words.isdisjoint(GENERATORS)
