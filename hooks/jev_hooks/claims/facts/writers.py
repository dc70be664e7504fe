"""Commands that may have changed a file without saying so."""

from jev_hooks.claims.facts.actions import Action, git_words
from jev_hooks.claims.runners.commands import INERT, check_of
from jev_hooks.text.shell import Command

_GIT_WRITERS = frozenset("apply checkout restore merge pull rebase stash cherry-pick revert clean rm mv am".split())
_MOVERS = frozenset("cp mv rm ln touch tar unzip curl wget tee set-content new-item out-file remove-item".split())
_CHANGING_FLAGS = ("-i", "-exec", "-delete", "--fix", "--write", "--update", "-u", "-w")


def _writes_unnamed_files(command: Command) -> bool:
    """A script, a generator, a formatter or a sweep over many files."""
    program, words = command.words[0], command.words[1:]
    changes = any(word in _CHANGING_FLAGS for word in words)
    if program == "git":
        return not _GIT_WRITERS.isdisjoint(git_words(command)[:1])
    if program in INERT:
        writes = program in _MOVERS or bool(command.writes) or (changes and program in ("sed", "find", "fd"))
        sweeps = any(
            word in ("-r", "-rf", "-R") or not set(word).isdisjoint("*${") for word in [*words, *command.writes]
        )
        return writes and (sweeps or program in ("tar", "unzip"))
    check = check_of(command)
    return check is None or not check.purpose or "format" in check.purpose or changes


def may_write(name: str, action: Action) -> bool:
    """`name` is a file's name in lower case. It counts too if git lists the file, as it does a changed one."""
    if any(map(_writes_unnamed_files, action.commands)):
        return True
    listers = _MOVERS | {"git", "jj", "gh"}
    text = f"{action.call.command}\n{action.output}".lower()
    return any(command.words[0] in listers for command in action.commands) and name in text
