"""Which part of a project a check was run on."""

import posixpath
import re
from itertools import pairwise
from typing import NamedTuple

from jev_hooks.claims.programs.identify import SCRIPT_SUFFIXES, Action

#: Flags whose value chooses tests by name, and flags whose value leaves some out.
_FILTERS = frozenset("-k -run -t -m --filter --grep -g --testnamepattern --tests --only -dtest -p --package".split())
_EXCLUSIONS = frozenset(
    """--deselect --ignore --ignore-glob --exclude --exclude-regex --exclude-group --exclude-pattern --exclude-filter
    -skip --skip --grep-invert --testpathignorepatterns --extend-ignore --extend-exclude --disable
    --disable-error-code --ignore-pattern""".split()
)
_OPTIONS_WITH_PATHS = frozenset(
    """-c -f --file --makefile --directory --prefix --cwd --dir --config --manifest-path --rootdir --cov --junitxml
    -o --output""".split()
)
#: Paths that hold the whole suite.
_SUITE_ROOTS = frozenset({"", ".", "test", "tests", "src", "spec"})


class RunScope(NamedTuple):
    """All empty for a run of everything."""

    paths: tuple[str, ...] = ()
    filters: tuple[str, ...] = ()
    exclusions: tuple[str, ...] = ()
    #: The rest of a task's name: "unit" in `test:unit` or `unitTest`.
    suites: tuple[str, ...] = ()

    @property
    def is_limited(self) -> bool:
        return bool(self.paths or self.filters)


def _options(arguments: list[str]) -> list[tuple[str, str]]:
    """Each word with the flag before it. `--flag=value` counts as two words."""
    words = [part for word in arguments for part in (word.split("=", 1) if word.startswith("-") else [word])]
    return [(flag.lower(), word) for flag, word in pairwise(["", *words]) if not word.startswith("-")]


def _path(word: str) -> str:
    if "/" not in word and "::" not in word and not word.endswith(SCRIPT_SUFFIXES):
        return ""
    path = posixpath.normpath(word.removesuffix("...") or ".").strip("/")
    return "" if path in _SUITE_ROOTS else path


def scope_of(action: Action) -> RunScope:
    paths, filters, exclusions, suites = [], [], [], []
    for flag, word in _options(action.arguments):
        if word.startswith("no:"):  # It switches off one of pytest's plugins.
            continue
        if flag in _EXCLUSIONS or (flag in _FILTERS and re.search(r"^not |^!|![~=]", word)):
            exclusions.append(word)
        elif flag in _FILTERS:
            filters.append(word)
        elif suite := re.fullmatch(r"tests?[:_-](\w+)|([a-z]+)Test", word):
            suites.append(suite[1] or suite[2])
        elif flag not in _OPTIONS_WITH_PATHS and (path := _path(word)):
            paths.append(path)
    return RunScope(tuple(paths), tuple(filters), tuple(exclusions), tuple(suites))


def joined(scopes: list[RunScope]) -> RunScope:
    """The scope of several checks in one call. One that ran without limits makes the whole unlimited."""
    whole = RunScope(*(sum(parts, ()) for parts in zip(*scopes, strict=True)))
    return whole if all(scope.is_limited for scope in scopes) else whole._replace(paths=(), filters=())
