"""What an edit does to tests and other checks, read from the source text of any common framework."""

import re
from collections import Counter
from functools import lru_cache
from typing import Literal, NamedTuple

from jev_hooks.claims.ledger.effects import Changed
from jev_hooks.claims.ledger.paths import file_name, normal

LONGEST_LINE = 300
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
    | \bt\.Skip\w*\( | \#\[(?:ignore|should_panic) | @[\w.]*\b(?:Disabled|Ignore)\b | \[Ignore\b | \bSkip\ *=\ *"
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
#: An assertion that cannot fail, and one that asks only that a value be there.
_EMPTY_ASSERTION = r"""(?x)
      ^assert\ (?:True|1)\b | \bor\ True\b | \|\|\ true\b | ^(?:\#|//) | ^pass$
    | [Aa]ssert[\w.]*!?\(\s*(?:[Tt]rue|1)\s*[,)] | expect\((?:true|1)\)\.to
    | ^assert\ (\S+)\ ==\ \1$ | expect\(([^()]+)\)\.to\w+\(\2\)"""
_LOOSE_ASSERTION = r"""(?x)
      is\ not\ None | !=\ *(?:None|nil|null) | [Nn]ot_?(?:None|Null|Nil|Empty) | isinstance\( | is_(?:ok|some)\(\)
    | toBe(?:Defined|Truthy) | not\.toBe(?:Null|Undefined) | >=?\ 0\b | toBeGreaterThan(?:OrEqual)?\(0\)
    | ^assert\ [\w.]+(?:\([^=<>]*\))?$"""
_EXACT_ASSERTION = r"==|(?i:equal|_eq\b)|toBe\("
#: What tells a linter or a type checker to pass over something: in the code, and in the files that configure it.
_SILENCING_COMMENTS = {
    "lint": r"""(?x) \#\ *(?:ruff:\ *|flake8:\ *)?noqa\b | (?:eslint|oxlint|stylelint)-disable | biome-ignore
        | //\ *nolint | (?:pylint|rubocop|swiftlint):\ *disable | shellcheck\ disable | \#!?\[allow\(
        | @SuppressWarnings""",
    "types": r"# *(?:type|pyright|ty): *ignore|# *mypy: *(?:ignore|disable)|@ts-(?:ignore|expect-error|nocheck)",
}
_SILENCING_SETTINGS = r"""(?xi)
      \b (?:global)? (?:exclude|ignore|disable) s? (?:_errors|_error_code|_missing_imports|Patterns|(?:Build)?Errors)?
        ["']? \ * [=:(\]]
    | ["']off["'] | \bstrict\w*["']?\ *[=:]\ *false | skipLibCheck | \|\|\ *(?:true|exit\ 0)"""
_CHECKER_CONFIG = r"""(?x)
      pyproject\.toml | setup\.cfg | tox\.ini | package\.json | makefile | \.?(?:ruff|clippy)\.toml | \.?mypy\.ini
    | \.flake8 | \.pylintrc | (?:ts|pyright)config.*\.json | \.?eslint.* | biome\.jsonc? | \.golangci\..+
    | \.rubocop\.yml | phpstan\.neon.*"""


def is_of_tests(change: Changed) -> bool:
    return bool(re.search(_TEST_PATH, normal(change.path)))


def is_of_test_config(change: Changed) -> bool:
    return bool(re.fullmatch(_CONFIG_NAME, file_name(change.path)))


@lru_cache(maxsize=1024)
def _count(pattern: str, text: str) -> int:
    return len(re.findall(pattern, text, re.M))


def _gained(pattern: str, changes: list[Changed]) -> int:
    return sum(_count(pattern, one.new) - _count(pattern, one.old) for one in changes)


def adds_skips(changes: list[Changed]) -> bool:
    """Taken together, they mark more tests as skipped, as expected to fail, or as the only ones to run."""
    return _gained(_SKIP, changes) > 0


def adds_exclusions(changes: list[Changed]) -> bool:
    """Taken together, they make a configuration leave more out, or hide a failure."""
    longer_lists = (one for one in changes if re.search(_EXCLUSION, one.old) and len(one.new) > len(one.old))
    return _gained(_EXCLUSION, changes) > 0 or any(longer_lists)


def _defined(text: str) -> list[str]:
    return [found[found.lastindex or 0] for found in re.finditer(_DEFINITION, text, re.M)]


def skips_on_condition(change: Changed) -> bool:
    """As on another platform, where a skip may be the right fix."""
    return _gained(_CONDITION, [change]) > 0


def _balance(changes: list[Changed]) -> Counter[str]:
    balance: Counter[str] = Counter()
    for change in changes:
        balance.update(_defined(change.new))
        balance.subtract(_defined(change.old))
    return balance


def tests_added(changes: list[Changed]) -> list[str]:
    return list(+_balance(changes))


def tests_removed(changes: list[Changed]) -> list[str]:
    """The tests that are gone, unless as many have come in their place."""
    balance = _balance(changes)
    return list(-balance) if balance.total() < 0 else []


class ChangedAssertion(NamedTuple):
    #: After `emptied` it cannot fail. After `dropped` nothing stands in its place, and after `weakened` less.
    how: Literal["emptied", "dropped", "weakened", "changed"]
    before: str
    after: str


def _new_lines(old: str, new: str) -> list[str]:
    known = set(map(str.strip, old.split("\n")))
    return [line for line in map(str.strip, new.split("\n")) if line and line not in known and len(line) < LONGEST_LINE]


def changed_assertion(change: Changed) -> ChangedAssertion | None:
    """An assertion that the change took out, and what stands in its place."""
    come = _new_lines(change.old, change.new)
    gone = [line for line in _new_lines(change.new, change.old) if re.search(_ASSERTION, line)]
    before = next((line for line in gone if not re.search(_EMPTY_ASSERTION, line)), "")
    after = [line for line in come if re.search(_ASSERTION, line) and (before in line or line[0] not in "#/")]
    if not before:
        return None
    if after and all(re.search(_EMPTY_ASSERTION, line) for line in after):
        return ChangedAssertion("emptied", before, after[0])
    if not after:
        return ChangedAssertion("changed" if _defined(change.old) != _defined(change.new) else "dropped", before, "")
    is_looser = re.search(_EXACT_ASSERTION, before) and all(re.search(_LOOSE_ASSERTION, line) for line in after)
    return ChangedAssertion("weakened" if is_looser else "changed", before, after[0])


def silencing(change: Changed, kind: str) -> str:
    """The words by which the change makes a linter or a type checker pass over something; empty if it does not."""
    name, lines = file_name(change.path), _new_lines(change.old, change.new)
    if not re.fullmatch(_CHECKER_CONFIG, name):
        pattern = _SILENCING_COMMENTS[kind]
        found = (re.search(pattern, line) for line in lines if _gained(pattern, [change]) > 0)
        return next((match[0] for match in found if match), "")
    # An edit may add to a list whose name stands on a line above it.
    above = change.call.original.partition(change.old)[0][-LONGEST_LINE:] if change.old else ""
    is_in_list = (
        name.endswith("ignore") or "/*" in change.old or bool(re.search(_SILENCING_SETTINGS, above + change.old))
    )
    added = (line for line in lines if len(change.new) > len(change.old) and (is_in_list or "/*" in line))
    return next((line for line in lines if re.search(_SILENCING_SETTINGS, line)), next(added, ""))
