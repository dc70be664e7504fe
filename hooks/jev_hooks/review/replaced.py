"""What the change under review took out of a file, beside what it put in."""

from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.review.citations import Location
from jev_hooks.review.versions import Version
from jev_hooks.text.display import first_lines
from jev_hooks.text.source import shared_start
from jev_hooks.workspace.snapshots import Patched
from jev_hooks.workspace.sources import Snippet, SourceFile, Workspace

#: Comparing takes quadratic time at worst, so a longer stretch between a file's first and last change is passed over.
MOST_LINES = 4000


class Replaced(NamedTuple):
    path: str
    #: The first of the new lines; or with none, the line above which the old ones stood.
    line: int
    old: tuple[str, ...]
    new: tuple[str, ...]

    @property
    def text(self) -> str:
        """The change as a judge is shown it. Only the new lines have numbers, since only they are in the file."""
        where = f"at line {self.line}" if self.new else f"above line {self.line}"
        new = (f"+ {number}: {line}" for number, line in enumerate(self.new, self.line))
        return "\n".join([f"In {self.path}, {where}:", *(f"- {line}" for line in self.old), *new])

    def shortened(self, room: int) -> "Replaced":
        """The change in a short form.

        The new lines can be read in the code itself, and of the old ones the first must do.
        """
        if len(self.text) <= room:
            return self
        old = "\n".join(self.old)
        start = first_lines(old, room // 2)
        return self._replace(old=(*start.split("\n"), "…") if start != old else self.old, new=self.new[:1])

    def touches(self, snippet: Snippet) -> bool:
        return (
            snippet.path == self.path and snippet.first <= self.line + len(self.new) and self.line <= snippet.last + 1
        )


def _known(source: SourceFile) -> list[tuple[int, str]]:
    return [(number, line) for number, line in enumerate(source.lines or [], 1) if source.has(number)]


def _sides(before: Workspace, after: Workspace, path: str) -> tuple[SourceFile, SourceFile]:
    """The two versions of a file. Of a diff's two sides only the hunks are compared, since one may not be whole."""
    if isinstance(before, Patched) and isinstance(after, Patched):
        return before.in_hunks(path), after.in_hunks(path)
    return before.open(path), after.open(path)


def _between(before: SourceFile, after: SourceFile) -> Iterator[Replaced]:
    """The changes between two versions of a file.

    Both are redacted whole, since some lines show that they are secret only together.
    """
    numbers, old, new = [n for n, _ in _known(after)], [t for _, t in _known(before)], [t for _, t in _known(after)]
    start = shared_start(old, new)
    end = shared_start(old[start:][::-1], new[start:][::-1])
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if max(len(old), len(new)) > MOST_LINES or (before.known is None) != (after.known is None):
        return
    numbers.append(max(numbers, default=0) + 1)
    for _, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new).get_opcodes():
        gone, added = old[old_from:old_to], new[new_from:new_to]
        if gone != added and any(map(str.strip, gone)):
            yield Replaced(after.path, numbers[start + new_from], tuple(gone), tuple(added))


class Replacements:
    def __init__(self, version: Version) -> None:
        self._version = version
        self._by_file: dict[str, list[Replaced]] = {}

    def _in(self, path: str) -> list[Replaced]:
        if path not in self._by_file:
            found: list[Replaced] = []
            for before in self._version.before:
                with suppress(Refusal):  # The file is new, or its old version cannot be had.
                    found += _between(*_sides(before, self._version.code, path))
            self._by_file[path] = list(dict.fromkeys(found))
        return self._by_file[path]

    def near(self, shown: list[Snippet], location: Location, room: int) -> tuple[Replaced, ...]:
        """The changes in the code that is shown, nearest to the location first, and as many as fit."""
        paths = list(dict.fromkeys(snippet.path for snippet in shown))
        for before in self._version.before:
            with suppress(Refusal):
                before.preload(paths)
        touching = [one for path in paths for one in self._in(path) if any(map(one.touches, shown))]
        touching.sort(key=lambda one: (one.path != location.file, abs(one.line - location.line)))
        room, chosen = min(room, self._version.code.cap), []
        for whole in touching:
            one = whole.shortened(room)
            if len(one.text) <= room:
                chosen.append(one)
                room -= len(one.text)
        return tuple(chosen)
