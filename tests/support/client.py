"""The real Claude Code client, in a scratch home: headless, or interactive inside a private tmux."""

import json
import shlex
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager

import pytest

from support.sandbox import ROOT

PACKAGES = ROOT / "tests" / ".tools" / "client" / "node_modules" / "@anthropic-ai"
KEY = "sk-ant-made-up-0000000000000000000000000000"
PATIENCE = 90


def until(condition):
    give_up = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.1)


class Client:
    def __init__(self, box, api):
        self.program = next(PACKAGES.glob("claude-code-*/claude"), None)
        if self.program is None:
            pytest.skip("the Claude Code client is not installed; tests/run.sh needs npm for that")
        self.box = box
        box.env |= {
            "TERM": "xterm-256color",
            "ANTHROPIC_API_KEY": KEY,
            "ANTHROPIC_BASE_URL": api.url,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
        }
        allowed = [
            "Bash",
            "Read",
            "Edit",
            "Write",
            "Agent",
            "ReportFindings",
            "mcp__jev-hooks",
            "mcp__plugin_jev-hooks_jev-hooks",
        ]
        self._merge(".claude/settings.json", {"permissions": {"defaultMode": "default", "allow": allowed}})
        trust = {str(box.project): {"hasTrustDialogAccepted": True}}
        approved = {"approved": [KEY[-20:]], "rejected": []}
        self._merge(
            ".claude.json", {"hasCompletedOnboarding": True, "customApiKeyResponses": approved, "projects": trust}
        )

    @property
    def as_judge(self):
        """The variables that make this client the judge. No other `claude` comes before it on their PATH."""
        return {"JEV_JUDGE": "claude", "PATH": f"{self.program.parent}:{self.box.env['PATH']}"}

    def settings(self, **values):
        self._merge(".claude/settings.json", values)

    def configuration(self, **values):
        self._merge(".claude.json", values)

    def _merge(self, name, values):
        path = self.box.home / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps((json.loads(path.read_text()) if path.exists() else {}) | values))

    def run(self, *arguments, **options):
        done = self.box.run([self.program, *map(str, arguments)], **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def headless(self, prompt, **env):
        """The events of `claude -p`. The last one holds the result."""
        lines = self.run("-p", prompt, "--output-format", "stream-json", "--verbose", **env).splitlines()
        return [json.loads(line) for line in lines]

    @contextmanager
    def interactive(self, **env):
        if not shutil.which("tmux"):
            pytest.skip("the interactive client is driven in tmux, which is not installed")
        with tempfile.TemporaryDirectory() as short:  # A socket's path has a length limit.
            screen = Screen(f"{short}/tmux", self.box.env)
            command = shlex.join(
                ["env", "-i", *(f"{k}={v}" for k, v in (self.box.env | env).items()), str(self.program)]
            )
            screen.tmux("new-session", "-d", "-x", "170", "-y", "70", "-c", str(self.box.project), command)
            try:
                screen.wait_for("❯")
                yield screen
            finally:
                screen.tmux("kill-server")


class Screen:
    def __init__(self, socket, env):
        self._socket, self._env = socket, env

    def tmux(self, *arguments):
        command = [shutil.which("tmux"), "-u", "-f", "/dev/null", "-S", self._socket, *arguments]
        return subprocess.run(command, env=self._env, capture_output=True, encoding="utf-8", check=True).stdout

    @property
    def text(self):
        return self.tmux("capture-pane", "-p", "-J")

    def wait_for(self, words):
        give_up = time.monotonic() + PATIENCE
        while words.lower() not in " ".join((shown := self.text).lower().split()):
            assert time.monotonic() < give_up, f"{words!r} did not appear:\n{shown}"
            time.sleep(0.1)
        return shown

    def press(self, key):
        time.sleep(0.5)  # Keys that follow at once are taken as part of a paste, or ignored by a new dialog.
        self.tmux("send-keys", key)

    def type(self, text):
        time.sleep(0.5)
        self.tmux("send-keys", "-l", text)
        self.wait_for(text)
        self.press("Enter")
