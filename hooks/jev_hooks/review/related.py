"""The definitions and uses of the names that a finding relies on, in its own files and then in the project."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.review.citations import Location
from jev_hooks.review.identifiers import LOOKS_LIKE_CODE, NAME, without_keywords
from jev_hooks.review.versions import Version
from jev_hooks.workspace import names
from jev_hooks.workspace.outline import Outline, Span
from jev_hooks.workspace.sources import Snippet

MOST_NAMES = 10
LONGEST_DEFINITION = 60
#: A use comes with its function if that is this short, or else with a few lines on each side.
SHORT_FUNCTION = 30
AROUND_USE = 4


class Reach(NamedTuple):
    """How much is collected for one finding, beside its own functions."""

    #: For the definitions and uses of its names, and as much again for what the change replaced.
    chars: int
    definitions_a_name: int
    uses_a_name: int
    #: More lines on each side of its code.
    around: int


FIRST_REQUEST = Reach(8000, 2, 3, 0)
CONFIRMATION = Reach(20_000, 3, 6, 150)


def _is_shown(path: str, line: int, snippets: list[Snippet]) -> bool:
    return any(one.path == path and one.first <= line <= one.last for one in snippets)


def is_all_shown(path: str, span: Span, snippets: list[Snippet]) -> bool:
    return all(_is_shown(path, line, snippets) for line in range(span.first, span.last + 1))


def _takes_arguments(outline: Outline, block: Span) -> bool:
    """Whether it is a function, and not a struct, an enum or a table of constants."""
    return "(" in outline.bare[block.first - 1].removeprefix("const (").removeprefix("var (")


def _around_use(outline: Outline, line: int) -> Span:
    function = outline.function_at(line)
    if function and function.length <= SHORT_FUNCTION:
        return function
    return Span(max(1, line - AROUND_USE), min(len(outline.bare), line + AROUND_USE))


class Related:
    def __init__(self, version: Version, index: names.NameIndex) -> None:
        self._version, self._workspace, self._index = version, version.code, index

    def _names_at(self, locations: list[Location]) -> Iterator[str]:
        """What the cited lines call, and the constants that they use."""
        for location in locations:
            code = "\n".join(self._index.outline(location.file).bare[location.line - 1 : location.last])
            yield from re.findall(rf"\b{NAME}(?=\()|\b[A-Z][A-Z0-9_]{{3,60}}\b", code)

    def _enclosing_name(self, locations: list[Location]) -> Iterator[str]:
        """The name of the function around a location. Its callers may be what rules a bad input out."""
        for location in locations:
            outline = self._index.outline(location.file)
            if function := outline.function_at(location.line):
                called = re.findall(
                    rf"\b({NAME})\s*(?:<[^()]*>)?(?:\(|=\s*(?:async\s*)?\()", outline.bare[function.first - 1]
                )
                yield from without_keywords(called)[:1]

    def _definitions(self, name: str, files: list[str]) -> Iterator[tuple[str, Span]]:
        """The definitions of a name, without other functions' local variables that only share it."""
        for path in files:
            outline = self._index.outline(path)
            for line in names.definitions(outline, name):
                block, function = outline.with_lead(outline.block(line)), outline.function_at(line)
                is_field = re.match(r"\s*(?:self\.|this\.|\$this->|@)", outline.bare[line - 1])
                if not function or function.first == line or is_field or not _takes_arguments(outline, function):
                    yield path, Span(block.first, min(block.last, line + LONGEST_DEFINITION))

    def _uses(self, name: str, files: list[str], shown: list[Snippet]) -> Iterator[tuple[str, Span]]:
        for path in files:
            outline = self._index.outline(path)
            for line in names.uses(outline, name):
                is_import = re.match(r"\s*(?:import|from|use|using|#include)\b|\s*\w+,$", outline.bare[line - 1])
                # An import in another file says nothing. In the finding's own, it says where the name comes from.
                if not _is_shown(path, line, shown) and not (is_import and path != shown[0].path):
                    yield path, _around_use(outline, line)

    def _wanted(
        self, defined: list[str], used: list[str], files: list[str], shown: list[Snippet], reach: Reach
    ) -> Iterator[tuple[str, Span]]:
        """The spans worth showing: definitions before uses, and the finding's own files before the project's."""
        elsewhere = []
        for name in defined:
            own = list(self._definitions(name, files))
            if not own and not self._is_local(name, shown[0]):
                elsewhere.append(name)
            elif not any(is_all_shown(path, span, shown) for path, span in own):
                yield from own[: reach.definitions_a_name]
        for name in elsewhere:
            yield from islice(self._definitions(name, self._index.holders(name, files[0])), reach.definitions_a_name)
        for name in used:
            yield from islice(self._uses(name, files, shown), reach.uses_a_name)
        # A plain word such as `count` means something else in another file.
        for name in (name for name in used if name in used[-1:] or re.search(LOOKS_LIKE_CODE, name)):
            yield from islice(self._uses(name, self._index.holders(name, files[0]), shown), reach.uses_a_name)

    def _is_local(self, name: str, cited: Snippet) -> bool:
        return any(
            cited.first <= line <= cited.last for line in names.definitions(self._index.outline(cited.path), name)
        )

    def snippets(
        self, relied_on: list[str], locations: list[Location], cited: list[Snippet], reach: Reach
    ) -> list[Snippet]:
        """The definitions and uses that bear on a finding.

        `relied_on` are the names that the finding mentions, and `cited` is the code at its locations.
        """
        files, first = (
            list(dict.fromkeys(location.file for location in locations)),
            [p for p in locations if p.line][:1],
        )
        defined = without_keywords([*relied_on, *self._names_at(first)])[:MOST_NAMES]
        used = [*relied_on[:MOST_NAMES], *self._enclosing_name(first)]
        shown, room = list(cited), reach.chars
        # A file may have gone since it was searched. What was found until then still helps.
        with suppress(Refusal):
            for path, span in self._wanted(defined, used, files, shown, reach):
                if is_all_shown(path, span, shown) or not self._version.is_certain_of(path):
                    continue
                snippet = self._workspace.open(path).snippet(*span, self._workspace.cap)
                sent_of_file = sum(len(one.text.encode()) for one in [*shown, snippet] if one.path == path)
                if len(snippet.text) <= room and sent_of_file <= self._workspace.cap:
                    shown.append(snippet)
                    room -= len(snippet.text)
        return shown[len(cited) :]
