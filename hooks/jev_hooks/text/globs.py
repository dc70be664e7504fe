"""Patterns for paths, as in .gitignore: one with no inner slash matches at any depth, and a folder covers its files."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

#: The parts of a pattern between its slashes. With none left, it has matched.
_Parts = tuple[str, ...]


def _parts(pattern: str) -> _Parts:
    pattern = pattern.replace("\\", "/")
    names = tuple(name for name in pattern.split("/") if name not in ("", "."))
    return ("**", *names) if names and "/" not in pattern.rstrip("/") else names


def _with_skips(patterns: Iterable[_Parts]) -> set[_Parts]:
    """These patterns, and what each is when a leading `**` stands for no folder."""
    found = set()
    for parts in patterns:
        found.add(parts)
        while parts[:1] == ("**",):
            found.add(parts := parts[1:])
    return found


def _left_after(patterns: Iterable[str], path: str) -> set[_Parts]:
    """What remains to be matched of each pattern that fits the path so far."""
    left = _with_skips(map(_parts, patterns))
    for name in (name for name in path.split("/") if name not in ("", ".")):
        fitting = (parts for parts in left if not parts or fnmatchcase(name, parts[0]))
        left = _with_skips(parts if parts[:1] == ("**",) else parts[1:] for parts in fitting)
    return left


def covers(patterns: Iterable[str], path: str) -> bool:
    return () in _left_after(patterns, path)


def seen_from(patterns: tuple[str, ...], folder: str) -> tuple[str, ...]:
    """The patterns that cover the same files, for paths that start at a subfolder."""
    if folder in ("", "."):
        return patterns
    return tuple(sorted("/" + "/".join(parts) for parts in _left_after(patterns, folder)))
