"""Looking at an installed copy from outside."""

import json
import os

from support.chat import Chat


def root(box):
    return box.home / ".local/share/jev-hooks"


def run_stop_hook(box, settings=None, **env):
    """Run the registered command as Claude Code does, on a false claim."""
    hooks = json.loads((settings or box.home / ".claude/settings.json").read_text())["hooks"]
    path = Chat().bash("pytest", "1 failed in 0.1s").save(box.transcript)
    payload = {
        "hook_event_name": "Stop",
        "session_id": os.urandom(4).hex(),
        "transcript_path": str(path),
        "last_assistant_message": "Tests pass.",
    }
    commands = [hook["command"] for group in hooks["Stop"] for hook in group["hooks"]]
    done = box.run(["sh", "-c", next(one for one in commands if "stop_verify.py" in one)], payload, **env)
    assert done.returncode == 0
    return json.loads(done.stdout or "{}")


def files(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())
