"""A scratch home with an emptied environment, in which hooks and commands run as processes."""

import atexit
import json
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@cache
def system_path():
    """The system's programs, without any Claude Code client: a test may find only the one in tests/.tools."""
    folders = [Path("/usr/bin"), Path("/bin")]
    if not any((folder / "claude").exists() for folder in folders):
        return ":".join(map(str, folders))
    links = Path(tempfile.mkdtemp(prefix="jev-hooks-path-"))
    atexit.register(shutil.rmtree, links)
    for name, program in {path.name: path for folder in folders for path in folder.iterdir()}.items():
        if name != "claude":
            (links / name).symlink_to(program)
    return str(links)


class Sandbox:
    def __init__(self, folder):
        self.home, self.project = folder / "home", folder / "project"
        (self.project / ".git").mkdir(parents=True)
        self.home.mkdir()
        self.state = self.home / ".claude" / "jev-hooks"
        self.transcript = self.home / ".claude" / "projects" / "shop" / "session.jsonl"
        self.env = {"HOME": str(self.home), "PATH": system_path(), "LANG": "C.UTF-8"}

    def run(self, command, stdin=b"", **env):
        given = stdin if isinstance(stdin, bytes) else json.dumps(stdin).encode()
        done = subprocess.run(
            command, input=given, env=self.env | env, cwd=self.project, capture_output=True, timeout=300
        )
        done.stdout, done.stderr = done.stdout.decode(errors="replace"), done.stderr.decode(errors="replace")
        return done

    def hook(self, script, payload, **env):
        """The hook's reply. It must exit 0 and print one JSON object or nothing."""
        if isinstance(payload, dict):
            payload = {"session_id": "s1", "transcript_path": str(self.transcript), "cwd": str(self.project)} | payload
        done = self.run([sys.executable, ROOT / "hooks" / script], payload, **env)
        assert (done.returncode, done.stderr) == (0, "")
        reply = json.loads(done.stdout or "{}")
        assert isinstance(reply, dict)
        return reply

    def stop(self, chat, answer, payload=(), **env):
        chat.save(self.transcript)
        event = {
            "hook_event_name": "Stop",
            "prompt_id": "p1",
            "stop_hook_active": False,
            "last_assistant_message": answer,
        }
        return self.hook("stop_verify.py", event | dict(payload), **env)

    def cli(self, *arguments, stdin=b"", **env):
        return self.run(
            [sys.executable, "-m", "jev_hooks", *map(str, arguments)], stdin, PYTHONPATH=str(ROOT / "hooks"), **env
        )

    def json(self, *arguments, **options):
        done = self.cli(*arguments, "--json", **options)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    def records(self, name="log"):
        path = self.state / f"{name}.jsonl"
        return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []

    def stored(self):
        """Everything in the state folder, as one text."""
        return "".join(path.read_text("utf-8") for path in self.state.rglob("*") if path.is_file())

    def file(self, name, content):
        path = self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path
