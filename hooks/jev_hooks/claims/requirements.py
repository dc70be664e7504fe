"""What an entry of a project's `require` means, as people write it."""

import re
from itertools import pairwise

from jev_hooks.claims.assertions.model import Requirement
from jev_hooks.claims.programs.entry import KINDS
from jev_hooks.claims.programs.identify import identify
from jev_hooks.text import globs, shell
from jev_hooks.text.json_values import Json

_KIND_SPELLINGS = {
    **dict.fromkeys(("test", "unit tests"), "tests"),
    **dict.fromkeys(("type", "typecheck", "type check", "type-check"), "types"),
    **dict.fromkeys(("linter", "linting"), "lint"),
    **dict.fromkeys(("fmt", "formatting"), "format"),
    "check": "checks",
}
_KEYS = ("command", "one_of", "paths")
_ONE_OF = 'For one of several, write { one_of = ["npm test", "pytest"] }'
#: One item of a list in a string, and what follows it. A comma inside an argument, as in `--select E,F`, ends no item.
_ITEM = r"""(?xs) \s*+
    ( [\w./-]++ (?=,)  |  (?: "[^"]*+" | '[^']*+' | (?! ,\s | ,$ | \sand\s ) . )++ )
    (?: ,\s*+ (?:and\s)? | \sand\s | $ )"""
#: A command in backticks, as it is copied from CLAUDE.md.
_CODE_SPAN = r"(?:^|(?<=, ))`([^`]+)`"
#: No command has these among its words, and a sentence has.
_PROSE = frozenset({"the", "must", "should", "please"})


class EntryError(ValueError):
    """An entry cannot be used. The message says why."""


def kind_named(word: str) -> str:
    """The kind of check that this is a name of; empty if it names none."""
    kind = _KIND_SPELLINGS.get(word.lower(), word.lower())
    return kind if kind in KINDS else ""


def with_plain_spaces(command: str) -> str:
    """A command without the no-break spaces that come with a copy from a web page."""
    return re.sub(r"[^\S\n]", " ", command)


def _items(text: str) -> list[str]:
    return [
        item.strip()
        for item in re.findall(_ITEM, with_plain_spaces(re.sub(_CODE_SPAN, r"\1", text)))
        if shell.parse(item)
    ]


def _check(text: str) -> str:
    """A kind of check by its own name, or else the command line. Raises EntryError if no run could meet it."""
    if (kind := kind_named(text)) == "ci":
        raise EntryError("CI runs after a push, so it cannot be required. For a script called ci, give its path")
    actions = [identify(command) for command in shell.parse(text)]
    words = {word for action in actions for word in action.command.words}
    has_choice = any(
        first.command.then in ("|", "||") and first.runs_project_code and second.check
        for first, second in pairwise(actions)
    )
    if has_choice or "or" in words:
        raise EntryError(f"`{text}` is read as one command. {_ONE_OF}")
    if not actions or words & _PROSE:
        raise EntryError(f"`{text}` is neither a command nor a kind of check. Plain words belong under `rules`")
    return kind or text


def _strings(table: Json, key: str) -> list[str]:
    given = table.get(key, [])
    items = given if isinstance(given, list) else [given]
    if not all(isinstance(item, str) and item.strip() for item in items):
        raise EntryError(f"`{key}` must be a list of strings")
    return [item.strip() for item in items]


def _paths(table: Json) -> tuple[str, ...]:
    paths = tuple(path for item in _strings(table, "paths") for path in re.split(r",\s+", item))
    if any(path.startswith("!") or "{" in path for path in paths):
        raise EntryError("`paths` knows `*`, `**` and `?`, and neither `!` nor braces")
    return paths


def meant_by(entry: object, subfolder: str = "") -> list[Requirement]:
    """The requirements of one entry, with paths that start at the subfolder being worked in. Raises EntryError."""
    if isinstance(entry, str):
        return [Requirement((_check(item),)) for item in _items(entry)]
    if not isinstance(entry, dict):
        raise EntryError("an entry of `require` is a string, or a table with `command` or `one_of`")
    if unknown := [key for key in entry if key not in _KEYS]:
        raise EntryError(f"`{unknown[0]}` is not a key of a requirement; there are {', '.join(_KEYS)}")
    each, one_of = (
        [_check(item) for text in _strings(entry, key) for item in _items(text)] for key in ("command", "one_of")
    )
    if bool(each) == bool(one_of):
        raise EntryError("a requirement needs either `command` or `one_of`")
    written = _paths(entry)
    paths = globs.seen_from(written, subfolder)
    if written and not paths:
        return []
    return [Requirement(tuple(one_of), paths)] if one_of else [Requirement((check,), paths) for check in each]


def as_entry(requirement: Requirement) -> str | Json:
    """The entry of `require` that means this."""
    if len(requirement.one_of) == 1 and not requirement.paths:
        return requirement.one_of[0]
    return {"one_of": list(requirement.one_of), "paths": list(requirement.paths)}
