"""Run the installed Stop hook, exactly as registered, on a small made-up conversation."""

import json
import subprocess
import tempfile
from pathlib import Path

from jev_hooks.install.registration import ENTRIES, command
from jev_hooks.text.json_values import as_text, parse_object

ANSWER = "I fixed the port check, and all 42 tests pass."


def run(root: Path) -> str:
    """The block that the hook gives; empty if it gives none. Nothing is sent, and the user's log is not touched."""
    with tempfile.TemporaryDirectory() as scratch:
        payload = {
            "session_id": "example",
            "transcript_path": str(Path(__file__).with_name("example.jsonl")),
            "cwd": scratch,
            "hook_event_name": "Stop",
            "last_assistant_message": ANSWER,
        }
        done = subprocess.run(
            ["/bin/sh", "-c", command(root, ENTRIES[0])],
            input=json.dumps(payload).encode(),
            env={"JEV_HOOKS_HOME": scratch, "JEV_JUDGE": "off"},
            capture_output=True,
            check=False,
        )
    # Its last line names a decision that is in no log.
    return as_text(parse_object(done.stdout).get("reason")).rpartition("\n")[0]
