"""The code that can settle a finding: its functions, and the definitions and uses of the names that it relies on."""

import hashlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.review.citations import Location
from jev_hooks.review.findings import Finding
from jev_hooks.review.identifiers import names_in
from jev_hooks.review.locating import Locator
from jev_hooks.review.related import FIRST_REQUEST, MOST_NAMES, Reach, Related, is_all_shown
from jev_hooks.review.replaced import Replaced, Replacements
from jev_hooks.review.versions import Version
from jev_hooks.workspace import names
from jev_hooks.workspace.outline import Outline, Span
from jev_hooks.workspace.sources import Missing, Snippet, Workspace, decoded, split_lines

#: A finding that gives no line is held against its whole file, up to this many lines.
WHOLE_FILE = 400
MOST_LOCATIONS = 12
LONGEST_FINDING = 16_000
#: With no function around a line, this many lines on each side are its own code.
AROUND_LINE = 3


class CitedCode(NamedTuple):
    """The code that a finding is about. It is all empty if that could not be read."""

    #: Under its own name, which the finding may have cut short.
    file: str = ""
    #: The fingerprint of the code at its locations.
    code: str = ""
    #: What a message calls the version that was read.
    version: str = ""
    #: How many lines into that code its first location is.
    offset: int = 0

    @property
    def is_in_working_tree(self) -> bool:
        return self.version in ("", Workspace.title)


class Evidence(NamedTuple):
    """The code that a judge is shown for one finding. All of its text is redacted."""

    locations: list[Location]
    #: The code at each of those locations.
    cited: list[Snippet]
    #: Definitions and uses of the names that the finding relies on.
    related: list[Snippet]
    #: Of each file that was searched for what is shown.
    outlines: Mapping[str, Outline]
    replaced: tuple[Replaced, ...] = ()
    #: More of the cited files.
    surroundings: tuple[Snippet, ...] = ()

    @property
    def snippets(self) -> list[Snippet]:
        return [*self.cited, *self.related, *self.surroundings]

    def with_related(self, added: Sequence[Snippet]) -> "Evidence":
        return self._replace(related=[*added, *self.related])

    def own_lines(self, location: Location) -> Span:
        return own_lines(self.outlines[location.file], location)


def own_lines(outline: Outline, location: Location) -> Span:
    """A location's function, or else the lines next to it. With no line, it is the whole file."""
    if not location.line:
        return Span(1, len(outline.bare))
    if function := outline.function_at(location.line):
        return Span(outline.with_lead(function).first, max(function.last, location.last))
    return Span(max(1, location.line - AROUND_LINE), min(len(outline.bare), location.last + AROUND_LINE))


class Collector:
    """Gathers the evidence for findings from one version of the code."""

    def __init__(self, version: Version, locator: Locator, index: names.NameIndex) -> None:
        self.version, self._locator, self._index = version, locator, index
        self._workspace, self._related, self._replacements = (
            version.code,
            Related(version, index),
            Replacements(version),
        )

    def locations(self, finding: Finding) -> list[Location]:
        """The finding's locations.

        Raises Refusal unless every line that it cites can be read: the rest alone could not settle it.
        """
        named = finding.locations or (Location(finding.file, finding.line),)
        if len(finding.text) > LONGEST_FINDING:
            raise Refusal(f"it is over {LONGEST_FINDING:,} characters long")
        if sum(location.line > 0 for location in named) > MOST_LOCATIONS:
            raise Refusal(f"it cites more than {MOST_LOCATIONS} locations")
        if isinstance(finding.raw, dict):
            return [self._locator.locate(location) for location in named[:MOST_LOCATIONS]]
        needed = [location for location in named if location.line] or [named[0]]
        try:
            located = [self._locator.locate(location) for location in needed]
        except Missing as error:
            # In prose, a name with no line may be no file at all (Node.js), or one that the reviewer wishes for.
            raise error if needed[0].line else Refusal("it names no location that can be read") from None
        for location in [location for location in named if location not in needed][:MOST_LOCATIONS]:
            with suppress(Refusal):
                located.append(self._locator.locate(location))
        return located

    def cited_code(self, locations: list[Location]) -> CitedCode:
        """The code at a finding's locations. Its fingerprint stays the same wherever in its file that code moves."""
        digest, first = hashlib.sha256(), locations[0]
        for location in [one for one in locations if one.line] or [first]:
            span = own_lines(self._index.outline(location.file), location)
            lines = split_lines(decoded(self._workspace.unredacted(location.file)))[span.first - 1 : span.last]
            digest.update(repr([line.rstrip() for line in lines if line.strip()]).encode())
        offset = first.line and first.line - own_lines(self._index.outline(first.file), first).first
        return CitedCode(first.file, digest.hexdigest()[:12], self._workspace.title, offset)

    def evidence(self, finding: Finding, locations: list[Location], reach: Reach = FIRST_REQUEST) -> Evidence:
        """The code that bears on a finding. Raises Refusal if the code at its locations cannot be shown."""
        if doubted := [location.file for location in locations if not self.version.is_certain_of(location.file)]:
            raise Refusal(f"the reviewer saw more than one version of {doubted[0]}")
        relied_on = names_in(finding.text)
        lined = [location for location in locations if location.line]
        cited: list[Snippet] = []
        for location in lined or locations:
            if not is_all_shown(location.file, Span(location.line, location.last), cited):
                cited += self._at(location, relied_on)
        if len(cited) > 1 and sum(len(snippet.text.encode()) for snippet in cited) > self._workspace.cap:
            raise Refusal("its code does not fit in JEV_SNIPPET_BYTES")
        if not cited:
            raise Refusal("it gives no line in a long file")
        related = self._related.snippets(relied_on, locations, cited, reach)
        surroundings = self._surroundings(cited, related, reach.around)
        replaced = self._replacements.near([*cited, *related, *surroundings], locations[0], reach.chars)
        outlines = {
            path: self._index.outline(path) for path in [*(p.file for p in locations), *(one.path for one in related)]
        }
        return Evidence(locations, cited, related, outlines, replaced, surroundings)

    def _surroundings(self, cited: list[Snippet], related: list[Snippet], around: int) -> tuple[Snippet, ...]:
        """As many of the lines around each cited part as JEV_SNIPPET_BYTES leaves room for."""
        found: list[Snippet] = []
        for part in cited:
            others = (one for one in [*cited, *related, *found] if one.path == part.path and one is not part)
            room = self._workspace.cap - sum(len(one.text.encode()) for one in others)
            source, widths = self._workspace.open(part.path), range(around, 0, -max(1, around // 3))
            wider = (source.snippet(max(1, part.first - n), part.last + n, max(1, room)) for n in widths)
            found += islice((snippet for snippet in wider if not snippet.cut), 1)
        return tuple(found)

    def _at(self, location: Location, relied_on: list[str]) -> list[Snippet]:
        source, outline, cap = (
            self._workspace.open(location.file),
            self._index.outline(location.file),
            self._workspace.cap,
        )
        if location.line:
            snippet = source.snippet(*outline.around(Span(location.line, location.last)), cap)
            is_enough = not snippet.cut or location.last < snippet.last
        elif len(outline.bare) <= WHOLE_FILE:
            snippet = source.snippet(1, len(outline.bare), cap)
            is_enough = not snippet.cut
        else:
            defined = (names.definitions(outline, name) for name in relied_on[:MOST_NAMES])
            line = next((lines[0] for lines in defined if len(lines) == 1), 0)
            return self._at(Location(location.file, line, line), []) if line else []
        if not is_enough:
            raise Refusal("its code does not fit in JEV_SNIPPET_BYTES")
        return [snippet]
