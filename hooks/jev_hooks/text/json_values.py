"""Lenient access to JSON that another program wrote."""

import json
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
