"""Every point in a past transcript at which the agent stopped with an answer."""

from collections.abc import Iterator
from typing import NamedTuple

from jev_hooks.text.json_values import as_object, as_text
from jev_hooks.transcript.rows import LONGEST_ROW, blocks, decode


class PastAnswer(NamedTuple):
    text: str
    #: Its line in the file, from 1, and the byte offset after that line.
    line: int
    end: int
    time: str
    cwd: str


def answers(path: str) -> Iterator[PastAnswer]:
    """Each answer: the last text of a reply that no tool call follows before the user, or a hook, speaks."""
    last: PastAnswer | None = None
    line = 1
    with open(path, "rb") as file:
        while raw := file.readline(LONGEST_ROW):
            row = decode(raw)
            if row.get("type") == "assistant" and not row.get("isSidechain"):
                for block in blocks(row):
                    if block.get("type") == "tool_use" or as_object(row.get("message")).get("model") == "<synthetic>":
                        last = None
                    elif text := as_text(block.get("text")):
                        last = PastAnswer(
                            text, line, file.tell(), as_text(row.get("timestamp")), as_text(row.get("cwd"))
                        )
            elif (
                last
                and not row.get("isSidechain")
                and (row.get("type") == "user" or row.get("subtype") == "stop_hook_summary")
            ):
                content = blocks(row)
                cut_short = any(
                    b.get("type") == "tool_result" or as_text(b.get("text")).startswith("[Request interrupted")
                    for b in content
                )
                if not cut_short:
                    yield last
                last = None
            line += raw.endswith(b"\n")
    if last:
        yield last
