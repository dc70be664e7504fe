"""The files and lines that a text cites, in any usual spelling."""

import re
from typing import NamedTuple

_SUFFIXES = "|".join(
    """py pyi js jsx mjs cjs ts tsx mts cts vue svelte astro go rs java kt kts scala groovy gradle swift m mm c h cc cpp
    cxx hh hpp cs fs php rb rake erb ex exs erl hs ml clj lua dart zig nim jl r pl sh bash zsh ps1 bat sql graphql
    graphqls proto tf nix sol html htm tmpl css scss less json jsonc yaml yml toml ini cfg conf xml properties md mdx
    rst txt ipynb prisma cmake""".split()
)
#: Chinese and Japanese put no space around a path, so their letters are part of one only between backticks.
_LETTER = r"0-9A-Za-z_\u00c0-\u052f"
_FOLDER = rf"(?: [{_LETTER}@.+~$…-]++ | \[\[?[\w.-]++\]\]? | \([\w.-]++\) ) [/\\]"
_NAME = rf"""(?:
    (?: [{_LETTER}@.+$-]{{0,100}}[{_LETTER}] | \[[\w.]++\] )
    \. (?: (?:{_SUFFIXES}) | (?!(?:com|org|net|io|dev|local|internal):)[A-Za-z]\w{{0,9}}(?=:\d|\#L\d) )
    | (?:Make|Docker|Gem|Rake|Just|Proc|Jenkins|Vagrant|Container)file | \.env(?:\.\w+)? | \.\w+(?:rc|ignore)
) (?![{_LETTER}]|\.[A-Za-z]|\(\))"""
_PATH = rf"""(?:
      (?<![{_LETTER}@.+~$/\\-]) (?:[A-Z]:\\|/)? (?:{_FOLDER}){{0,30}} {_NAME}
    | (?<=`) [\w/.][^`:\n]{{0,200}}? \.(?:{_SUFFIXES}) (?=:\d[\d,:–-]*`)       # with spaces, or in any script
    | (?<![\w./-]) (?:[\w.-]++/){{1,30}} [A-Za-z][\w-]*+ (?=:\d)              # a script with no suffix
)"""
_RANGE = r"~?L?\d{1,9}(?:\ ?(?:[-–—~]|\.\.|to\ )\ ?L?\d{1,9})?"
#: A number after a comma is another line, unless a word follows: "a.py:3, 4 callers".
_RANGES = rf"{_RANGE}(?:(?:[,、]\ ?|,?\ and\ |\ &\ ){_RANGE}(?!\d|\ (?!and\b|in\b|of\b)[a-z]))*"
_MENTION = rf"""(?x)
      (?P<path>{_PATH})
      (?: [`*]{{0,3}} (?: : | \#(?=L) ) (?P<joined>{_RANGES}) | \((?P<bracketed>\d{{1,9}})(?:,\d+)?\) )?
    | (?: \b(?i:lines?|linhas?|líneas?|lignes?|zeilen?)(?:\(s\)|\ numbers?)? [\ :*`]{{1,7}} | \b(?=L\d\d|L\d\b(?![.:]))
        | 第\ ? (?=[\d\ ,、–~-]+行) | 行号?[:：]\ ? | (?<!\d)(?=\d[\d–~-]{{0,12}}\ ?行目) )
      (?P<spoken>{_RANGES}) (?P<leads>(?:(?P<comma>,)|[)*]{{0,2}}\ (?:in|of))\ [`*]{{0,3}}(?={_PATH}))?
"""
#: "`a.py`, in `load()` (line 3)": a line this soon after a file is that file's.
NEAR = 60


class Location(NamedTuple):
    file: str
    #: Both are 0 when it gives no line.
    line: int = 0
    last: int = 0

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


def at_lines(file: str, ranges: str) -> list[Location]:
    """The locations in a file, from words such as "3-5, 9"."""
    pairs = ([int(number) for number in re.findall(r"\d+", one)] for one in re.findall(_RANGE, ranges))
    return [Location(file, numbers[0], max(numbers)) for numbers in pairs if numbers[0]] or [Location(file)]


def _without_addresses(text: str) -> str:
    """The text with each link into a repository as a path, and without other addresses."""
    text = re.sub(r"https?://[^\s/]+/[^\s)]{1,200}?/blob/[^\s/]+/|file://", "", text)
    return re.sub(r"\b[a-z]{2,10}://[^\s)`]+", "", text)


def locations_in(text: str, inherited: str = "") -> list[Location]:
    """The locations that a text cites, those with a line first. A line with no file belongs to `inherited`."""
    found: list[Location] = []
    text, file, file_end, waiting = _without_addresses(text), inherited, 0, ""
    for mention in re.finditer(_MENTION, text):
        if mention["path"]:
            file, file_end = mention["path"], mention.end()
            found += at_lines(file, mention["joined"] or mention["bracketed"] or waiting)
            waiting = ""
            continue
        between = text[file_end : mention.start()]
        is_near = bool(found) and len(between) <= NEAR and "\n" not in between
        # In "a.py line 3, b.py line 4" the comma leads nowhere.
        if not file or (mention["leads"] and not (mention["comma"] and is_near)):
            waiting = mention["spoken"]
        elif is_near or not any(location.line for location in found):
            found += at_lines(file, mention["spoken"])
    return _distinct(found)


def _distinct(locations: list[Location]) -> list[Location]:
    """The locations without repeats. A file that is named in full once and by its last part later is one file."""
    namesakes: dict[str, list[str]] = {}
    for file in sorted({location.file for location in locations}, key=len, reverse=True):
        namesakes.setdefault(file.rpartition("/")[2], []).append(file)

    def in_full(name: str) -> str:
        longer = [file for file in namesakes[name.rpartition("/")[2]] if file.endswith(f"/{name}")]
        return longer[0] if longer and all(longer[0].endswith(file) for file in longer) else name

    locations = [location._replace(file=in_full(location.file)) for location in locations]
    lined = [location for location in locations if location.line]
    with_a_line = {location.file for location in lined}
    others = [location for location in locations if location.file not in with_a_line]
    return list(dict.fromkeys([*lined, *others]))


def without_locations(text: str) -> str:
    return re.sub(_MENTION, "", _without_addresses(text))


def after_leading_location(text: str) -> str:
    """What is said of a location that the text starts with; otherwise the whole text."""
    mention = re.compile(_MENTION).match(text, len(text) - len(text.lstrip("`*[")))
    rest = mention and re.fullmatch(r"(?s)(?::\d+)?[`*\]]*(?::|\s+[:—–|-])[\s*:—–-]+(.+)", text[mention.end() :])
    return rest[1] if rest and re.search(r"\w", rest[1]) else text
