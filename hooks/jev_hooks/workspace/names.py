"""Where a name is defined and used: in one file, or in the rest of the project."""

import os
import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from jev_hooks.errors import Refusal
from jev_hooks.workspace.listing import Listing
from jev_hooks.workspace.outline import Outline, suffix_of
from jev_hooks.workspace.sources import Workspace, decoded, split_lines

#: The search of the project stops at the first of these. The files nearest the finding's own come first.
MOST_FILES = 4000
MOST_BYTES = 24 << 20
#: A larger file is generated or minified.
LARGEST_FILE = 500_000
#: Of the files that hold a name, this many are looked into.
MOST_HOLDERS = 12
#: A commit's files come from git this many at a time.
READ_TOGETHER = 500
#: Languages whose files refer to each other.
_FAMILIES = (
    frozenset(".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte".split()),
    frozenset(".c .h .cc .cpp .cxx .hh .hpp .m .mm".split()),
    frozenset(".java .kt .scala .groovy".split()),
    frozenset(".py .pyi".split()),
)
_STATEMENTS = """return await throw new else yield case delete if elif while for with except not and or assert raise
    import from use go defer echo"""
_DEFINITION = rf"""(?x)
      \b(?: def | defp | fn | func | fun | function\*? | class | struct | enum | interface | trait | type | record
          | const | let | var | val | define | module ) \s+ (?:mut\s+|self\.|\([^()]*\)\s*)? NAME
    | ^\s* (?:self\.|this\.|\$this->|@|\$)? NAME \s* (?::[^=()]+)? :?=(?![=>])                      # an assignment
    | ^\s* (?!(?:{"|".join(_STATEMENTS.split())})\b) \w[\w<>\[\],.:*&?\ ]* [\w>\]?*&] [\ *&]+ (?:\w+::)* \$? NAME
      \s* [(=;{{<]                                                                 # a type, then the name
    | ^\s* NAME \s* (?:<[^()]*>)? \( [^()]* \) \s* (?::[^=;]+)? \{{                                  # a method
"""


def _word(name: str) -> str:
    return rf"(?<!\w){re.escape(name)}(?!\w)"


def uses(outline: Outline, name: str) -> list[int]:
    """The lines whose code holds the name."""
    return [n for n, line in enumerate(outline.bare, 1) if name in line and re.search(_word(name), line)]


def definitions(outline: Outline, name: str) -> list[int]:
    # The name is swapped for a fixed word, so that the pattern is compiled once.
    marked = (
        (n, re.sub(_word(name), "NAME ", outline.bare[n - 1].replace("NAME", "name"))) for n in uses(outline, name)
    )
    return [n for n, line in marked if re.search(_DEFINITION, line)]


def _is_test(path: str) -> bool:
    return re.search(r"(?i)(?:^|[/_.-])(?:tests?|specs?|mocks?|fixtures?)[/_.]", path) is not None


def _outwards(paths: list[str], origin: str) -> Iterator[str]:
    """Sorted paths, nearest first: a header with the same stem, the rest of its folder, then each folder above."""
    folders = origin.split("/")[:-1]
    prefixes = [
        os.path.splitext(origin)[0] + ".",
        *("/".join([*folders[:depth], ""]) for depth in range(len(folders), -1, -1)),
    ]
    done_from = done_to = bisect_left(paths, prefixes[0])
    for prefix in prefixes:
        first, end = bisect_left(paths, prefix), bisect_left(paths, prefix + "\U0010ffff")
        yield from (paths[at] for at in chain(range(first, done_from), range(done_to, end)))
        done_from, done_to = first, end


def _stem(name: str) -> str:
    """A key that is the same for `UserStore` and for `lib/user_store.rb`."""
    return name.rpartition("/")[2].partition(".")[0].lower().replace("_", "").replace("-", "")


class NameIndex:
    """The project's files as they are searched. It gives line numbers only; the text comes from the workspace."""

    def __init__(self, workspace: Workspace, listing: Listing) -> None:
        self._workspace, self._listing = workspace, listing
        self._texts: dict[str, bytes] = {}
        self._outlines: dict[str, Outline] = {}
        self._neighbours: dict[str, list[str]] = {}
        self._families: dict[frozenset[str], tuple[list[str], list[str]]] = {}

    def outline(self, path: str) -> Outline:
        """A file's outline. Raises Refusal for a file that may not be read."""
        if path not in self._outlines:
            self._outlines[path] = Outline(path, split_lines(decoded(self._workspace.unredacted(path))))
        return self._outlines[path]

    def holders(self, name: str, origin: str) -> list[str]:
        """Other files in the language of `origin` that hold the name, nearest first. A file named after it leads."""
        if self._listing.is_late:
            return []
        found, stem = list(islice(self._holders(name, origin), MOST_HOLDERS)), _stem(name)
        namesakes = (path for path in self._near(origin) if _stem(path) == stem)
        leading = [path for path in islice(namesakes, 2) if name.encode() in self._text(path)]
        return list(dict.fromkeys([*leading, *found]))

    def _holders(self, name: str, origin: str) -> Iterator[str]:
        needle, room, near = name.encode(), MOST_BYTES, self._near(origin)
        for at, path in enumerate(near):
            if room < 0 or self._listing.is_late:
                return
            if at % READ_TOGETHER == 0:
                self._workspace.preload(near[at : at + READ_TOGETHER], self._listing.deadline)
            text = self._text(path)
            room -= len(text)
            if needle in text and re.search(re.escape(needle) + rb"\b(?<!\w" + re.escape(needle) + rb")", text):
                yield path

    def _family(self, suffix: str) -> tuple[list[str], list[str]]:
        """The files in a language: first those that are no tests, and then the tests."""
        family = next((family for family in _FAMILIES if suffix in family), frozenset({suffix}))
        if family not in self._families:
            sources, tests = self._families.setdefault(family, ([], []))
            endings = tuple(family)
            for path in self._listing.files:
                if path.endswith(endings):
                    (tests if _is_test(path) else sources).append(path)
        return self._families[family]

    def _near(self, origin: str) -> list[str]:
        if origin not in self._neighbours:
            suffix = suffix_of(origin)
            groups = self._family(suffix) if suffix and not os.path.isabs(origin) else ()
            others = (path for paths in groups for path in _outwards(paths, origin) if path != origin)
            self._neighbours[origin] = list(islice(others, MOST_FILES))
        return self._neighbours[origin]

    def _text(self, path: str) -> bytes:
        if path not in self._texts:
            self._texts[path] = b""
            with suppress(Refusal):
                raw = self._workspace.unredacted(path)
                self._texts[path] = raw if len(raw) <= LARGEST_FILE and b"\0" not in raw else b""
        return self._texts[path]
