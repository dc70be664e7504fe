"""Remove secrets from text before it is sent, logged or shown.

Redaction keeps the number of lines, so that line numbers in evidence stay true.
"""

from collections.abc import Collection, Iterable, Iterator

from jev_hooks.privacy import encodings, shapes
from jev_hooks.privacy.known import KnownValues
from jev_hooks.privacy.memory import Memory
from jev_hooks.privacy.values import MASK, SHORTEST_ALONE, SHORTEST_KNOWN, is_distinctive

__all__ = ["MASK", "Redactor", "secrets_by_shape"]

#: A longer stretch is a key block or encoded data, which its shape shows wherever it stands.
LONGEST_LEARNED = 4096


def secrets_by_shape(text: str) -> Iterator[str]:
    """The values that their shape gives away in this text, and that are safe to mask in any other."""
    for start, end in sorted(shapes.find(text)):
        if end - start <= LONGEST_LEARNED and is_distinctive(text[start:end]):
            yield text[start:end]


def _masked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    parts, done = [], 0
    for start, end in sorted(spans):
        if end <= done:
            continue
        if start >= done:
            parts += [text[done:start], MASK]
        parts.append("\n" * text.count("\n", max(start, done), end))
        done = end
    return "".join([*parts, text[done:]])


class Redactor:
    """Removes what looks like a secret, the values that it was told are secret, and whatever it has masked before.

    With a `memory`, that includes what other processes have learned from a conversation.
    """

    def __init__(self, known: Iterable[str] = (), memory: Memory | None = None) -> None:
        self._known, self._memory = KnownValues(), memory
        self._learned: set[str] = set()
        self._has_recalled = False
        self.learn(secret for secret in known if len(secret) >= SHORTEST_KNOWN)

    def learn(self, secrets: Iterable[str]) -> None:
        for secret in secrets:
            if len(secret) >= SHORTEST_ALONE and secret not in self._learned:
                self._learned.add(secret)
                for spelling in (secret, *encodings.in_base64(secret)):
                    self._known.add(spelling)

    def remember(self, secrets: Collection[str], files: Iterable[str]) -> None:
        """Learn values that stand in one of these files, for later processes too."""
        self.learn(secrets)
        if self._memory:  # A value that its own shape gives away needs no memory.
            self._memory.keep([secret for secret in secrets if (0, len(secret)) not in shapes.find(secret)], files)

    def __call__(self, text: str) -> str:
        if self._memory and not self._has_recalled:
            self._has_recalled = True
            self.learn(self._memory.recall())
        self.learn(secrets_by_shape(text))
        repeated = [*self._known.find(text), *encodings.find_escaped(text, self._known)]
        return _masked(text, [*shapes.find(text), *repeated])
