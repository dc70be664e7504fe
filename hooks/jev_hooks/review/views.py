"""What code a call showed the reviewer: a file, a comparison of two versions, or a pull request."""

import os
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from jev_hooks.text import shell
from jev_hooks.transcript.model import Call
from jev_hooks.transcript.numbering import numbered_lines
from jev_hooks.workspace.diffs import Patch, patches_in

_GIT_OPTIONS_WITH_A_VALUE = ("-C", "-c", "--git-dir", "--work-tree")
#: The subcommands that show single commits. `log` does so only when it is asked for patches.
_COMMIT_SHOWERS = ("show", "log", "diff-tree", "format-patch", "stash")
_ASKS_FOR_PATCHES = r"-p|-u|--patch.*|-U\d+|-L.*"
#: Commands that fetch code from a host, and tools of MCP servers that do.
_REMOTE_COMMAND = r"""(?x)
      gh\ (?:-\S+\ \S+\ )? pr\ diff\b | glab\ mr\ diff\b
    | (?:gh|glab)\ api\ .* /(?:pulls|merge_requests|contents|compare|commits|blobs)\b
      (?!.*/(?:comments|reviews|notes))
    | (?:curl|wget|WebFetch)\ .* (?: \.diff\b | \.patch\b | raw\.githubusercontent | /(?:pulls?|merge_requests)/\d )"""
_REMOTE_TOOL = r"""(?ix) mcp__.*__ (?!.*(?:create|add|update|merge_pull|submit|comment|review|list_pull|search))
    .* (?: pull_?request | merge_?request | diff | file_?contents? | get_?commit )"""


class FileView(NamedTuple):
    """One file was shown. `turn` counts prompts backwards."""

    turn: int
    #: From the working directory, or with a revision as git reads it: from the top, unless it starts with "./".
    path: str
    #: None for the file on disk.
    revision: str | None = None
    folder: str = ""
    #: What a Read showed, by line.
    lines: Mapping[int, str] = {}
    is_edit: bool = False


class Comparison(NamedTuple):
    """A git command that shows a change."""

    #: It shows single commits, each against its parent, and not the difference between two versions.
    is_of_commits: bool
    #: Its words before `--` that are no flags. Only git can tell which are revisions and which are paths.
    words: tuple[str, ...]


class ChangeView(NamedTuple):
    """A change was shown, or asked for."""

    turn: int
    patches: list[Patch]
    comparisons: tuple[Comparison, ...] = ()
    folder: str = ""
    #: It came from a host such as GitHub.
    is_remote: bool = False


View = FileView | ChangeView


def _git_command(words: list[str], folder: str) -> tuple[str, list[str]]:
    """The folder that git ran in, and its words from the subcommand on."""
    while words and words[0].startswith("-"):
        if words[0] == "-C" and len(words) > 1:
            folder = os.path.join(folder, words[1])
        words = words[2:] if words[0] in _GIT_OPTIONS_WITH_A_VALUE else words[1:]
    return folder, words


def _files_at_revisions(subcommand: str, arguments: list[str], output: str) -> Iterator[tuple[str, str]]:
    """The revision and the path of each file that a git command printed from a commit."""
    # A number is the value of a flag, as in `-L 10,20`.
    named = [word for word in arguments if not re.fullmatch(r"-.*|[\d,+]{0,12}", word)]
    if subcommand in ("show", "cat-file"):
        yield from (word.partition(":")[::2] for word in named if ":" in word)
    elif subcommand in ("blame", "archive"):
        yield from ((named[0], f"./{path}") for path in named[1:])
    elif subcommand == "grep":
        found = dict.fromkeys(re.findall(r"(?m)^([^\s:]+):([\w./-]+\.\w+):", output))
        yield from ((revision, f"./{path}") for revision, path in found if revision in named)


def _shown_by_git(words: list[str], folder: str, call: Call) -> Iterator[FileView | Comparison]:
    subcommand, *arguments = words[: words.index("--")] if "--" in words[1:] else words
    named = tuple(word for word in arguments if word and not word.startswith("-"))
    files = list(_files_at_revisions(subcommand, words[1:], call.output))
    for revision, path in files:
        # A path in a variable may be that of any file.
        yield Comparison(True, (revision,)) if "$" in path else FileView(call.turn, path, revision, folder)
    shows_no_code = subcommand in ("log", "stash") and not any(re.fullmatch(_ASKS_FOR_PATCHES, w) for w in arguments)
    if subcommand == "diff" or (subcommand in _COMMIT_SHOWERS and not files and not shows_no_code):
        yield Comparison(subcommand != "diff", named)


def _in_shell(call: Call) -> Iterator[View]:
    folder = change_folder = call.cwd
    comparisons, is_remote = [], False
    for command in shell.parse(call.command):
        program, *words = command.words
        if program in ("cd", "pushd") and words:
            folder = change_folder = os.path.join(folder, os.path.expanduser(words[-1]))
        elif program == "git":
            where, words = _git_command(words, folder)
            for shown in _shown_by_git(words, where, call) if words else ():
                if isinstance(shown, FileView):
                    yield shown
                else:
                    comparisons.append(shown)
                    change_folder = where
        elif re.match(_REMOTE_COMMAND, " ".join(command.words)):
            is_remote = True
        else:
            yield from (FileView(call.turn, os.path.join(folder, word)) for word in words if re.search(r"[./]", word))
    patches = patches_in(call.output)
    # A command that failed showed nothing, unless that was only a later part of it.
    if patches or (call.status != "failed" and (comparisons or is_remote)):
        yield ChangeView(call.turn, patches, tuple(comparisons), change_folder, is_remote)


def views_of(call: Call) -> Iterator[View]:
    """The files and changes that a call showed. A call with no result yet counts too, since the transcript lags."""
    if call.status == "refused" or (call.status == "failed" and call.kind != "shell"):
        return
    if call.kind == "shell":
        yield from _in_shell(call)
    elif call.kind in ("edit", "write"):
        yield FileView(call.turn, call.path, is_edit=True)
    elif call.kind == "read":
        lines = numbered_lines(call.output)
        if call.path.endswith((".diff", ".patch")) or re.match(r"diff --git |From \w{40} ", lines.get(1, "")):
            yield ChangeView(call.turn, patches_in("\n".join(lines.values())))
        yield FileView(call.turn, call.path, lines=lines)
    elif call.kind in ("other", "client"):
        asked = " ".join([call.tool, *call.arguments.split()])
        is_remote = bool(re.match(_REMOTE_TOOL, call.tool) or re.match(_REMOTE_COMMAND, asked))
        if (patches := patches_in(call.output)) or is_remote:
            yield ChangeView(call.turn, patches, is_remote=is_remote)
