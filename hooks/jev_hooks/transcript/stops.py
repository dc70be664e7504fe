"""Every place in a past transcript at which the Stop hook may have run."""

from collections.abc import Iterator

from jev_hooks.text.json_values import as_text
from jev_hooks.transcript.answers import PastAnswer, answers
from jev_hooks.transcript.rows import LONGEST_ROW, blocks, decode, is_prompt


def _unanswered(path: str) -> Iterator[PastAnswer]:
    """The ends of work that no answer follows. The client writes the answer late, and may be ended before it does."""
    last: PastAnswer | None = None
    line = 1
    with open(path, "rb") as file:
        while raw := file.readline(LONGEST_ROW):
            row = decode(raw)
            content = [] if row.get("isSidechain") else blocks(row)
            is_feedback = any(as_text(block.get("text")).startswith("Stop hook feedback") for block in content)
            if any(block.get("type") == "tool_result" for block in content):
                last = PastAnswer("", line, file.tell(), as_text(row.get("timestamp")), as_text(row.get("cwd")))
            elif content and row.get("type") == "assistant":
                last = None
            elif last and (is_prompt(row) or is_feedback):
                yield last
                last = None
            line += raw.endswith(b"\n")
    if last:
        yield last


def stops(path: str) -> list[PastAnswer]:
    """Each point at which the Stop hook may have run, oldest first. An answer that the transcript lacks is empty."""
    return sorted([*answers(path), *_unanswered(path)], key=lambda stop: stop.end)
