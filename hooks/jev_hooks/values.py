"""Lenient access to JSON that another program wrote, and text that is safe to show."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

Json = dict[str, Any]


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def objects(value: object) -> list[Json]:
    return [item for item in as_list(value) if isinstance(item, dict)]


def as_number(value: object) -> float | None:
    """A finite JSON number, or None."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return value if abs(value) < 1e300 else None


def parse_object(raw: bytes) -> Json:
    """The JSON object in `raw`, or an empty one if it holds anything else."""
    try:
        return as_object(json.loads(raw.decode("utf-8-sig", "replace")))
    except (ValueError, RecursionError):
        return {}


def encode(value: object) -> bytes:
    """Compact UTF-8 JSON. A lone surrogate becomes "?", since one would fail a whole request."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "replace")


def strings(value: object) -> Iterator[str]:
    """Every string value inside a JSON value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def map_strings(value: Any, change: Callable[[str], str]) -> Any:
    """A copy of a JSON value with every string value changed."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {key: map_strings(item, change) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [map_strings(item, change) for item in value]
    return value


def strip_ansi(text: str) -> str:
    return re.sub(r"\x1b\[[0-9;?]{0,40}[ -/]?[@-~]", "", text) if "\x1b" in text else text


def printable(text: str) -> str:
    """Text with nothing left in it that could steer a terminal. Line breaks, tabs and letter joiners stay."""
    if text.isprintable():
        return text
    return "".join(
        char if char.isprintable() or char in "\n\t\u200c\u200d" else " " if char.isspace() else "\ufffd"
        for char in strip_ansi(text)
    )


def one_line(text: str, limit: int = 200) -> str:
    """A printable line of at most `limit` characters. It cuts, so redact first."""
    line = printable(" ".join(text[: limit * 8].split()))
    return line if len(line) <= limit else line[: limit - 1] + "…"


def first_lines(text: str, limit: int) -> str:
    """The whole lines within the first `limit` characters. Half a line could hold a secret that redaction misses."""
    return text if len(text) <= limit else text[: limit + 1].rpartition("\n")[0]


def last_lines(text: str, limit: int) -> str:
    """The whole lines within the last `limit` characters."""
    return text if len(text) <= limit else text[-limit - 1 :].partition("\n")[2]


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
