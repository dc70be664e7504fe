"""What a URL says of its host. It is read strictly, so that an odd spelling counts as a stranger's host."""

import re

_LOOPBACK = r"https?://(?:localhost|127(?:\.\d{1,3}){3}|\[::1\]|0\.0\.0\.0)(?::\d{1,5})?"


def origin(url: str) -> str:
    """Scheme, host and port, as written. Two spellings of one host count as two hosts."""
    return "/".join(url.lower().split("/")[:3])


def is_loopback(url: str) -> bool:
    return bool(re.fullmatch(_LOOPBACK, origin(url), re.ASCII))
