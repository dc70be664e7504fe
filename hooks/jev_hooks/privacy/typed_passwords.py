"""The passwords that a browser tool typed into a field."""

import re
from collections.abc import Iterable, Iterator

from jev_hooks.privacy import names, values
from jev_hooks.transcript.model import Call

_TYPING_TOOL = r"(?i)^mcp__.*(?:type|fill|input|send_?keys|set_?value|computer)"
_LABEL = r"(?i)pass(?:word|wd|code|phrase)|\b(?:pwd?|pin|otp)\b|secret|api.?key|token|" + "|".join(names.FOREIGN_WORDS)
#: How a page's snapshot names an element, and the tools after it: `[ref=e12]`, `uid=1_5`, `[ref_7]`.
_REFERENCE = r"\b(?:(?:f\d+)?e\d+|\d+_\d+|ref_\d+)\b"
#: A tool's other arguments: an element, a kind of field, an action, a selector, or someone's e-mail address.
_NOT_TYPED = rf"{_REFERENCE}|textbox|text|type|fill|css|xpath|id|name|[#.][\w-]+|.*\[.*=.*\].*|\S+@[\w-]+\.[\w.]+"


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
