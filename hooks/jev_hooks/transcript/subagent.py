"""What a subagent was started for, and what it said."""

from jev_hooks.state import files
from jev_hooks.text.json_values import as_text
from jev_hooks.transcript.reader import WINDOW_BYTES, side_folder
from jev_hooks.transcript.rows import blocks, read_window


def file_of(main_transcript: str, agent_id: str) -> str:
    return f"{side_folder(main_transcript)}/subagents/agent-{agent_id}.jsonl"


def purpose(path: str) -> str:
    """Its name, type and description, in lower case."""
    meta = files.read_object(side_folder(path) + ".meta.json")
    return " ".join(as_text(meta.get(field)) for field in ("name", "agentType", "description")).lower()


def is_code_review(path: str) -> bool:
    """It runs `/code-review`. Under `claude -p` it has no name, and is known by no tool call having started it."""
    meta = files.read_object(side_folder(path) + ".meta.json")
    return meta.get("name") == "code-review" or (bool(meta) and "toolUseId" not in meta)


def messages(path: str) -> list[str]:
    """Its own words, oldest first; none if its transcript cannot be read."""
    try:
        rows = read_window(path, 1, WINDOW_BYTES).rows
    except (OSError, ValueError):
        return []
    said = (block for row in rows if row.get("type") == "assistant" for block in blocks(row))
    return [as_text(block.get("text")) for block in said if block.get("type") == "text"]
