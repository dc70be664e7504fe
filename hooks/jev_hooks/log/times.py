"""Times as the log writes them, which compare as text, and as a person gives and reads them."""

import re
import time
from datetime import UTC, date, datetime, timedelta

from jev_hooks.errors import Refusal
from jev_hooks.state import journal

SECONDS = {"m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def moment(text: str) -> str:
    """A log timestamp, from an age such as 2h or from a date in local time."""
    try:
        if age := re.fullmatch(r"(\d{1,5})([mhdw])", text):
            return journal.timestamp(max(0, time.time() - int(age[1]) * SECONDS[age[2]]))
        return journal.timestamp(datetime.fromisoformat(text).timestamp()) if text else ""
    except (ValueError, OverflowError) as error:
        raise Refusal(
            f"{text!r} is not a time. Give an age (30m, 2h, 7d, 2w) or a date (2026-01-31, 2026-01-31T09:00)."
        ) from error


def log_time(text: str) -> str:
    """Another program's ISO time as the log writes it; empty if it is no time."""
    try:
        return datetime.fromisoformat(text).astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    except (ValueError, OverflowError):
        return ""


def local_time(timestamp: str) -> str:
    """A log timestamp in local time, to the minute; empty if it is no time."""
    try:
        return datetime.fromisoformat(timestamp).astimezone().isoformat(" ", "minutes")[:16]
    except (ValueError, OverflowError):
        return ""


def local_day(timestamp: str) -> date | None:
    return date.fromisoformat(local[:10]) if (local := local_time(timestamp)) else None


def week_of(timestamp: str) -> str:
    """The local date of the Monday that starts its week; empty if it is no time."""
    return str(day - timedelta(day.weekday())) if (day := local_day(timestamp)) else ""
