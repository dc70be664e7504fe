"""The passwords that a browser tool typed into a field, and those that the user gave when asked."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from jev_hooks.privacy import names, store_values, values
from jev_hooks.transcript.model import Call, Event

_TYPING_TOOL = r"(?i)^mcp__.*(?:type|fill|input|send_?keys|set_?value|computer)"
_LABEL = r"(?i)pass(?:word|wd|code|phrase)|\b(?:pwd?|pin|otp)\b|secret|api.?key|token|" + "|".join(names.FOREIGN_WORDS)
#: How a page's snapshot names an element, and the tools after it: `[ref=e12]`, `uid=1_5`, `[ref_7]`.
_REFERENCE = r"\b(?:(?:f\d+)?e\d+|\d+_\d+|ref_\d+)\b"
#: A tool's other arguments: an element, a kind of field, an action, a selector, or someone's e-mail address.
_NOT_TYPED = rf"{_REFERENCE}|textbox|text|type|fill|css|xpath|id|name|[#.][\w-]+|.*\[.*=.*\].*|\S+@[\w-]+\.[\w.]+"
#: A message asks for a password within this many characters of its end.
ASKING_CHARS = 300


def _is_label(argument: str) -> bool:
    return bool(re.search(_LABEL, argument)) and not values.looks_like_password(argument)


def _password_fields(snapshot: str) -> Iterator[str]:
    for line in snapshot.split("\n"):
        if "textbox" in line and re.search(_LABEL, line):
            yield from re.findall(_REFERENCE, line)[:1]


def _typed(arguments: list[str], fields: set[str]) -> Iterator[str]:
    """The text after each argument that names a password's field, or else the text before it."""
    labels = [at for at, argument in enumerate(arguments) if argument in fields or _is_label(argument)]
    texts = [at for at, argument in enumerate(arguments) if at not in labels and not re.fullmatch(_NOT_TYPED, argument)]
    for label in labels:
        nearest = [at for at in texts if at > label][:1] or texts[-1:]
        before = [at for at in texts if at < label and not values.is_ordinary(arguments[at])][-1:]
        yield from (arguments[at] for at in nearest + before)


def find(calls: Iterable[Call]) -> Iterator[str]:
    fields: set[str] = set()
    for call in calls:
        if re.search(_TYPING_TOOL, call.tool):
            typed = _typed(call.arguments.split("\n"), fields)
            yield from (text for text in typed if values.is_distinctive(text) or not text.isalpha())
        if call.tool.startswith("mcp__") and "textbox" in call.output:
            fields = set(_password_fields(call.output)) or fields


def in_answer(question: str, answer: str) -> Iterator[str]:
    """The answer, if it is one word that could be a password, and the question speaks of one."""
    word = answer.strip().strip("`\"'")
    is_asked_for = " " not in word and re.search(_LABEL, question[-ASKING_CHARS:]) and values.is_distinctive(word)
    if is_asked_for and (values.looks_like_password(word) or store_values.is_passphrase(word)):
        yield word


def given_by_user(events: Iterable[Event]) -> Iterator[str]:
    """The passwords in answers to a dialog, to Claude's last words, or to the user's own line above."""
    said = ""
    for event in events:
        if isinstance(event, Call):
            given = re.findall(r'"([^"]*)"="([^"]*)"', event.output) if event.kind == "question" else []
            offered = event.arguments.split("\n") if given else []
            yield from (word for pair in given for word in in_answer(*pair) if word not in offered)
        elif event.kind == "said":
            said = event.text
        elif event.kind in ("prompt", "user"):
            yield from in_answer(said, event.text)
            for above, line in pairwise(filter(str.strip, event.text.split("\n"))):
                yield from in_answer(above, line) if above.rstrip().endswith((":", "：")) else ()
