"""JSON that a person wrote, read strictly, with errors that name the line."""

import json
import os
import re
from typing import NoReturn

from jev_hooks.errors import Refusal
from jev_hooks.text.json_values import Json

UNCHANGED = "Nothing was changed; fix it and run again."


def _no_constants(word: str) -> NoReturn:
    raise ValueError(f"{word} is not JSON")


def _syntax_error(error: json.JSONDecodeError) -> str:
    """The line of a syntax error, and its cause in the words of someone who edited the file by hand."""
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    if rest.startswith(("//", "/*", "#")):
        return f"line {error.lineno}: a comment, which JSON does not allow"
    # Python 3.13 points at the comma, and earlier versions at the bracket after it.
    if re.match(r",\s*[\]}]", rest):
        return f"line {error.lineno}: trailing comma"
    if before.endswith(",") and rest.startswith(("]", "}")):
        return f"line {before.count(chr(10)) + 1}: trailing comma"
    return f"line {error.lineno}: {error.msg[0].lower()}{error.msg[1:]}"


def parse_json(raw: bytes, name: str, advice: str = "") -> object:
    """JSON that a person wrote. Raises Refusal, with the cause, if it is not."""
    try:
        return json.loads(raw, parse_constant=_no_constants)
    except json.JSONDecodeError as error:
        cause = f" {_syntax_error(error)}"
    except UnicodeDecodeError as error:
        cause = f" is not UTF-8 text (byte {error.start})"
    except (ValueError, RecursionError) as error:
        cause = f": {error}"
    raise Refusal(f"{name}{cause}. {advice}".strip())


def read_settings(path: str | os.PathLike[str]) -> tuple[bytes, Json]:
    """A settings file as it is, and what it means. A missing or empty file is an empty object."""
    raw = b""
    if os.path.isfile(path):  # A clone may have a link to a device here.
        with open(path, "rb") as file:
            raw = file.read()
    elif os.path.exists(path) and not os.path.samefile(path, os.devnull):
        raise Refusal(f"{path} is no regular file. {UNCHANGED}")
    data = parse_json(raw, str(path), UNCHANGED) if raw.strip(b"\xef\xbb\xbf \t\r\n") else {}
    if not isinstance(data, dict):
        raise Refusal(f"{path} must hold a JSON object. {UNCHANGED}")
    return raw, data
