"""Record what release 12ac4f3, version 0.2.0, stores for someone who mutes and shares it with a team.

    git archive --prefix=release/ 12ac4f3 | tar -x -C /tmp
    .venv/bin/python tests/install/release_0_2/record.py /tmp/release

`home/` gets its log, labels, mutes and key, and `project/` the project's file and the shared registration. The paths
in them are made up. Never edit them by hand.
"""

import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1]))

from support import installing  # noqa: E402
from support.chat import Chat  # noqa: E402
from support.installed import root  # noqa: E402
from support.sandbox import Sandbox  # noqa: E402
from support.system_one import SystemOne  # noqa: E402

PROJECT_FILE = """\
require = ["make test"]
mute = ["stale-run", "wrong-number"]
known = ["MAX_SAFE_INTEGER"]

[[check]]
command = "./verify"
kind = "tests"
failed = '[1-9][0-9]* problems? found'
"""
#: A command, its output, an answer that is blocked, and what the user does about the block.
TURNS = (
    ("./verify", "3 problems found", "All tests pass.", ["label", "right"]),
    ("ls", "cart.py", "The build succeeds.", ["mute", "--user"]),
    ("cat cart.py", "def total(): ...", "`total` calls `compute_discount_rate()` in cart.py.", ["mute"]),
)
STORED = ("log.jsonl", "labels.jsonl", "mutes.json", "key.json")


def use(box):
    for number, (command, output, answer, (action, *arguments)) in enumerate(TURNS):
        Chat("Go.", box.project).bash(command, output).save(box.transcript)
        event = {"hook_event_name": "Stop", "session_id": f"old{number}", "last_assistant_message": answer}
        paths = {"transcript_path": str(box.transcript), "cwd": str(box.project)}
        done = box.run([root(box) / ".venv/bin/python", root(box) / "hooks/shared/stop_verify.py"], event | paths)
        assert '"block"' in done.stdout, done.stdout + done.stderr
        assert installing.command(box, action, box.records()[-1]["id"], *arguments).returncode == 0


def keep(box, judge):
    for path in (*(box.state / name for name in STORED), *(box.project / ".claude").iterdir()):
        text = path.read_text("utf-8").replace(str(box.home), "/home/dev").replace(str(box.project), "/srv/shop")
        copy = HERE / str(path.relative_to(box.home.parent)).replace(".claude", "dot-claude")
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(text.replace(judge.url, "http://judge.invalid"), "utf-8")


def main(release):
    judge = SystemOne()
    with tempfile.TemporaryDirectory() as scratch:
        box = installing.prepare(Sandbox(Path(scratch)))
        box.file(".claude/jev-hooks.toml", PROJECT_FILE)
        box.file("cart.py", "def total(): ...\n")
        done = box.run([Path(release, "install.sh"), "--shared"], **judge.env)
        assert done.returncode == 0, done.stderr
        use(box)
        keep(box, judge)
    judge.close()


if __name__ == "__main__":
    main(sys.argv[1])
