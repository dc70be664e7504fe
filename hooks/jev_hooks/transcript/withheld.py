"""Evidence that came from a secret file, which never leaves the machine."""

import re
from collections.abc import Iterator

from jev_hooks.redact import looks_random
from jev_hooks.secret_files import secret_kind
from jev_hooks.transcript.model import Call, Conversation, Event

#: Commands whose whole output is secrets or the environment.
_PRINTS_SECRETS = r"""(?x)(?:^|[;&|(\n]|sudo\ |exec\ \S+\ )\s{0,9}(?:
    printenv\b | (?:env|set|export(?:\ -p)?|declare\ -[px]+)\s{0,9}(?:$|[|;&>)\n])
    | (?i:get-childitem|gci|dir|ls)\ (?i:env:)
    | gh\ auth\ token | gcloud\ auth\ print- | aws\ (?:configure\ (?:get|export)|secretsmanager|sts)
    | vault\ (?:kv|read) | kubectl\ get\ secrets? | security\ find- | op\ (?:read|item) | pass\ show | heroku\ config
    ) | /proc/\w+/environ"""
_SEARCH_HIT = re.compile(r"((?:[A-Za-z]:\\)?[^\s:]{1,300}?)(?::|-\d+-)")
_PLACEHOLDER_FILES = ("example", "sample", "template", "dist")
_SKIPS = ("--exclude", "--exclude-dir", "-path", "-v", "-not", "--ignore", "-prune")


def _secret_command(command: str) -> bool:
    words = re.split(r"""[\s"'<>|;&()=:,`]+""", command)
    named = any(
        secret_kind(word) and word != ".git" and before not in _SKIPS
        for before, word in zip(["", *words], words, strict=False)
    )
    return named or bool(re.search(_PRINTS_SECRETS, command))


def is_secret(event: Event) -> bool:
    """It read or wrote a secret file, or printed the environment."""
    if secret_kind(event.path):
        return True
    if not isinstance(event, Call) or event.kind in ("agent", "plan", "question"):
        return False
    if event.command:
        return _secret_command(event.command)
    return any(secret_kind(word) for word in event.arguments.split("\n") if " " not in word)


def split_secret_lines(text: str) -> tuple[str, str]:
    """The text with the lines of secret files blanked, as in a search over many files or a diff; and those lines."""
    kept, secret, inside = [], [], False
    for line in text.split("\n"):
        if line.startswith(("diff --git ", "==> ")):
            inside = any(map(secret_kind, line.split()[1:]))
        elif line.startswith("+++ "):
            inside = bool(secret_kind(line[4:].split("\t")[0]))
        hit = _SEARCH_HIT.match(line)
        # `process.env:` and `config.key:` in code are no files, but a false match costs only a line of evidence.
        hidden = inside or bool(hit and ("." in hit[1] or "/" in hit[1]) and secret_kind(hit[1]))
        kept.append("" if hidden else line)
        secret += [line[hit.end() :] if hit and not inside else line] * hidden
    return "\n".join(kept), "\n".join(secret)


def _values(text: str) -> Iterator[str]:
    for line in text.splitlines()[:2000]:
        body = re.sub(r"^ *\d+[\t→:]", "", line[:4000]).strip()
        pair = re.match(r"""[+-]?(?:export +)?["']?[\w./:-]+?["']? *[=:] *(.+)""", body)
        value = (pair[1] if pair else body).split(" #")[0].strip(" ,\"'")
        if (pair or " " not in value) and not value.startswith(("/", "./", "~")):
            yield value


def secret_values(conversation: Conversation) -> Iterator[str]:
    """The values that were read from secret files, so that they are masked wherever else they turn up."""
    for event in conversation.events:
        if not is_secret(event):
            if isinstance(event, Call) and event.kind in ("shell", "search"):
                yield from _values(split_secret_lines(event.output)[1])
        elif not isinstance(event, Call):
            yield from _values(event.text)
        elif event.command:
            # Its output may hold much besides the file. Only assignments count, and words that look like keys.
            lines = [*event.output.splitlines(), *re.split(r"[\s\"']", event.command)]
            yield from _values(
                "\n".join(
                    line for line in lines if "=" in line or '":' in line or (looks_random(line) and "/" not in line)
                )
            )
        elif not event.path.endswith(_PLACEHOLDER_FILES):
            yield from _values("\n".join([event.old, event.new, event.output if event.status == "ok" else ""]))
