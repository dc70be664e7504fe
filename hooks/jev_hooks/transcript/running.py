"""The running client, as a hook, a command or a server that it started can find it."""

import os
import re
from pathlib import Path

from jev_hooks.settings.config import Config
from jev_hooks.state import files
from jev_hooks.text.json_values import Json, as_text


def client_status(config: Config) -> Json:
    """The undocumented file in which the client names its conversation and says that it is idle, busy or in a dialog.

    Empty if it keeps none.
    """
    return files.read_object(os.path.join(config.claude_dir, "sessions", f"{config.env.get('CLAUDE_PID')}.json"))


def transcripts_of(session: str, claude_dir: str) -> list[Path]:
    is_id = re.fullmatch(r"[0-9a-f-]{36}", session)
    return sorted(Path(claude_dir, "projects").glob(f"*/{session}.jsonl")) if is_id else []


def current_transcript(config: Config) -> str:
    """The transcript of the conversation that started this process; empty outside one.

    A server outlives `/clear`, so its variable may name an earlier conversation.
    """
    session = as_text(client_status(config).get("sessionId")) or config.env.get("CLAUDE_CODE_SESSION_ID", "")
    return str(max(transcripts_of(session, config.claude_dir), key=os.path.getmtime, default=""))
