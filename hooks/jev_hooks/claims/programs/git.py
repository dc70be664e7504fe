"""What the arguments and the output of git, `gh` and `glab` say."""

import re
from itertools import pairwise

from jev_hooks.claims.programs.identify import Action
from jev_hooks.claims.programs.output import last_part

_HOOKS_OFF = ("HUSKY=0", "LEFTHOOK=0", "SKIP=", "HUSKY_SKIP_HOOKS=", "core.hooksPath=")
_MESSAGE_FLAGS = ("--message", "--body", "-b", "--description")
_FILE_FLAGS = ("-F", "--file", "--body-file")
#: A line of `git status`, short or long. A renamed file is named by its new path.
_UNCOMMITTED = r"""(?xm) ^ (?: (?:\?\?|[MADRU][MD\ ]|\ ?[MD]) \ +  |  \t (?:[a-z\ ]{6,16}:\ +)? )
    (?:\S+\ ->\ )? ([\w.][^\s:]*) $"""


def skips_hooks(action: Action) -> bool:
    options = [word for word in action.arguments if word.startswith("-")]
    has_short_flag = action.step == "committed" and any(re.fullmatch(r"-[aqsv]*n[aqsvm]*", word) for word in options)
    before = [*action.command.variables, *action.command.words[: -len(action.arguments) or None]]
    return "--no-verify" in options or has_short_flag or any(word.startswith(_HOOKS_OFF) for word in before)


def message_of(action: Action) -> tuple[str, str]:
    """The text of a commit or a pull request, and the file that it is to be read from."""
    words = [part for word in action.arguments for part in (word.split("=", 1) if word.startswith("--") else [word])]
    parts, file = [], ""
    for flag, value in pairwise(words):
        is_short_message = flag.startswith("-") and flag.endswith("m") and not flag.startswith("--")
        if is_short_message or flag in _MESSAGE_FLAGS:
            parts.append(action.command.document if "<<" in value else value)
        elif flag in _FILE_FLAGS and value == "-":
            parts.append(action.command.document)
        elif flag in _FILE_FLAGS:
            file = value
    return "\n\n".join(parts), file


def files_merged(output: str) -> list[str]:
    """The files in the diffstat of a pull or a merge."""
    _, *stats = re.split(r"(?m)^(?:Fast-forward|Merge made by.*)$", last_part(output), maxsplit=1)
    return re.findall(r"(?m)^ (\S+) +\| +\d", "".join(stats))


def files_uncommitted(output: str) -> tuple[str, ...]:
    return tuple(re.findall(_UNCOMMITTED, last_part(output)))
