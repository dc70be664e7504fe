"""The secret values of a conversation, so that they are masked wherever else they turn up."""

import binascii
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from jev_hooks.privacy import names, values
from jev_hooks.privacy.redact import Redactor, secrets_by_shape
from jev_hooks.transcript import reader
from jev_hooks.transcript.model import Call, Conversation, Event
from jev_hooks.transcript.withheld.events import is_secret
from jev_hooks.transcript.withheld.lines import split_secret_lines

#: How far back secrets are looked for, by a hook that has no window of its own.
TURNS = 20
MOST_LINES = 2000
LONGEST_LINE = 4000
#: Output is searched for shapes from the newest back, as far as evidence can be sent. Commands always are.
SCANNED_CHARS = 1_500_000
#: Withheld files that hold placeholders or code, whose ordinary words are no secrets.
_NOT_STORES = ("example", "sample", "template", "dist", ".py", ".js", ".ts", ".go", ".rs", ".java", ".rb", ".md")
_PAIR = r"""[+-]?\s*(?:export\ +|declare\ -x\ )?["']?(?P<name>[\w./:-]{1,200}?)["']?\ *[=:]\ *(?!=*$)(?P<value>.+)"""
#: The last words of names whose values are no secret, however random they look.
_PUBLIC_NAMES = frozenset("id ids sha commit revision hash digest checksum version uid arn path lineage".split())
#: A secret may stand alone, or be part of an address or an assignment, so a line is cut into words in several ways.
_WORDS = (r"[^\s\"'`,;()<>*。、，]{7,}", r"[A-Za-z0-9_!#$%^&+~.-]{7,}", r"[A-Za-z0-9_+-]{7,}", r"[!-<>-_a-~]{7,}")
#: Most long words of an answer are names and places in code, which this tells at little cost.
_PLAIN_NAME = r"(?:[A-Z]?[a-z]{2,}|[A-Z]{2,}|[_./-]|:[\d-]*)++"


def _decoded(value: str) -> Iterator[str]:
    """What Base64 stands for, since a Kubernetes Secret's value turns up decoded."""
    with suppress(ValueError):
        text = binascii.a2b_base64(value, strict_mode=True).decode("ascii").strip()
        if text.isprintable() and not values.is_ordinary(text):
            yield text


def _random_words(text: str) -> Iterator[str]:
    """Without commit hashes and UUIDs: a command may print other things beside its secrets."""
    for word in re.split(r"""[\s:@?&=,;"'()\[\]{}<>|]+""", text):
        is_commit = values.is_hex(word) and (len(word) < values.SHORTEST_HEX or len(word) == values.COMMIT_DIGITS)
        if values.looks_random(word) and not (is_commit or values.is_place(word) or re.search(values.UUID, word)):
            yield word


def _of_line(line: str, is_store: bool) -> Iterator[str]:
    pair = re.match(_PAIR, line)
    name, value = (pair["name"], pair["value"]) if pair else ("", line)
    value = value.split(" #")[0].strip(" ,\"'")
    if not _PUBLIC_NAMES.isdisjoint(values.parts(name)[-1:]) and names.strength(name) == "none":
        return
    yield from _random_words(value)
    if not is_store:
        return
    is_word = not re.search(r"\s|^[(\[{]|^//|[(\[{]$|\(\)", value)
    if names.strength(name) == "sure" or (is_word and not values.is_ordinary(value) and (pair or "/" not in value)):
        yield value
        yield from _decoded(value)


def _of_store(text: str, is_store: bool = True) -> Iterator[str]:
    """Each word that looks like a key, and in a store each value that is no ordinary word."""
    for line in text.splitlines()[:MOST_LINES]:
        body = re.sub(r"^ *\d+[\t→:]", "", line[:LONGEST_LINE]).strip()
        yield from filter(values.is_distinctive, _of_line(body, is_store))


def _by_origin(event: Event) -> Iterator[str]:
    if not isinstance(event, Call):
        yield from _of_store(event.text) if is_secret(event) else ()
    elif is_secret(event):
        is_store = not event.path.endswith(_NOT_STORES) and "/.git/" not in event.path
        assigned = re.findall(r"(?<![\w-])[A-Z][A-Z\d_]*+=[^\s\"']+", event.command)
        yield from _of_store("\n".join([event.old, event.new, event.output, *assigned]), is_store)
    elif event.kind in ("shell", "search"):
        yield from _of_store(split_secret_lines(event.output)[1])


def _texts(conversation: Conversation) -> Iterator[str]:
    """Every command, and the newest of all other texts."""
    room = SCANNED_CHARS
    for event in reversed(conversation.events):
        texts = (event.output, event.new, event.old, event.arguments) if isinstance(event, Call) else (event.text,)
        yield from filter(None, [event.command if isinstance(event, Call) else "", *(texts if room > 0 else ())])
        room -= sum(map(len, texts))


def secret_values(conversation: Conversation) -> Iterator[str]:
    """The values that came from a secret file or command, and those that a shape gives away somewhere in it."""
    for text in _texts(conversation):
        yield from secrets_by_shape(text)
    for event in conversation.events:
        yield from _by_origin(event)


def _may_be_secret(word: str) -> bool:
    if word.count("-") >= 2:  # As a passphrase has.
        return values.is_distinctive(word)
    if re.fullmatch(_PLAIN_NAME, word):
        return False
    return values.is_distinctive(word) and (values.looks_like_password(word) or not values.is_ordinary(word))


def redactor_for_excerpts(conversation: Conversation, redact: Redactor) -> Callable[[str], str]:
    """For a turn that sends nothing, and logs or shows only a few lines.

    To scan all evidence for shapes would take longer than the check. So a text is scanned only once it is found to
    share an unusual word with a line that is to be shown.
    """
    redact.learn(secret for event in conversation.events for secret in _by_origin(event))
    unscanned, tried = list(_texts(conversation)), set[str]()

    def redacted(line: str) -> str:
        words = {word.strip(".,;:`\"'") for pattern in _WORDS for word in re.findall(pattern, line)} - tried
        tried.update(words)
        for word in filter(_may_be_secret, sorted(words)):
            for text in [text for text in unscanned if word in text]:
                unscanned.remove(text)
                redact.learn(secrets_by_shape(text))
        return redact(line)

    return redacted


def secret_values_in(path: str) -> list[str]:
    """The same for a hook that has no other use for the transcript; none if it cannot be read."""
    try:
        return list(secret_values(reader.read(path, TURNS)))
    except (OSError, ValueError):
        return []
