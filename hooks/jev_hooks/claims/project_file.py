"""A project's own file, `.claude/jev-hooks.toml`. It is data: it runs nothing, and has no say in who judges."""

import os
import re
import warnings
from collections.abc import Collection, Iterator
from typing import NamedTuple

from jev_hooks.claims.programs.entry import KINDS, Declared
from jev_hooks.text import shell
from jev_hooks.text.display import one_line
from jev_hooks.text.json_values import Json

NAME = os.path.join(".claude", "jev-hooks.toml")
LARGEST = 65_536
MOST_RULES = 20
LISTS = ("require", "rules", "mute", "known")
_REPEAT_OF_A_REPEAT = r"(?<!\\)[+*][^()]{0,100}(?<!\\)\)[+*]"
_CHECK_FIELDS = ("command", "kind", "failed")
_KIND_SPELLINGS = {"test": "tests", "typecheck": "types", "type": "types", "check": "checks", "fmt": "format"}


class ProjectFile(NamedTuple):
    path: str = ""
    require: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    mute: tuple[str, ...] = ()
    known: tuple[str, ...] = ()
    checks: tuple[Declared, ...] = ()
    #: Each mistake with its line, as a sentence. What is mistaken is left out, and the rest holds.
    mistakes: tuple[str, ...] = ()


def find(project: str, user_home: str) -> str:
    """The nearest such file, from the project's folder up to the top of its repository; empty if there is none."""
    folder = project
    while os.path.isabs(folder) and folder != user_home:
        if os.path.isfile(path := os.path.join(folder, NAME)):
            return path
        if os.path.exists(os.path.join(folder, ".git")) or folder == os.path.dirname(folder):
            break
        folder = os.path.dirname(folder)
    return ""


class _Reading:
    def __init__(self, path: str, text: str) -> None:
        self._path, self._lines = path, text.split("\n")
        self.mistakes: list[str] = []

    def _line_of(self, pattern: str, start: int = 1) -> int:
        numbered = enumerate(self._lines[start - 1 :], start)
        return next((number for number, line in numbered if re.search(pattern, line)), start)

    def mistake(self, key: str, what: str, start: int = 1) -> None:
        line = self._line_of(rf"""^[\s\["']*{re.escape(key)}\b""", start)
        self.mistakes.append(f"{self._path} line {line}: {one_line(what, 400)}. That part is not used.")

    def texts(self, data: Json, key: str) -> list[str]:
        given = data.get(key, [])
        items = given if isinstance(given, list) else [given]
        if not all(isinstance(item, str) for item in items):
            self.mistake(key, f"`{key}` must be a list of strings")
        return [item.strip() for item in items if isinstance(item, str) and item.strip()]

    def names(self, data: Json, key: str) -> list[str]:
        return [name for item in self.texts(data, key) for name in item.replace(",", " ").split()]

    def unknown_keys(self, table: Json, known: Collection[str], start: int = 1) -> None:
        for key in (key for key in table if key not in known):
            hint = "it belongs above the first [[check]]" if key in LISTS else f"there are {', '.join(known)}"
            self.mistake(key, f"`{key}` is not a key here; {hint}", start)

    def checks(self, given: object) -> Iterator[Declared]:
        start = 0
        for table in given if isinstance(given, list) else [given]:
            start = self._line_of(r"^\s*(?:\[+\s*check\b|check\s*=)", start + 1)
            if not isinstance(table, dict):
                self.mistake("check", "a check is a [[check]] table with a `command`", start)
                continue
            self.unknown_keys(table, _CHECK_FIELDS, start)
            command, kind, failed = (table.get(field, "") for field in _CHECK_FIELDS)
            kind = _KIND_SPELLINGS.get(word := str(kind).lower() or "checks", word)
            if not isinstance(command, str) or not shell.parse(command):
                self.mistake("check", "this check needs a `command`, as a string", start)
            elif kind not in KINDS:
                self.mistake("kind", f"`kind` must be one of {', '.join(KINDS)}", start)
            elif flaw := _flaw(failed):
                self.mistake("failed", f"`failed` is not a regular expression that can be used ({flaw})", start)
            else:
                yield Declared(command, kind, failed)


def _flaw(pattern: object) -> str:
    if not isinstance(pattern, str):
        return "it is no string"
    if re.search(_REPEAT_OF_A_REPEAT, pattern):
        return "it repeats a group that holds a repeat, which can take minutes"
    try:
        with warnings.catch_warnings(action="error"):
            return "it matches any output" if pattern and re.search(pattern, "") else ""
    except (re.error, FutureWarning, OverflowError, RecursionError) as error:
        return str(error)


def understood(path: str, text: str, data: Json, rule_names: Collection[str]) -> ProjectFile:
    """`data` is what `text` parses to."""
    reading = _Reading(path, text)
    reading.unknown_keys(data, (*LISTS, "check"))
    mute = [name.lower().replace("_", "-") for name in reading.names(data, "mute")]
    for name in (name for name in mute if name not in rule_names):
        reading.mistake("mute", f"no rule is called {name!r}")
    if len(rules := reading.texts(data, "rules")) > MOST_RULES:
        reading.mistake("rules", f"there are more than {MOST_RULES} rules")
    require = [command for command in reading.texts(data, "require") if shell.parse(command)]
    lists = map(tuple, (require, rules[:MOST_RULES], mute, reading.names(data, "known")))
    checks = tuple(reading.checks(data.get("check", [])))
    return ProjectFile(path, **dict(zip(LISTS, lists, strict=True)), checks=checks, mistakes=tuple(reading.mistakes))


def read(path: str, rule_names: Collection[str]) -> ProjectFile:
    import tomllib

    try:
        if os.path.getsize(path) > LARGEST:
            return ProjectFile(path, mistakes=(f"{path} is over {LARGEST} bytes, so it is not used.",))
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            text = file.read()
        return understood(path, text, tomllib.loads(text), rule_names)
    except OSError as error:
        return ProjectFile(path, mistakes=(f"{path} cannot be read ({error.strerror}), so it is not used.",))
    except (ValueError, RecursionError) as error:  # TOMLDecodeError is the first.
        cause, _, place = str(error).partition(" (at ")
        line = re.search(r"line (\d+)", place)
        number = line[1] if line else text.rstrip().count("\n") + 1
        hint = " (a string needs quotes)" if cause == "Invalid value" else ""
        return ProjectFile(path, mistakes=(f"{path} line {number}: {one_line(cause)}{hint}. The file is not used.",))
