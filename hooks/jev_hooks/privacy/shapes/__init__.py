"""Where a text holds something shaped like a secret.

Every shape takes linear time, and its pattern is compiled only for text that holds one of its cues.
"""

from jev_hooks.privacy.shapes import assignments, catalog, documents, logins, private_keys, tokens
from jev_hooks.privacy.shapes.scan import Scan, Span

_KINDS = (private_keys.find, tokens.find, assignments.find, catalog.find, documents.find, logins.find)
#: No shape fits in less, and a log record is mostly such words.
SHORTEST_TEXT = 7
MOST_KEPT = 20_000
#: Evidence is scanned to learn from it and again to mask it. The key is a hash, so that no text is kept alive.
_scanned: dict[tuple[int, int], tuple[Span, ...]] = {}


def find(text: str) -> tuple[Span, ...]:
    """The spans of the secrets in a text, in no order. They may overlap."""
    if len(text) < SHORTEST_TEXT:
        return ()
    key = (len(text), hash(text))
    spans = _scanned.get(key)
    if spans is None:
        if len(_scanned) >= MOST_KEPT:
            _scanned.clear()
        scan = Scan(text)
        spans = _scanned[key] = tuple({span for kind in _KINDS for span in kind(scan)})
    return spans
