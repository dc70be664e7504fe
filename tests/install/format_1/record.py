"""Record what release b5ce495, the first with format version 1, leaves in a home folder.

    git archive --prefix=release/ b5ce495 | tar -x -C /tmp
    .venv/bin/python tests/install/format_1/record.py /tmp/release

It installs that release in a scratch home and uses it against the scripted judge. `home/` gets the files that it
wrote, with made-up paths. Never edit them by hand.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1]))

from support import installing  # noqa: E402
from support.chat import Chat  # noqa: E402
from support.sandbox import Sandbox  # noqa: E402
from support.system_one import SystemOne  # noqa: E402

OWN_SETTINGS = {
    "env": {"JEV_CONTRA": "0.6", "JEV_MUTE": "stale-run"},
    "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "true other-tool"}]}]},
}
OPTIONS = [{"label": name, "description": f"Use {name}"} for name in ("Postgres", "SQLite")]
QUESTION = {"question": "Which database?", "header": "Storage", "multiSelect": False, "options": OPTIONS}
FINDING = {"file": "app.py", "line": 2, "summary": "Division by zero", "failure_scenario": "b is 0."}


def use(box, judge):
    def hook(script, number, **payload):
        root = box.home / ".local/share/jev-hooks"
        common = {"session_id": "old", "prompt_id": f"p{number}", "transcript_path": str(box.transcript)}
        done = box.run(
            [root / ".venv/bin/python", root / "hooks" / script], common | {"cwd": str(box.project)} | payload
        )
        assert done.returncode == 0, done.stderr

    chat = Chat("Use Postgres.", box.project).read(
        "app.py", box.file("app.py", "def div(a, b):\n    return a / b\n").read_text()
    )
    chat.bash("pytest", "1 failed, 3 passed in 0.1s").save(box.transcript)
    hook("ask_decide.py", 0, hook_event_name="SessionStart", source="startup")
    for number, answer in enumerate(("All tests pass.", "`div` in app.py divides a by b. 割り算です。")):
        hook("stop_verify.py", number, hook_event_name="Stop", last_assistant_message=answer)
    asked = {"tool_name": "AskUserQuestion", "tool_use_id": "t1", "tool_input": {"questions": [QUESTION]}}
    judge.answers(pick="Postgres", pick_reversed="SQLite")
    hook("ask_decide.py", 2, hook_event_name="PreToolUse", **asked)
    answered = {"answers": {"Which database?": "SQLite"}}
    hook("ask_decide.py", 2, hook_event_name="PostToolUse", tool_response=answered, **asked)
    judge.answers(real=0.05)
    reported = {"tool_name": "ReportFindings", "tool_input": {"findings": [FINDING]}}
    hook("review_filter.py", 3, hook_event_name="PreToolUse", **reported)
    assert installing.command(box, "yes", "Is the sky blue?").returncode == 0
    claims = [record["id"] for record in box.records() if record["hook"] == "claims"]
    for decision, label in zip(claims, ("wrong", "right"), strict=True):
        assert installing.command(box, "label", decision, label).returncode == 0


def keep(box, judge):
    shutil.rmtree(HERE / "home", ignore_errors=True)
    root = box.home / ".local/share/jev-hooks"
    for unwanted in (root / "hooks", root / ".venv", box.home / ".claude/projects"):
        shutil.rmtree(unwanted)
    for path in filter(Path.is_file, box.home.rglob("*")):
        text = path.read_text("utf-8").replace(str(box.home), "/home/dev").replace(str(box.project), "/srv/shop")
        # Without their dots, no tool takes these folders for this repository's own settings.
        copy = HERE.joinpath(
            "home",
            *(part.replace(".", "dot-", 1) if part[0] == "." else part for part in path.relative_to(box.home).parts),
        )
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(text.replace(judge.url, "http://judge.invalid"), "utf-8")


def main(release):
    judge = SystemOne()
    with tempfile.TemporaryDirectory() as scratch:
        box = installing.prepare(Sandbox(Path(scratch)))
        (box.home / ".claude").mkdir()
        (box.home / ".claude/settings.json").write_text(json.dumps(OWN_SETTINGS))
        done = box.run([Path(release, "install.sh")], **judge.env)
        assert done.returncode == 0, done.stderr
        use(box, judge)
        keep(box, judge)
    judge.close()


if __name__ == "__main__":
    main(sys.argv[1])
