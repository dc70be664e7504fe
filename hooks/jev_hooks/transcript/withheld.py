"""Evidence that came from a secret file or from the environment, which never leaves the machine."""

import re
from collections.abc import Iterator
from fnmatch import fnmatch

from jev_hooks.privacy.redact import looks_random
from jev_hooks.privacy.secret_files import secret_kind
from jev_hooks.transcript import reader
from jev_hooks.transcript.model import Call, Conversation, Event

#: Commands whose output is the environment, or comes from a secret store.
_PRINTS_SECRETS = r"""(?x)
    \bprintenv\b | /proc/\w+/environ | (?i:\b(?:get-childitem|gci|dir|ls)\ env:)
    | (?:^|[\s;&|("']) env (?:\ -0)? ["']? \ {0,9} (?:$|[|;&>)\n])
    | (?:^|[;&|(\n]) \ {0,9} (?:set|export(?:\ -p)?|declare\ -[px]+) \ {0,9} (?:$|[|;&>)\n])
    | \b(?: get\ secrets?\b | auth\ (?:token|print-) | configure\ (?:get|export) | secretsmanager | aws\ sts
          | vault\ (?:kv|read) | security\ find- | op\ (?:read|item) | pass\ show | heroku\ config | compose\ config )
"""
_SEARCH_HIT = re.compile(r"((?:[A-Za-z]:\\)?[^\s:]{1,300}?)(?::|-\d+-)")
#: After one of these, a command names a file in order to leave it out.
_SKIPS = ("--exclude", "--exclude-dir", "-path", "-v", "-not", "--ignore", "-prune")
#: Withheld files that hold placeholders or code, whose ordinary words are no secrets.
_NOT_STORES = ("example", "sample", "template", "dist", ".py", ".js", ".ts", ".go", ".rs", ".java", ".rb", ".md")
MOST_LINES = 2000
#: How far back secrets are looked for, by a hook that has no window of its own.
TURNS = 20


def _names_secret(word: str) -> bool:
    name = word.rsplit("/", 1)[-1]
    return (bool(secret_kind(word)) and word != ".git") or (
        name.startswith(".") and "*" in name[2:] and fnmatch(".env", name)
    )


def is_secret(event: Event) -> bool:
    """It read or wrote a secret file, or printed the environment."""
    if secret_kind(event.path):
        return True
    if not isinstance(event, Call) or event.kind in ("agent", "plan", "question"):
        return False
    if not event.command:
        return any(secret_kind(word) for word in event.arguments.split("\n") if " " not in word)
    words = re.split(r"""[\s"'<>|;&()=:,`]+""", event.command)
    named = any(_names_secret(word) and before not in _SKIPS for before, word in zip(["", *words], words, strict=False))
    return named or bool(re.search(_PRINTS_SECRETS, event.command))


def split_secret_lines(text: str) -> tuple[str, str]:
    """The text with the lines of secret files blanked, as in a search over many files or a diff; and those lines."""
    kept, secret = [], []
    in_section = under_heading = False
    for line in text.split("\n"):
        if line.startswith(("diff --git ", "==> ", "+++ ")):
            in_section = any(map(secret_kind, line.split()[1:]))
        if under_heading and not line[:1].isdigit():
            under_heading = False
        hit = _SEARCH_HIT.match(line)
        # `config.key:` in code is no file, but a false match costs only a line of evidence.
        named = hit if hit and ("." in hit[1] or "/" in hit[1]) and secret_kind(hit[1]) else None
        if named or in_section or under_heading:
            secret.append(line[named.end() :] if named else line)
            line = ""
        elif " " not in line and ("." in line or "/" in line):
            under_heading = bool(secret_kind(line))  # ripgrep prints a file's name above its numbered lines.
        kept.append(line)
    return "\n".join(kept), "\n".join(secret)


def _values(text: str, plain_ones: bool = True) -> Iterator[str]:
    """Each word that looks like a key, and perhaps each value of an assignment."""
    for line in text.splitlines()[:MOST_LINES]:
        body = re.sub(r"^ *\d+[\t→:]", "", line[:4000]).strip()
        pair = re.match(r"""[+-]?(?:export +)?["']?[\w./:-]+?["']? *([=:]) *(.+)""", body)
        value = (pair[2] if pair else body).split(" #")[0].strip(" ,\"'")
        yield from filter(looks_random, re.split(r"""[\s:@/?&=,;"']+""", value))
        yield from re.findall(r"(?:://[^:/\s]{0,128}:|\bpassword )([^@\s]+)", body)
        is_value = pair and (pair[1] == "=" or " " not in value)
        if plain_ones and is_value and not value.startswith(("/", "./", "~")):
            yield value


def secret_values(conversation: Conversation) -> Iterator[str]:
    """The values that were read from secret files, so that they are masked wherever else they turn up."""
    for event in conversation.events:
        if not isinstance(event, Call):
            yield from _values(event.text) if is_secret(event) else ()
        elif is_secret(event):
            is_store = not event.path.endswith(_NOT_STORES) and "/.git/" not in event.path
            assigned = (word for word in re.split(r"[\s\"']", event.command) if "=" in word)
            yield from _values("\n".join([event.old, event.new, event.output, *assigned]), is_store)
        elif event.kind in ("shell", "search"):
            yield from _values(split_secret_lines(event.output)[1])


def secret_values_in(path: str) -> list[str]:
    """The same for a hook that has no other use for the transcript; none if it cannot be read."""
    try:
        return list(secret_values(reader.read(path, TURNS)))
    except (OSError, ValueError):
        return []
