"""The code that can settle a finding: its functions, and the definitions and uses of the names that it relies on."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.privacy.redact import MASK
from jev_hooks.review.citations import Place, without_places
from jev_hooks.review.findings import Finding
from jev_hooks.review.locating import Locator
from jev_hooks.workspace import names
from jev_hooks.workspace.outline import Outline, Span
from jev_hooks.workspace.sources import Missing, Snippet, Workspace

#: A finding that gives no line is held against its whole file, up to this many lines.
WHOLE_FILE = 400
MOST_PLACES = 12
LONGEST_FINDING = 16_000
#: For the definitions and uses of one finding.
RELATED_CHARS = 8000
MOST_NAMES = 10
DEFINITIONS_A_NAME = 2
USES_A_NAME = 3
LONGEST_DEFINITION = 60
#: A use comes with its function if that is this short, or else with a few lines on each side.
SHORT_FUNCTION = 30
AROUND_USE = 4

_NAME = r"[A-Za-z_][A-Za-z0-9_]{2,60}"
_LOOKS_LIKE_CODE = r"[a-z][A-Z]|\w_|_\w"
_KEYWORDS = frozenset(
    """and any async await bool boolean break case catch char class const continue def default dict double elif else
    enum err error except false float for from func function import int interface len let list map new nil none not
    null nullptr number object print private protected pub public raise range return self set sizeof static std str
    string struct super switch the this throw true try type typeof undefined var void while with yield""".split()
)


class Evidence(NamedTuple):
    """All of it is redacted."""

    #: The code at each of the finding's places.
    cited: list[Snippet]
    related: list[Snippet]
    #: A cited line holds a secret, so the judge does not see what the reviewer saw.
    is_masked: bool = False

    @property
    def snippets(self) -> list[Snippet]:
        return [*self.cited, *self.related]


def _worth_finding(found: list[str]) -> list[str]:
    return [name for name in dict.fromkeys(found) if name.lower() not in _KEYWORDS]


def names_in(text: str) -> list[str]:
    """Words in backticks, words that are called, and words that only code would spell so."""
    found = []
    for at, piece in enumerate(without_places(re.sub(r"(?s)```.*?```", " ", text)).split("`")):
        is_quoted = at % 2 == 1
        for name, call in re.findall(rf"({_NAME})(\(?)", piece):
            if is_quoted or call or re.search(_LOOKS_LIKE_CODE, name):
                found.append(name)
    return _worth_finding(found)


def _is_shown(path: str, line: int, snippets: list[Snippet]) -> bool:
    return any(one.path == path and one.first <= line <= one.last for one in snippets)


def _is_all_shown(path: str, span: Span, snippets: list[Snippet]) -> bool:
    return all(_is_shown(path, line, snippets) for line in range(span.first, span.last + 1))


def _takes_arguments(outline: Outline, block: Span) -> bool:
    """It is a function, and not a struct, an enum or a table of constants."""
    return "(" in outline.bare[block.first - 1].removeprefix("const (").removeprefix("var (")


def _around_use(outline: Outline, line: int) -> Span:
    function = outline.function_at(line)
    if function and function.length <= SHORT_FUNCTION:
        return function
    return Span(max(1, line - AROUND_USE), min(len(outline.bare), line + AROUND_USE))


class Collector:
    def __init__(self, workspace: Workspace, locator: Locator, index: names.Index) -> None:
        self._workspace, self._locator, self._index = workspace, locator, index

    def places(self, finding: Finding) -> list[Place]:
        """Raises Refusal unless every line that it cites can be read: the rest alone could not settle it."""
        named = finding.places or (Place(finding.file, finding.line),)
        if len(finding.text) > LONGEST_FINDING:
            raise Refusal(f"it is over {LONGEST_FINDING:,} characters long")
        if sum(place.line > 0 for place in named) > MOST_PLACES:
            raise Refusal(f"it cites more than {MOST_PLACES} places")
        if isinstance(finding.raw, dict):
            return [self._locator.locate(place) for place in named[:MOST_PLACES]]
        needed = [place for place in named if place.line] or [named[0]]
        try:
            located = [self._locator.locate(place) for place in needed]
        except Missing as error:
            # In prose, a name with no line may be no file at all (Node.js), or one that the reviewer wishes for.
            raise error if needed[0].line else Refusal("it names no place that can be read") from None
        for place in [place for place in named if place not in needed][:MOST_PLACES]:
            with suppress(Refusal):
                located.append(self._locator.locate(place))
        return located

    def evidence(self, finding: Finding, places: list[Place]) -> Evidence:
        """Raises Refusal if the code at its places cannot be shown."""
        relied_on = names_in(finding.text)
        lined = [place for place in places if place.line]
        cited: list[Snippet] = []
        for place in lined or places:
            if not _is_all_shown(place.file, Span(place.line, place.last), cited):
                cited += self._at(place, relied_on)
        if len(cited) > 1 and sum(len(snippet.text.encode()) for snippet in cited) > self._workspace.cap:
            raise Refusal("its code does not fit in JEV_SNIPPET_BYTES")
        if not cited:
            raise Refusal("it gives no line in a long file")
        files = list(dict.fromkeys(place.file for place in places))
        wanted = _worth_finding([*relied_on, *self._names_at(lined[:1])])[:MOST_NAMES]
        related = self._related(wanted, [*relied_on[:MOST_NAMES], *self._enclosing_name(lined[:1])], files, cited)
        return Evidence(cited, related, any(MASK in line for place in lined for line in self._lines(place)))

    def _lines(self, place: Place) -> list[str]:
        return (self._workspace.open(place.file).lines or [])[place.line - 1 : place.last]

    def _at(self, place: Place, relied_on: list[str]) -> list[Snippet]:
        source, outline, cap = self._workspace.open(place.file), self._index.outline(place.file), self._workspace.cap
        if place.line:
            snippet = source.snippet(*outline.around(Span(place.line, place.last)), cap)
            is_enough = not snippet.cut or place.last < snippet.last
        elif len(outline.bare) <= WHOLE_FILE:
            snippet = source.snippet(1, len(outline.bare), cap)
            is_enough = not snippet.cut
        else:
            defined = (names.definitions(outline, name) for name in relied_on[:MOST_NAMES])
            line = next((lines[0] for lines in defined if len(lines) == 1), 0)
            return self._at(Place(place.file, line, line), []) if line else []
        if not is_enough:
            raise Refusal("its code does not fit in JEV_SNIPPET_BYTES")
        return [snippet]

    def _names_at(self, places: list[Place]) -> Iterator[str]:
        """What the cited lines call, and the constants that they use."""
        for place in places:
            code = "\n".join(self._index.outline(place.file).bare[place.line - 1 : place.last])
            yield from re.findall(rf"\b{_NAME}(?=\()|\b[A-Z][A-Z0-9_]{{3,60}}\b", code)

    def _enclosing_name(self, places: list[Place]) -> Iterator[str]:
        """Its callers may be what rules a bad input out."""
        for place in places:
            outline = self._index.outline(place.file)
            if function := outline.function_at(place.line):
                called = re.findall(
                    rf"\b({_NAME})\s*(?:<[^()]*>)?(?:\(|=\s*(?:async\s*)?\()", outline.bare[function.first - 1]
                )
                yield from _worth_finding(called)[:1]

    def _definitions(self, name: str, files: list[str]) -> Iterator[tuple[str, Span]]:
        """Without the local variables of other functions, which only share the name."""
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
        self, defined: list[str], used: list[str], files: list[str], shown: list[Snippet]
    ) -> Iterator[tuple[str, Span]]:
        """In order of worth: definitions before uses, and the finding's own files before the project's."""
        elsewhere = []
        for name in defined:
            own = list(self._definitions(name, files))
            if not own and not self._is_local(name, shown[0]):
                elsewhere.append(name)
            elif not any(_is_all_shown(path, span, shown) for path, span in own):
                yield from own[:DEFINITIONS_A_NAME]
        for name in elsewhere:
            yield from islice(self._definitions(name, self._index.holders(name, files[0])), DEFINITIONS_A_NAME)
        for name in used:
            yield from islice(self._uses(name, files, shown), USES_A_NAME)
        # A plain word such as `count` means something else in another file.
        for name in (name for name in used if name in used[-1:] or re.search(_LOOKS_LIKE_CODE, name)):
            yield from islice(self._uses(name, self._index.holders(name, files[0]), shown), USES_A_NAME)

    def _is_local(self, name: str, cited: Snippet) -> bool:
        return any(
            cited.first <= line <= cited.last for line in names.definitions(self._index.outline(cited.path), name)
        )

    def _related(self, defined: list[str], used: list[str], files: list[str], cited: list[Snippet]) -> list[Snippet]:
        shown, room = list(cited), RELATED_CHARS
        # A file may have gone since it was searched. What was found until then still helps.
        with suppress(Refusal):
            for path, span in self._wanted(defined, used, files, shown):
                if _is_all_shown(path, span, shown):
                    continue
                snippet = self._workspace.open(path).snippet(*span, self._workspace.cap)
                sent_of_file = sum(len(one.text.encode()) for one in [*shown, snippet] if one.path == path)
                if len(snippet.text) <= room and sent_of_file <= self._workspace.cap:
                    shown.append(snippet)
                    room -= len(snippet.text)
        return shown[len(cited) :]
