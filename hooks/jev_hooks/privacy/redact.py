"""Remove secrets from text before it is sent, logged or shown.

Redaction keeps the number of lines, so that line numbers in evidence stay true.
"""

from collections.abc import Iterable, Iterator

from jev_hooks.privacy import shapes
from jev_hooks.privacy.known import KnownValues
from jev_hooks.privacy.memory import Memory
from jev_hooks.privacy.values import MASK, SHORTEST_KNOWN, is_distinctive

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

    With a `memory`, that includes what other processes have masked.
    """

    def __init__(self, known: Iterable[str] = (), memory: Memory | None = None) -> None:
        self._known, self._memory = KnownValues(), memory
        self._learned: set[str] = set()
        # These are remembered only once they turn up in a text, so that an ordinary turn writes nothing.
        for secret in known:
            if len(secret) >= SHORTEST_KNOWN:
                self._known.add(secret)

    def learn(self, secrets: Iterable[str]) -> None:
        new = [s for s in dict.fromkeys(secrets) if len(s) >= SHORTEST_KNOWN and s not in self._learned]
        self._learned.update(new)
        for secret in new:
            self._known.add(secret)
        if new and self._memory:
            self._memory.keep(new)

    def __call__(self, text: str) -> str:
        self.learn(secrets_by_shape(text))
        repeated = [*self._known.find(text), *(self._memory.find(text) if self._memory else ())]
        self.learn(text[start:end] for start, end in repeated)
        return _masked(text, [*shapes.find(text), *repeated])
