"""One line of what `doctor` found."""

from typing import NamedTuple


class Check(NamedTuple):
    #: ok, warning or problem
    status: str
    topic: str
    detail: str
    fix: str = ""
