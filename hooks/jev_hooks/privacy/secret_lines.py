"""The lines of secret files among those of others, as in a search over many files or a diff."""

import re
from functools import lru_cache

from jev_hooks.privacy.secret_files import is_secret_file

#: Lines that start a file's part in a diff, or in the output of `head` or `tail`.
_SECTION_STARTS = ("diff -", "==> ", "+++ ", "Index: ")
_START = re.compile(
    r"""(?x) [>\ ]{0,8}+ (?:
      [\w./~\\\ -]{1,200}+ (?=:\d+:)                 # a path with spaces, before a line number
    | (?:\.?/|[A-Z]:\\) [\w./\\\ -]{1,200}+ (?=:)    # or from a root
    | [^\s="']{1,300}+ )                            # or the first word, in which a path must have ended"""
)
_JSON_HIT = r'"path":\{"text":"([^"]{1,300})"'
#: A path may have dashes in it, and `git grep` puts a revision before it. No more ends than this are tried.
MOST_SEPARATORS = 12


def _is_secret_path(path: str, copies: frozenset[str]) -> bool:
    # `config.key:` in code is no file, but a false match costs only a line of evidence.
    return is_secret_file(path.rpartition(":")[2], copies) and ("." in path or "/" in path)


@lru_cache(maxsize=4096)
def _path_length(start: str, copies: frozenset[str]) -> int:
    """The length of the secret file's path with which a line starts; 0 if it starts with none."""
    ends = [mark.start() for mark in re.finditer(r"[:\0(-]", start)][:MOST_SEPARATORS]
    return next((end for end in ends if _is_secret_path(start[:end].lstrip("> "), copies)), 0)


def _hit(line: str, copies: frozenset[str]) -> str | None:
    """The text of a hit or of a line of context, if the line starts with a secret file's path."""
    if line.startswith('{"type":'):
        named = re.search(_JSON_HIT, line)
        shown = re.search(r'"lines":\{"text":"(.*?)(?:\\n)?"\}', line)
        return (shown[1] if shown else line) if named and is_secret_file(named[1], copies) else None
    start = _START.match(line)
    if not start or ("." not in start[0] and "/" not in start[0]):
        return None
    length = _path_length(line[: start.end() + 1], copies)
    return re.sub(r"^(?:\d+[:-]){1,2}", "", line[length + 1 :]) if length else None


def _is_heading(line: str) -> bool:
    """Whether a line is a file's name above its lines, as ripgrep can print it."""
    return " " not in line and ("." in line or "/" in line) and "=" not in line and ":" not in line[2:-1]


def split_secret_lines(text: str, copies: frozenset[str] = frozenset()) -> tuple[str, str]:
    """The text with the lines of secret files blanked; and those lines. `copies` are the names of more such files."""
    kept, secret = [], []
    in_section = under_heading = False
    for line in text.split("\n"):
        may_hold_path = "." in line or "/" in line
        if not (may_hold_path or in_section or under_heading):
            kept.append(line)
            continue
        if line.startswith(_SECTION_STARTS):
            deleted = line == "+++ /dev/null" and in_section
            in_section = deleted or any(is_secret_file(word.strip('"'), copies) for word in line.split()[1:])
        is_heading = _is_heading(line) and not (under_heading and line[:1].isdigit())
        # In a list of files, more names follow a secret file's name, and none of its lines.
        under_heading = under_heading and not is_heading and bool(re.match(r"\d+[:-]|--$|.*[=:]\s*\S", line))
        hit = None if is_heading else _hit(line, copies)
        if hit is not None or in_section or under_heading:
            secret.append(line if hit is None else hit)
            kept.append("")
            continue
        if is_heading:
            under_heading = is_secret_file(line.rstrip(":\r"), copies)
        kept.append(line)
    return "\n".join(kept), "\n".join(secret)
