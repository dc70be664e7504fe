"""One line of what `doctor` found."""

from typing import NamedTuple

#: The gravest first.
STATUSES = ("problem", "warning", "ok")


class Check(NamedTuple):
    status: str
    topic: str
    detail: str
    fix: str = ""
