"""What tells whose machine a text is from: the project's path, home folders, people's names, addresses and hosts."""

import os
import re
from collections.abc import Iterable, Sequence

from jev_hooks.privacy.learning import texts_of
from jev_hooks.privacy.values import EVERYDAY_WORDS
from jev_hooks.transcript.model import Call, Event

PROJECT, HOME, USER, ADDRESS = "/project", "~", "user", "user@example.com"
HOST = "host"
SHORTEST_NAME = 3

#: A backslash is doubled where JSON or source code is quoted. In a URL either is encoded, and perhaps twice.
_SLASH = r"(?:\\?/|\\{1,2}|(?i:%(?:25)?(?:2f|5c)|\\u002f))"
_STARTS, _ENDS = r"(?:(?<![\w.~-])|(?<=%[0-9A-Fa-f]{2}))", r"(?![\w-]|\.\w)"
_ANY_HOME = rf"""(?x) {_STARTS}
    (?: (?: [A-Za-z]: | (?:/mnt|/cygdrive)?/[a-z] | /var | /usr | /export )?    # a drive, or a folder of homes
        {_SLASH} (?:home|Users) {_SLASH} [\w@-]+ (?:\.[\w@-]+)*
      | {_SLASH} root {_ENDS} )"""
#: The client names a project's folder after its path, with a dash for each slash.
_FLATTENED_HOME = r"(?<![\w-])(?:[A-Z]-|-mnt-[a-z])?-(?:home|Users)-[A-Za-z0-9]+"
_HOME_AT_START = r"(?i).*?[/\\](?:home|Users)[/\\][^/\\]+"
_ADDRESS = r"(?<![\w.+-])(?!git@)[\w.+-]{1,64}@(?:[A-Za-z][\w-]{0,62}\.){1,8}[A-Za-z]{2,24}\b"
#: Where a text names a person, as git and package files do.
_PERSON = r"[^\W\d_][\w.'’-]*+(?:\ [^\W\d_][\w.'’-]*+){0,4}+"
_PEOPLE = (
    rf"(?mi)(?:^|\W)(?:author|committer|commit|tagger|from|[\w-]{{1,20}}-by):?\ ++({_PERSON})(?=\ <)",
    rf"""(?m)(?:["'\t]|^\ *+)({_PERSON})(?=\ <[^\s<>@]++@)""",
    rf"""(?m)(?:user\.name[= ]|GIT_(?:AUTHOR|COMMITTER)_NAME=|Git user: |^Author:\ ++|"author":\ )["']?({_PERSON})""",
    rf"(?m)^\^?[0-9a-f]{{7,40}}\ (?:\S++\ ++)?\(({_PERSON})\ ++\d{{4}}-\d\d-\d\d",
)
#: Where a text names a login: `id`, and a home folder as `~name/`.
_LOGINS = (r"\buid=\d++\(([\w.-]++)\)", r"(?<![\w~])~([a-z][\w.-]++)/")
#: Where a text names a machine: `uname -a`, a shell's prompt, a variable, `hostnamectl`, the system's log.
_MACHINE = r"([A-Za-z][\w.-]{1,62}+)"
_MACHINES = (
    rf"\b(?:Linux|Darwin|FreeBSD)\ {_MACHINE}\ \d+\.\d",
    rf"\w@{_MACHINE}(?::~|:/\S*+[$#]|\ \S++(?:\]|\ %))",
    rf"(?:\b(?:HOSTNAME|COMPUTERNAME)=|Static\ hostname:\ ){_MACHINE}",
    rf"(?m)^[A-Z][a-z]{{2}}\ [ \d]\d\ \d\d:\d\d:\d\d\ {_MACHINE}\ [\w.-]++(?:\[\d++\]|(?<=kernel)):",
)
#: Commands whose whole output is one such name.
_PRINTS_PERSON = r"git config (?:--\w+ )*user\.name|id -F"
_PRINTS_LOGIN = r'id -un|whoami|logname|echo "?\$USER"?'
_PRINTS_MACHINE = r'hostname(?: -[sf])?|uname -n|cat /etc/hostname|scutil --get \w+Name|echo "?\$HOSTNAME"?'
#: A line of `git shortlog`, with or without -s.
_IN_SHORTLOG = rf"(?m)^\ *+\d++\t({_PERSON})|^({_PERSON})\ \(\d++\):$"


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


def _named_in(events: Sequence[Event], patterns: Iterable[str], printing: str) -> set[str]:
    texts = [text for event in events for text in texts_of(event)]
    found = {name for pattern in patterns for text in texts for name in re.findall(pattern, text)}
    for call in (event for event in events if isinstance(event, Call)):
        steps, lines = re.split(r" *(?:&&|;) *", call.command.strip()), call.output.strip().split("\n")
        # Unless each step printed one line, only the first and the last line can be told to be a step's.
        pairs = (
            zip(steps, lines, strict=True) if len(steps) == len(lines) else [(steps[at], lines[at]) for at in (0, -1)]
        )
        if call.status == "ok":
            found |= {line.strip() for step, line in pairs if re.fullmatch(printing, step)}
    return found


def _authors_counted(events: Sequence[Event]) -> set[str]:
    outputs = (event.output for event in events if isinstance(event, Call) and "shortlog" in event.command)
    return {counted or heading for output in outputs for counted, heading in re.findall(_IN_SHORTLOG, output)}


def _whole_words(names: Iterable[str]) -> str:
    """A pattern for these names, the longest first, without those that are everyday words."""
    telling = (name for name in names if len(name) >= SHORTEST_NAME and name.lower() not in EVERYDAY_WORDS)
    listed = "|".join(map(re.escape, sorted(telling, key=lambda name: (-len(name), name))))
    return rf"(?<![^\W_])(?:{listed})(?![^\W_])" if listed else "(?!)"


class Personal:
    def __init__(self, project: str, user_home: str, other_paths: Iterable[str], events: Sequence[Event] = ()) -> None:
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
        self._paths += [(_ANY_HOME, HOME), (_FLATTENED_HOME, "-folder")]
        machines = _named_in(events, _MACHINES, _PRINTS_MACHINE) | {os.uname().nodename}
        people = _named_in(events, _PEOPLE, _PRINTS_PERSON) | _authors_counted(events)
        self._machines = _whole_words(machines | {name.partition(".")[0] for name in machines})
        self._people = _whole_words(people)
        logins = {_parts(home)[-1] for home in homes} | _named_in(events, _LOGINS, _PRINTS_LOGIN)
        self._logins = "(?i)" + _whole_words(logins - {"home"})

    def without_paths(self, text: str) -> str:
        """The text without folders and e-mail addresses, and without the names of people and machines."""
        for pattern, stand_in in self._paths:
            text = re.sub(pattern, stand_in, text)
        text = re.sub(_ADDRESS, ADDRESS, text) if "@" in text else text
        return re.sub(self._machines, HOST, re.sub(self._people, USER, text))

    def without_names(self, text: str) -> str:
        """The same, and without the login name where it stands alone, as `ls -l` prints it."""
        return re.sub(self._logins, USER, self.without_paths(text))
