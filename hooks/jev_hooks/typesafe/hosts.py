"""What a URL says of its host. It is read strictly, so that an odd spelling counts as a stranger's host."""

import re

_LOOPBACK = r"""(?x)
    https?://
    (?: [\w.~%:-]* @ )?                                        # a user and a password
    (?: localhost \.?
      | 127 (?: \. (?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d) ){1,3}   # with a larger number it would be a name to look up
      | 0\.0\.0\.0
      | \[ (?: [0:]+ :0*1 | :: ) \]
    )
    (?: :\d{1,5} )?"""


def origin(url: str) -> str:
    """Scheme, host and port, as written. Two spellings of one host count as two hosts."""
    return "/".join(url.lower().split("/")[:3])


def is_loopback(url: str) -> bool:
    return bool(re.fullmatch(_LOOPBACK, origin(url), re.ASCII))
