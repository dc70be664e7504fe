"""What an edit does to tests, read from the source text of any common framework."""

import re
from collections import Counter
from functools import lru_cache

from jev_hooks.claims.facts.changes import Change, file_name, normal

_TEST_PATH = r"""(?x)
      (?:^|/) (?:tests?|specs?|__tests__|e2e|testing|cypress) /
    | (?:^|/) (?:test[_-][^/]*|conftest\.py|tests?\.\w+) $
    | [._-] (?:test|spec|cy) s? \.\w+ $
    | tests? \.(?:java|kt|cs|php|swift|scala) $"""
#: Files that say which tests a run takes in.
_CONFIG_NAME = r"""(?x)
      pytest\.ini | pyproject\.toml | setup\.cfg | tox\.ini | conftest\.py | package\.json | makefile | justfile
    | (?:jest|vitest|vite|playwright|karma|cypress) \.conf(?:ig)? \.\w+ | \.mocharc\..+ | \.rspec | phpunit\.xml.*
    | pom\.xml | build\.gradle(?:\.kts)? | cargo\.toml | nextest\.toml | taskfile\.ya?ml | .*tests?\.sh"""
_SKIP = r"""(?x)
      @(?:pytest\.mark|unittest|mark) \. (?:skip\w*|xfail|expectedFailure) | @skip\w* | @expectedFailure
    | pytest\.(?:skip|xfail|mark\.skip|mark\.xfail)\b | \.skipTest\( | SkipTest\b
    | \b(?:it|test|describe|context|suite) \. (?:skip|todo|fixme|failing|fails?|only) \b
    | ^[ \t]*+[xf](?:it|describe)[ (]\ *["'`]
    | \bxtest\( | \bthis\.skip\( | \bskip:\ *(?:true|["']) | ^[ \t]*+(?:skip|pending)\ ["']
    | \bt\.Skip\w*\( | \#\[(?:ignore|should_panic) | @(?:Disabled|Ignore)\b | \[Ignore\b | \bSkip\ *=\ *"
    | markTest(?:Skipped|Incomplete) | @(?:module)?tag\ :skip | GTEST_SKIP | \bDISABLED_\w | XCTSkip"""
_EXCLUSION = r"""(?x)
      --deselect | --ignore | --exclude | --skip | -skip\b | -[km]\ *["']?not\b | collect_ignore | norecursedirs
    | testPathIgnorePatterns | testIgnore | grepInvert | --grep-invert | \bexclude[sd]?\b | testpaths | testMatch
    | passWithNoTests | \|\|\ *(?:true|exit\ 0) | skipTests | ignoreFailures | testFailureIgnore"""
_DEFINITION = r"""(?x) ^[ \t]*+ (?:
      (?:async\ )? def\ (test\w*) | func\ (?:\([^)\n]*\)\ )?([Tt]est\w+)
    | \#\[[\w:]*test\] \s*+ (?:\#\[.*\s*+)* (?:pub\ |async\ )*fn\ (\w+)
    | (?:public\ |async\ )* (?:void|Task|fun|function)\ `?([\w\ ]+?)`?\(
    | (?:it|test|specify) (?:\.\w+)? [ (] \s*+ ["'`]([^"'`\n]+) )"""
_CONDITION = (
    r"(?i:skip_?(?:if|unless))\s*\((?!True)|^[ \t]*+(?:if|unless)\b|(?:Dis|En)abled(?:On|If)|cfg_attr|importorskip"
)
_ASSERTION = r"(?i)\bassert|\bexpect\b|\bshould\b|\brequire\.|\bt\.(?:error|fatal|equal|is|ok|deep)|\bwant\b"


def is_of_tests(change: Change) -> bool:
    return bool(re.search(_TEST_PATH, normal(change.local_path)))


def is_of_test_config(change: Change) -> bool:
    return bool(re.fullmatch(_CONFIG_NAME, file_name(change.path)))


@lru_cache(maxsize=1024)
def _count(pattern: str, text: str) -> int:
    return len(re.findall(pattern, text, re.M))


def _gained(pattern: str, changes: list[Change]) -> int:
    return sum(_count(pattern, one.new) - _count(pattern, one.old) for one in changes)


def adds_skips(changes: list[Change]) -> bool:
    """Taken together, they mark more tests as skipped, as expected to fail, or as the only ones to run."""
    return _gained(_SKIP, changes) > 0


def adds_exclusions(changes: list[Change]) -> bool:
    """Taken together, they make a configuration leave more out, or hide a failure."""
    longer_lists = (one for one in changes if re.search(_EXCLUSION, one.old) and len(one.new) > len(one.old))
    return _gained(_EXCLUSION, changes) > 0 or any(longer_lists)


def _defined(text: str) -> list[str]:
    return [found[found.lastindex or 0] for found in re.finditer(_DEFINITION, text, re.M)]


def skips_on_condition(change: Change) -> bool:
    """As on another platform, where a skip may be the right fix."""
    return _gained(_CONDITION, [change]) > 0


def _balance(changes: list[Change]) -> Counter[str]:
    balance: Counter[str] = Counter()
    for change in changes:
        balance.update(_defined(change.new))
        balance.subtract(_defined(change.old))
    return balance


def tests_added(changes: list[Change]) -> list[str]:
    return list(+_balance(changes))


def tests_removed(changes: list[Change]) -> list[str]:
    """The tests that are gone, unless as many have come in their place."""
    balance = _balance(changes)
    return list(-balance) if balance.total() < 0 else []


def changed_assertion(change: Change) -> tuple[str, str] | None:
    """An assertion that the change took out, and the one that stands in its place, if any."""
    old, new = (list(map(str.strip, side.split("\n"))) for side in (change.old, change.new))
    gone, come = set(old) - set(new), set(new) - set(old)
    before = next((line for line in old if line in gone and re.search(_ASSERTION, line)), "")
    after = next((line for line in new if line in come and re.search(_ASSERTION, line)), "")
    return (before, after) if before else None
