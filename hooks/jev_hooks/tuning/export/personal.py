"""What tells whose machine a text is from: the project's path, home folders, login names and e-mail addresses."""

import re
from collections.abc import Iterable

from jev_hooks.privacy.values import EVERYDAY_WORDS

PROJECT, HOME, USER, ADDRESS = "/project", "~", "user", "user@example.com"
SHORTEST_NAME = 3

#: A backslash is doubled where JSON or source code is quoted.
_SLASH = r"(?:/|\\{1,2})"
_STARTS, _ENDS = r"(?<![\w.~-])", r"(?![\w-]|\.\w)"
_ANY_HOME = rf"""(?x) {_STARTS}
    (?: (?: [A-Za-z]: | (?:/mnt|/cygdrive)?/[a-z] | /var | /usr | /export )?    # a drive, or a folder of homes
        {_SLASH} (?:home|Users) {_SLASH} [\w@-]+ (?:\.[\w@-]+)*
      | /root {_ENDS} )"""
_HOME_AT_START = r"(?i).*?[/\\](?:home|Users)[/\\][^/\\]+"
_ADDRESS = r"(?<![\w.+-])(?!git@)[\w.+-]{1,64}@(?:[A-Za-z][\w-]{0,62}\.){1,8}[A-Za-z]{2,24}\b"


def _parts(path: str) -> list[str]:
    return [part for part in re.split(r"[/\\]", path) if part]


def _spellings(path: str) -> str:
    """A pattern for a folder with either kind of slash, and with its spaces as a shell or a URL has them."""
    parts = [re.escape(part).replace(r"\ ", r"(?:\\? |%20)") for part in _parts(path)]
    root = _SLASH if path.startswith(("/", "\\")) else ""
    if drive := re.match(r"([A-Za-z]):", path):  # Git Bash and WSL have their own names for a drive.
        parts[0] = f"(?i:{drive[1]}:|(?:/mnt)?/{drive[1]})"
    # A path of one word, such as /app, is also the end of others. A longer one is known wherever it stands.
    return f"{_STARTS if len(parts) == 1 else ''}{root}{_SLASH.join(parts)}{_ENDS}"


def _flattened(path: str) -> str:
    """A pattern for a path as the client names a folder after it: -home-ann-shop."""
    return rf"(?<!\w){re.escape(re.sub(r'[^A-Za-z0-9]', '-', path))}(?![A-Za-z0-9])"


class Personal:
    def __init__(self, project: str, user_home: str, other_paths: Iterable[str]) -> None:
        starts = (re.match(_HOME_AT_START, path) for path in (project, *other_paths))
        homes = {user_home.rstrip("/"), *(start[0] for start in starts if start)}
        homes = {home for home in homes if _parts(home)}
        folders = dict.fromkeys(homes, HOME)
        if _parts(project):
            folders[project] = PROJECT
            below = [project.removeprefix(home) for home in homes if project.startswith(f"{home}/")]
            folders |= {start + rest: PROJECT for start in ("~", "$HOME") for rest in below}
        longest_first = sorted(folders, key=lambda folder: (-len(folder), folder))
        self._paths = [(_spellings(folder), folders[folder]) for folder in longest_first]
        self._paths += [(_flattened(folder), "-folder") for folder in longest_first if len(_parts(folder)) > 1]
        self._paths.append((_ANY_HOME, HOME))
        names = {_parts(home)[-1] for home in homes} - EVERYDAY_WORDS - {"home"}
        self._names = sorted(name for name in names if len(name) >= SHORTEST_NAME)

    def without_paths(self, text: str) -> str:
        for pattern, stand_in in self._paths:
            text = re.sub(pattern, stand_in, text)
        return re.sub(_ADDRESS, ADDRESS, text) if "@" in text else text

    def without_names(self, text: str) -> str:
        """Also without the login name where it stands alone, as `ls -l` prints it."""
        text = self.without_paths(text)
        for name in self._names:
            text = re.sub(rf"(?i)(?<![^\W_]){re.escape(name)}(?![^\W_])", USER, text)
        return text
