"""Source code as comments, strings and the rest, by one table of languages."""

import re
from typing import NamedTuple

_HASH = r"(?<![$\w{])\#[^\n]*"
_DASHES = r"--[^\n]*"
_SLASHES = r"(?<![:\\])//[^\n]* | (?<![\w/*])/\*(?s:.*?)(?:\*/|\Z)"
#: One that is never closed runs to the end of the text, so that no stretch is scanned twice.
_STRINGS = r"""
      "{3} (?s:.*?) (?:"{3}|\Z) | '{3} (?s:.*?) (?:'{3}|\Z)
    | (?<!\\) " (?:[^"\\\n]|\\(?s:.))*+ " | (?<!\\) ' (?:[^'\\\n]|\\.)*+ '
"""
_RAW_STRINGS = r"""
      \br(?P<hashes>\#+)" (?s:.*?) (?:"(?P=hashes)|\Z) | \bR"\( (?s:.*?) (?:\)"|\Z)        # in Rust and C++
    | @" (?:[^"]|"")*+ "                                                                   # in C#
"""
_HERE_DOCUMENTS = r"""<<[<~-]? ['"]? (?P<tag>[A-Z_]{2,20}) \b (?s:.*?) (?:^[ \t]*(?P=tag)\b|\Z)"""
_SCRIPT_STRINGS = r"""
      ` (?:[^`\\]|\\(?s:.))*+ `
    | (?<=[(=,:])\ ? /(?![/*]) (?:[^/\\\n]|\\.){1,400}+ /                                  # a regular expression
"""
#: What stands before a string that documents a module, a class or a function.
_BEFORE_DOCSTRING = r"(?:\A|:\s*\n|@(?:module)?doc )\s*[ru]?\Z"
_LOOK_BACK = 400


class Language(NamedTuple):
    suffixes: str
    comments: str
    #: Its kinds of string besides the usual quotes.
    strings: str = ""
    indentation_is_code: bool = False
    #: It is a programming language, and no format for data or settings.
    is_program: bool = True


LANGUAGES = (
    Language("py pyi pyx", _HASH, indentation_is_code=True),
    Language("rb rake sh bash zsh pl", _HASH, _HERE_DOCUMENTS),
    Language("r jl ex exs ps1 psm1", _HASH),
    Language("js jsx mjs cjs ts tsx mts cts vue svelte go", _SLASHES, _SCRIPT_STRINGS),
    Language("rs c h cc cpp hpp m mm cs", _SLASHES, _RAW_STRINGS),
    Language("java kt kts scala groovy swift dart zig", _SLASHES),
    Language("php", _SLASHES, _HERE_DOCUMENTS),
    Language("fs", _SLASHES, indentation_is_code=True),
    Language("hs elm", _DASHES, indentation_is_code=True),
    Language("sql lua", _DASHES),
    Language("erl", r"%[^\n]*"),
    Language("clj", r";[^\n]*"),
    Language("ml", r"\(\*(?s:.*?)(?:\*\)|\Z)"),
    Language("yml yaml", _HASH, indentation_is_code=True, is_program=False),
    Language("toml nix", _HASH, is_program=False),
    Language("tf", _HASH, _HERE_DOCUMENTS, is_program=False),
)
_BY_SUFFIX = {suffix: language for language in LANGUAGES for suffix in language.suffixes.split()}
_UNLISTED = Language("", _SLASHES, is_program=False)
SOURCE_SUFFIXES = frozenset(suffix for suffix, language in _BY_SUFFIX.items() if language.is_program)


class Piece(NamedTuple):
    """Some code, and the comment or the string that ends it. A docstring is a comment."""

    code: str
    comment: str = ""
    string: str = ""


def pieces(text: str, suffix: str) -> list[Piece]:
    """The whole text, in order. `suffix` is a file's ending, without its dot."""
    language = _BY_SUFFIX.get(suffix, _UNLISTED)
    pattern = "|".join(filter(None, [f"(?xm)(?P<comment>{language.comments})", language.strings, _STRINGS]))
    found, start = [], 0
    for token in re.finditer(pattern, text):
        code, start = text[start : token.start()], token.end()
        is_comment = token["comment"] or _is_docstring(token)
        found.append(Piece(code, comment=token[0]) if is_comment else Piece(code, string=token[0]))
    return [*found, Piece(text[start:])]


def _is_docstring(token: re.Match[str]) -> bool:
    if not token[0].startswith(('"""', "'''")):
        return False
    before = token.string[max(0, token.start() - _LOOK_BACK) : token.start()]
    return bool(re.search(_BEFORE_DOCSTRING, re.sub(r"#[^\n]*", "", before)))


def _one_word(string: str) -> str:
    """A string with no space in it and no choice of quotes, so that it is one token however it is written."""
    return f"string_{string.strip(string[-1]).encode('utf-8', 'replace').hex()}" if string else ""


def without_comments(text: str, suffix: str) -> list[str]:
    """The lines of code that are not blank, with each string as one word."""
    parts = (piece.code + _one_word(piece.string) for piece in pieces(text, suffix))
    return [line for line in "".join(parts).splitlines() if line.strip()]


def tokens(lines: list[str], suffix: str) -> list[str]:
    """The words and signs of lines that have no comments. Layout leaves no trace, unless the language gives it meaning.

    There each statement opens with its depth, which is the number of blocks around it.
    """
    indentation_is_code = _BY_SUFFIX.get(suffix, _UNLISTED).indentation_is_code
    found: list[str] = []
    margins: list[int] = []
    brackets, is_continued = 0, False
    for line in lines:
        if indentation_is_code and brackets <= 0 and not is_continued:
            margin, brackets = len(line) - len(line.lstrip()), 0
            margins = [*(outer for outer in margins if outer < margin), margin]
            found.append(f"depth {len(margins)}")
        is_continued = line.endswith("\\")
        brackets += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
        for token in re.findall(r"\w+|\S", line.removesuffix("\\")):
            if token in ")]}" and found[-1:] == [","]:
                found.pop()
            found.append(token)
    return found


def shared_start(one: list[str], other: list[str]) -> int:
    """How many items they start with alike."""
    differences = (at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differences, min(len(one), len(other)))


def _is_top_level(lines: list[str], at: int) -> bool:
    return lines[at][:1].isalpha() and not lines[at - 1].strip()


def _ends_in_code(text: str) -> bool:
    """Whether every long string and comment that the text opens is closed, by a quick look."""
    is_paired = all(text.count(quotes) % 2 == 0 for quotes in ('"""', "'''", "`"))
    return is_paired and text.rfind("/*") <= text.rfind("*/")


def differ(old: str, new: str, suffix: str) -> bool:
    """Whether two versions of a file differ in more than comments and layout.

    Only the top-level statements that differ are read, since a large file takes longer than all the rules.
    """
    before, after = old.split("\n"), new.split("\n")
    alike = shared_start(before, after)
    start = next((at for at in range(alike - 1, 0, -1) if _is_top_level(before, at)), 0)
    start = start if _ends_in_code("\n".join(before[:start])) else 0
    alike_at_end = shared_start(before[alike:][::-1], after[alike:][::-1])
    end = next((count for count in range(alike_at_end - 1, 0, -1) if _is_top_level(before, -count)), 0)
    sides = (without_comments("\n".join(lines[start : len(lines) - end]), suffix) for lines in (before, after))
    one, other = (tokens(lines, suffix) for lines in sides)
    return one != other
