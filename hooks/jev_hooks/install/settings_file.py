"""Claude Code's JSON files: rewritten only whole."""

import copy
import json
import os
import re
import stat
import time
from pathlib import Path

from jev_hooks.errors import Refusal
from jev_hooks.settings.json_file import UNCHANGED, read_settings
from jev_hooks.state import files
from jev_hooks.text.json_values import Json


class SettingsFile:
    """A settings file that is being edited.

    Change `data`, then call `save`. A missing or empty file is an empty object.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._raw, self.data = read_settings(path)
        self._before = copy.deepcopy(self.data)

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

    def _text(self) -> str:
        """The file's new text, with the indentation and line ends that it had, so that its diff is small."""
        indented = re.search(rb'\n([ \t]+)"', self._raw)
        text = json.dumps(self.data, indent=indented[1].decode() if indented else 2, ensure_ascii=False) + "\n"
        return text.replace("\n", "\r\n") if b"\r\n" in self._raw else text

    def save(self, backups: Path | None = None, new_mode: int = 0o600) -> Path | None:
        """Write the file if its meaning changed, through any symlink and with its mode. Returns the backup, if any."""
        if self.data == self._before:
            return None
        backup = None
        if backups and self._raw:
            backup = backups / f"{self.path.name}.jev-hooks-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}.bak"
            files.replace(str(backup), self._raw)
        target = self.path.resolve()
        mode = stat.S_IMODE(target.stat().st_mode) if target.exists() else new_mode
        # backslashreplace writes a lone surrogate as the JSON escape that it was read from.
        files.replace(str(target), self._text().encode("utf-8", "backslashreplace"), mode)
        return backup
