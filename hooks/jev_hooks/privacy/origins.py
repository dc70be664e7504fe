"""The texts of a conversation that are secret by where they came from or went to, and the values in them."""

import re
from collections.abc import Iterator

from jev_hooks.privacy import secret_writes, store_values, typed_passwords
from jev_hooks.privacy.secret_files import is_template
from jev_hooks.privacy.secret_lines import split_secret_lines
from jev_hooks.privacy.shapes.documents import selections
from jev_hooks.privacy.withheld import Withheld
from jev_hooks.transcript.model import Call, Event


def may_quote_files(event: Event) -> bool:
    """Whether an event's output can hold the lines of several files, as a search or a diff does."""
    return event.kind in ("shell", "search", "client", "report")


def secret_texts(event: Event, withheld: Withheld) -> Iterator[str]:
    """All that a withheld event read or wrote, and of any other event the lines of secret files."""
    shown = event.output if isinstance(event, Call) else event.text
    if event.id not in withheld.ids:
        if may_quote_files(event):
            yield split_secret_lines(shown, withheld.copies)[1]
        elif not isinstance(event, Call):
            yield from (shown[start:end] for start, end in selections(shown))
        return
    yield re.sub(r"</?[\w-]+>", "\n", shown) if event.kind == "report" else shown  # A notification has tags.
    if isinstance(event, Call):
        yield from (event.old, event.new, event.original)
        yield "\n".join(line[1:] for hunk in event.hunks for line in hunk.lines)
        yield "\n".join(re.findall(r"(?<![\w-])[A-Z][A-Z\d_]*+=[^\s\"']+", event.command))
        yield from secret_writes.texts_written(event.command, withheld.is_secret_path)


def secret_values(events: list[Event], withheld: Withheld) -> Iterator[str]:
    for event in events:
        for text in filter(None, secret_texts(event, withheld)):
            yield from store_values.find(text, is_store=not is_template(event.path))
    yield from typed_passwords.find(event for event in events if isinstance(event, Call))
    yield from typed_passwords.given_by_user(events)
