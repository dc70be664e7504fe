"""A project's own file, `.claude/jev-hooks.toml`. It is data: it runs nothing, and has no say in who judges."""

import os
import re
import warnings
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from jev_hooks.claims import requirements
from jev_hooks.claims.assertions.model import Requirement
from jev_hooks.claims.catalog import RULE_NAMES
from jev_hooks.claims.programs.entry import KINDS, Declared
from jev_hooks.claims.programs.failure_pattern import MOST_TIMEOUTS, FailurePattern
from jev_hooks.text import shell
from jev_hooks.text.display import one_line
from jev_hooks.text.json_values import Json

LARGEST = 65_536
MOST_RULES = 20
LISTS = ("require", "rules", "mute", "known")
_CHECK_FIELDS = ("command", "kind", "failed")
#: Characters that come with a copy from a web page, and look like a space, a hyphen or nothing.
_LOOKALIKE = "[\u00a0\u00ad\u2000-\u2011\u202f\u2060\ufeff]"
_LEFT_OUT = "That part is not used."


class ProjectFile(NamedTuple):
    path: str = ""
    require: tuple[Requirement, ...] = ()
    rules: tuple[str, ...] = ()
    mute: tuple[str, ...] = ()
    known: tuple[str, ...] = ()
    checks: tuple[Declared, ...] = ()
    #: Each mistake with its line, as a sentence. What is mistaken is left out, and the rest holds.
    mistakes: tuple[str, ...] = ()
    #: Those of the mistakes that cost nothing, as the mute of a rule that no longer exists does.
    harmless: tuple[str, ...] = ()

    @property
    def declared(self) -> tuple[Declared, ...]:
        """Its checks, and the commands that it requires, which are checks too."""
        required = (check for requirement in self.require for check in requirement.one_of if check not in KINDS)
        return (*self.checks, *map(Declared, required))


class _FileParser:
    """It takes values from the parsed TOML, and notes each mistake with its line in the text."""

    def __init__(self, path: str, text: str) -> None:
        self._path, self._lines = path, text.split("\n")
        self.mistakes: list[str] = []
        self._slow_patterns = 0

    def _line_of(self, pattern: str, start: int = 1) -> int:
        numbered = enumerate(self._lines[start - 1 :], start)
        return next((number for number, line in numbered if re.search(pattern, line)), start)

    def _line_of_key(self, key: str, start: int = 1) -> int:
        return self._line_of(rf"""^[\s\["']*{re.escape(key)}\b""", start)

    def mistake(self, key: str, what: str, start: int = 1, outcome: str = _LEFT_OUT) -> None:
        self._mistake_at(self._line_of_key(key, start), what, outcome)

    def _mistake_at(self, line: int, what: str, outcome: str = _LEFT_OUT) -> None:
        self.mistakes.append(f"{self._path} line {line}: {one_line(what, 400)}. {outcome}")

    def texts(self, data: Json, key: str) -> list[str]:
        items = _listed(data.get(key, []))
        if not all(isinstance(item, str) for item in items):
            self.mistake(key, f"`{key}` must be a list of strings")
        return [item.strip() for item in items if isinstance(item, str) and item.strip()]

    def names(self, data: Json, key: str) -> list[str]:
        return [name for item in self.texts(data, key) for name in item.replace(",", " ").split()]

    def unknown_keys(self, table: Json, known: Collection[str], start: int = 1) -> None:
        for key in (key for key in table if key not in known):
            hint = "it belongs above the first [[check]]" if key in LISTS else f"there are {', '.join(known)}"
            self.mistake(key, f"`{key}` is not a key here; {hint}", start)

    def require(self, given: object, subfolder: str) -> Iterator[Requirement]:
        line = self._line_of_key("require")
        for entry in _listed(given):
            values = entry.values() if isinstance(entry, dict) else [entry]
            if texts := [text for value in values for text in _listed(value) if isinstance(text, str)]:
                line = self._line_of(rf"""^[^#]*["']{re.escape(texts[0])}["']""", line)
            try:
                yield from requirements.meant_by(entry, subfolder)
            except requirements.EntryError as error:
                self._mistake_at(line, str(error))

    def checks(self, given: object) -> Iterator[Declared]:
        start = 0
        for table in _listed(given):
            start = self._line_of(r"^\s*(?:\[+\s*check\b|check\s*=)", start + 1)
            if not isinstance(table, dict):
                self.mistake("check", "a check is a [[check]] table with a `command`", start)
                continue
            self.unknown_keys(table, _CHECK_FIELDS, start)
            command, kind, failed = (table.get(field, "") for field in _CHECK_FIELDS)
            kind = requirements.kind_named(str(kind) or "checks")
            if not isinstance(command, str) or not shell.parse(command):
                self.mistake("check", "this check needs a `command`, as a string", start)
            elif not kind:
                self.mistake("kind", f"`kind` must be one of {', '.join(KINDS)}", start)
            else:
                try:
                    pattern = self._pattern(failed, self._line_of_key("failed", start))
                    yield Declared(requirements.with_plain_spaces(command), kind, pattern)
                except requirements.EntryError as flaw:
                    self.mistake("failed", f"`failed` is not a regular expression that can be used ({flaw})", start)

    def _pattern(self, given: object, line: int) -> FailurePattern | None:
        """The pattern, if one is given. Raises EntryError. One that is only slow or odd is reported, and still used."""
        if not isinstance(given, str):
            raise requirements.EntryError("it is no string")
        if not given:
            return None
        if self._slow_patterns >= MOST_TIMEOUTS:
            raise requirements.EntryError("too many before it are slow")
        pattern = FailurePattern(given, f"{self._path} line {line}")
        try:
            with warnings.catch_warnings(action="error"):
                matches_anything = pattern.matches_anything()
        except (re.error, FutureWarning, OverflowError, RecursionError) as error:
            raise requirements.EntryError(str(error)) from error
        if matches_anything:
            raise requirements.EntryError("it matches any output")
        if pattern.mistake:
            self._slow_patterns += 1
            self.mistakes.append(pattern.mistake)
        if lookalike := _lookalike_in(given):
            what = f"`failed` holds {lookalike}, which output hardly ever does"
            self._mistake_at(line, what, "Type the pattern again.")
        return pattern


def _lookalike_in(text: str) -> str:
    """The name and number of the first such character in a text; empty if it has none."""
    if not (found := re.search(_LOOKALIKE, text)):
        return ""
    import unicodedata

    name = unicodedata.name(found[0]).lower()
    return f"{'an' if name[0] == 'e' else 'a'} {name} (U+{ord(found[0]):04X})"


def _listed(given: object) -> list[object]:
    return given if isinstance(given, list) else [given]


def understood(path: str, text: str, data: Json, subfolder: str = "") -> ProjectFile:
    """What a file says. `data` is what its `text` parses to, and `subfolder` leads from its folder to the project's."""
    parser = _FileParser(path, text)
    mute = [name.lower().replace("_", "-") for name in parser.names(data, "mute")]
    for name in (name for name in mute if name.partition(":")[0] not in RULE_NAMES):
        parser.mistake("mute", f"no rule is called {name!r}")
    harmless = tuple(parser.mistakes)
    parser.unknown_keys(data, (*LISTS, "check"))
    if len(rules := parser.texts(data, "rules")) > MOST_RULES:
        parser.mistake("rules", f"there are more than {MOST_RULES} rules")
    return ProjectFile(
        path,
        require=tuple(parser.require(data.get("require", []), subfolder)),
        rules=tuple(rules[:MOST_RULES]),
        mute=tuple(mute),
        known=tuple(parser.names(data, "known")),
        checks=tuple(parser.checks(data.get("check", []))),
        mistakes=tuple(parser.mistakes),
        harmless=harmless,
    )


def entries_for(required: Iterable[Requirement], declared: Iterable[Declared]) -> Json:
    """The `require` and `check` entries that `understood` reads as these; empty if there are none."""
    require = [requirements.as_entry(requirement) for requirement in required]
    checks = [one._asdict() | {"failed": one.failed.text if one.failed else ""} for one in declared if one.kind]
    return {"require": require, "check": checks} if require or checks else {}


def _why_unusable(path: str) -> str:
    if not os.path.exists(path):
        return "is a link that leads nowhere"
    if not os.path.isfile(path):
        return "is not a file"
    return f"is over {LARGEST} bytes" if os.path.getsize(path) > LARGEST else ""


def _syntax_mistake(path: str, text: str, error: Exception) -> str:
    if "\0" in text:
        return f"{path} seems to be in UTF-16, so it is not used. Save it as UTF-8."
    cause, _, position = str(error).partition(" (at ")
    line = re.search(r"line (\d+)", position)
    number = line[1] if line else text.rstrip().count("\n") + 1
    hint = " (a string needs straight quotes)" if cause == "Invalid value" else ""
    if lookalike := _lookalike_in(text.split("\n")[int(number) - 1]):
        hint = f" (it holds {lookalike})"
    return f"{path} line {number}: {one_line(cause)}{hint}. The file is not used."


def read(path: str, project: str) -> ProjectFile:
    """What the file says to a conversation in `project`, which is the folder of its `.claude` or one below that."""
    import tomllib

    try:
        if why := _why_unusable(path):
            return ProjectFile(path, mistakes=(f"{path} {why}, so the project's demands are not in force.",))
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            text = file.read()
        data = tomllib.loads(text)
    except OSError as error:
        return ProjectFile(path, mistakes=(f"{path} cannot be read ({error.strerror}), so it is not used.",))
    except (ValueError, RecursionError) as error:  # TOMLDecodeError is the first.
        return ProjectFile(path, mistakes=(_syntax_mistake(path, text, error),))
    return understood(path, text, data, os.path.relpath(project, os.path.dirname(os.path.dirname(path))))
