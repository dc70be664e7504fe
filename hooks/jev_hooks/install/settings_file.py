"""Claude Code's JSON files: read strictly, and rewritten only whole."""

import copy
import json
import os
import re
import stat
import time
from pathlib import Path
from typing import NoReturn

from jev_hooks import files
from jev_hooks.errors import Refusal
from jev_hooks.values import Json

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


class SettingsFile:
    """Change `data`, then call `save`. A missing or empty file is an empty object."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._raw = path.read_bytes() if path.exists() else b""
        data = parse_json(self._raw, str(path), UNCHANGED) if self._raw.strip(b"\xef\xbb\xbf \t\r\n") else {}
        if not isinstance(data, dict):
            raise Refusal(f"{path} must hold a JSON object. {UNCHANGED}")
        self.data: Json = data
        self._before = copy.deepcopy(data)

    def section(self, *keys: str) -> Json:
        """The object under these keys, made if it is missing."""
        section = self.data
        for key in keys:
            if section.get(key) is None:
                section[key] = {}
            section = section[key]
            if not isinstance(section, dict):
                raise Refusal(f'{self.path}: "{key}" must be an object. {UNCHANGED}')
        return section

    def save(self, backups: Path | None = None) -> Path | None:
        """Write the file if its meaning changed, through any symlink and with its mode. Returns the backup, if any."""
        if self.data == self._before:
            return None
        backup = None
        if backups and self._raw:
            backup = backups / f"{self.path.name}.jev-hooks-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.bak"
            files.replace(str(backup), self._raw)
        target = self.path.resolve()
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else 0o600
        # backslashreplace writes a lone surrogate as the JSON escape that it was read from.
        text = json.dumps(self.data, indent=2, ensure_ascii=False) + "\n"
        files.replace(str(target), text.encode("utf-8", "backslashreplace"), mode)
        return backup
