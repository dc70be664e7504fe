"""What callers used before `privacy.screen`."""

from collections.abc import Callable

from jev_hooks.privacy import learning, origins
from jev_hooks.privacy.redact import Redactor, secrets_by_shape
from jev_hooks.privacy.screen import TURNS, Screen, last_turns
from jev_hooks.privacy.secret_lines import split_secret_lines
from jev_hooks.privacy.withheld import Withheld, is_secret
from jev_hooks.transcript.model import Conversation

__all__ = ["TURNS", "is_secret", "redactor_for_excerpts", "secret_values", "secret_values_in", "split_secret_lines"]


class _Values(list[str]):
    files: list[str]


def secret_values(conversation: Conversation) -> list[str]:
    texts = (text for event in conversation.events for text in learning.texts_of(event))
    found = _Values(secret for text in texts for secret in secrets_by_shape(text))
    found += origins.secret_values(conversation.events, Withheld(conversation.events))
    found.files = [conversation.path]
    return found


def secret_values_in(path: str) -> list[str]:
    return secret_values(last_turns(path))


def redactor_for_excerpts(conversation: Conversation, redact: Redactor) -> Callable[[str], str]:
    return Screen(conversation, redact).redact
