"""The JSON objects in a file of unknown make: one a line, in one list, or a single one over many lines."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress

from jev_hooks.text.json_values import Json, objects, parse_object

#: The most that is parsed at once: a line, or a file that is one JSON value.
LARGEST_VALUE = 64 << 20
_OPENING_BYTES = 4096


def _is_one_value(opening: bytes) -> bool:
    text = opening.decode("utf-8-sig", "replace").lstrip()
    return text.startswith("[") or text.partition("\n")[0].strip() == "{"


def damaged_lines(path: str, start: int = 0) -> Iterator[int]:
    """The numbers of the lines, from byte `start` on, that open as a record does and cannot be read.

    A last line with no end is left out, since its writer may not be done.
    """
    with open(path, "rb") as file:
        if _is_one_value(file.read(_OPENING_BYTES)):
            return
        file.seek(0)
        number = 1
        while line := file.readline(LARGEST_VALUE):
            is_record = file.tell() > start and line.startswith(b'{"') and line.endswith(b"\n")
            if is_record and not parse_object(line):
                yield number
            number += line.endswith(b"\n")


def records(path: str) -> Iterator[Json]:
    """The JSON objects in a file. Other lines, such as a warning that went to the same file, are passed over."""
    with open(path, "rb") as file:
        if _is_one_value(file.read(_OPENING_BYTES)) and os.path.getsize(path) <= LARGEST_VALUE:
            file.seek(0)
            with suppress(ValueError, RecursionError):
                value = json.loads(file.read().decode("utf-8-sig", "replace"))
                yield from objects(value if isinstance(value, list) else [value])
                return
        file.seek(0)
        while line := file.readline(LARGEST_VALUE):
            if record := parse_object(line):
                yield record
