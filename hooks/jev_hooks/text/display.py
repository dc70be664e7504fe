"""Text that is safe to show, and cut to size."""

import re


def strip_ansi(text: str) -> str:
    return re.sub(r"\x1b\[[0-9;?]{0,40}[ -/]?[@-~]", "", text) if "\x1b" in text else text


def printable(text: str) -> str:
    """Text with nothing left in it that could steer a terminal. Line breaks, tabs and letter joiners stay."""
    if text.isprintable():
        return text
    return "".join(
        char if char.isprintable() or char in "\n\t\u200c\u200d" else " " if char.isspace() else "\ufffd"
        for char in strip_ansi(text)
    )


def one_line(text: str, limit: int = 200) -> str:
    """A printable line of at most `limit` characters. It cuts, so redact first."""
    line = printable(" ".join(text[: limit * 8].split()))
    return line if len(line) <= limit else line[: limit - 1] + "…"


def first_lines(text: str, limit: int) -> str:
    """The whole lines within the first `limit` characters. Half a line could hold a secret that redaction misses."""
    return text if len(text) <= limit else text[: limit + 1].rpartition("\n")[0]


def last_lines(text: str, limit: int) -> str:
    """The whole lines within the last `limit` characters."""
    return text if len(text) <= limit else text[-limit - 1 :].partition("\n")[2]


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
