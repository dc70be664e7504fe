"""Workflow commands, which GitHub Actions shows as annotations. Each is one line, whatever its text holds."""

from typing import Literal

from jev_hooks.text.display import printable

_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTY = _IN_MESSAGE | {":": "%3A", ",": "%2C"}


def annotate(level: Literal["error", "warning"], title: str, message: str) -> None:
    title = printable(title).translate(str.maketrans(_IN_PROPERTY))
    message = printable(message).translate(str.maketrans(_IN_MESSAGE))
    print(f"::{level} title={title}::{message}", flush=True)  # Not `say`, which wraps lines in a terminal.
