"""A script that is given to an interpreter on the command line, or as a here-document."""

import re
from itertools import pairwise

from jev_hooks.claims.programs.identify import Action
from jev_hooks.text.source import SOURCE_SUFFIXES

LONGEST = 20_000
_PATH = r"""["']([\w./-]{1,200}\.\w{1,6})["']"""
#: A call that writes, with the path or the name that holds it as its first group.
_WRITING = r"""(?x)
      \bopen\( \s* ([^,()\n]{1,200}) , \s* (?:mode=)? ["'][wa]
    | (?: \bPath\( ([^()\n]{1,200}) \) | \b(\w+) ) \.write_text\(
    | \b (?:writeFileSync|File\.write) \( \s* ([^,()\n]{1,200}) ,"""


def text_of(action: Action) -> str:
    inline = (word for flag, word in pairwise(action.command.words) if flag in ("-c", "-e"))
    return next(inline, action.command.document)[:LONGEST]


def files_written(action: Action) -> list[str]:
    """The files that it writes and names in so many words, at the call or where it sets a variable."""
    text = text_of(action)
    if "write" not in text:
        return []
    named = dict(re.findall(rf"\b(\w+) *= *(?:[\w.]*Path\()?{_PATH}\)?(?=[ ;]*$|;)", text, re.M))
    targets = (found[found.lastindex or 0].strip() for found in re.finditer(_WRITING, text))
    paths = (literal[1] if (literal := re.fullmatch(_PATH, target)) else named.get(target) for target in targets)
    return list(dict.fromkeys(filter(None, paths)))


def rewrites_many(action: Action) -> bool:
    """Whether it writes to the source files that a pattern finds."""
    text = text_of(action)
    endings = re.findall(r"glob\w*\(.{0,80}\*\.(\w+)", text) if "write" in text else []
    return not SOURCE_SUFFIXES.isdisjoint(endings) and bool(re.search(_WRITING, text)) and not files_written(action)
