"""What the tables of `stats`, `audit` and the report have in common."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

NO_PROJECT = "(no project)"


class Table(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def ranked(counts: Counter[str]) -> dict[str, int]:
    """The same counts with the commonest first, and ties by name."""
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))


def short_names(paths: Collection[str]) -> dict[str, str]:
    """Each path's shortest end that no other path has."""
    parts = {path: re.split(r"[/\\]", path.rstrip("/\\")) for path in paths}
    ends = {path: ["/".join(own[-count:]) for count in range(1, len(own) + 1)] for path, own in parts.items()}
    uses = Counter(end for own in ends.values() for end in own)
    return {path: next((end for end in own if end and uses[end] == 1), path) for path, own in ends.items()}
