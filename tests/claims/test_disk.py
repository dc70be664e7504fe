"""The disk as a witness, with real git and real edits."""

import os
import subprocess
from datetime import UTC, datetime

import pytest

from support.chat import Chat

PASS, CART = "All tests pass.", "def total(a, b):\n    return a + b\n"


class Live:
    """A chat whose commands are really run, at the times that its rows give."""

    def __init__(self, box):
        self.box, self.chat = box, Chat(cwd=box.project)
        box.file("cart.py", CART)
        self.by_person("git init -qb main && git config user.name Dev && git config user.email dev@example.com")
        self.by_person("git add . && git commit -qm Start")

    def _tick(self):
        self.chat.clock = datetime.now(UTC).isoformat()

    def by_person(self, command):
        env = {"PATH": os.environ["PATH"], "HOME": str(self.box.home)}
        subprocess.run(f"sleep 0.05; {command}; sleep 0.05", shell=True, cwd=self.box.project, env=env, check=True)
        return self

    def run(self, command, does=None, output=""):
        self._tick()
        self.chat.start("Bash", command=command)
        self.by_person(command if does is None else does)
        self._tick()
        self.chat.result(output)
        return self

    def write(self, path, text):
        self.box.file(path, text)
        self.chat.write(path, text)
        return self

    def passes(self):
        return self.run("pytest", ":", "3 passed in 0.1s")

    def stop(self, answer=PASS):
        return self.box.stop(self.chat, answer)

    def status(self):
        return self.box.records()[-1]["statuses"][0]["status"]


@pytest.fixture
def live(box):
    return Live(box)


BREAK = "sed -i s/+/-/ cart.py"


def test_a_script_that_changed_source_makes_a_run_stale(live):
    assert "cart.py was changed by `python gen.py` after" in live.passes().run("python gen.py", BREAK).stop()["reason"]


def test_a_script_that_changed_nothing_leaves_it_borne_out(live):
    assert (live.passes().run("python report.py", "echo 1 > out.txt").stop(), live.status()) == ({}, "borne out")


def test_a_persons_edit_between_calls_does_not_count(live):
    assert live.passes().by_person(BREAK).run("python report.py", ":").stop() == {}


@pytest.mark.parametrize(
    ("before", "command"),
    [
        (f"{BREAK} && git stash -q", "git stash pop -q"),
        (f"{BREAK} && git commit -qam Two", "git reset -q --hard HEAD~1"),
        (f"git switch -qc up && {BREAK} && git commit -qam Two && git switch -q main", "git pull -q . up"),
    ],
)
def test_so_does_git(live, before, command):
    assert "cart.py was changed by" in live.by_person(before).passes().run(command).stop()["reason"]


def test_a_stash_and_its_pop_change_nothing(live):
    assert live.write("cart.py", "x = 2\n").passes().run("git stash -q").run("git stash pop -q").stop() == {}


def test_a_formatter_counts_if_it_changed_more_than_layout(live):
    live.write("cart.py", "import os\nx=f(1,2)\n").passes()
    assert live.run("ruff format", "printf 'import os\\n\\nx = f(1, 2)\\n' > cart.py").stop() == {}
    assert "[STALE]" in live.run("ruff check --fix", "printf 'x = f(1, 2)\\n' > cart.py").stop()["reason"]


def test_a_file_that_was_left_out_of_a_commit_is_named(live):
    live.write("discount.py", "x = 1\n").write("cart.py", "import discount\n").run("git commit -qam Discount")
    assert "discount.py is not committed." in live.stop("Everything is committed.")["reason"]
    assert live.stop("Committed.") == {"systemMessage": "jev-hooks: discount.py is not committed."}
    assert live.run("git add . && git commit -qm More").stop("Everything is committed.") == {}


def test_no_program_of_the_repository_is_run(live, box):
    live.by_person("git config core.fsmonitor 'touch ran' && git config filter.x.clean 'touch ran; cat'")
    live.write(".gitattributes", "* filter=x\n").write("cart.py", CART.replace("+", "-"))
    assert "not committed" in live.stop("The working tree is clean.")["reason"]
    assert not (box.project / "ran").exists()


def test_a_past_turn_is_never_held_against_the_disk(live, box):
    path = live.passes().run("python gen.py", BREAK).chat.says(PASS).save(box.transcript)
    assert box.json("audit", str(path))["flagged"] == []
    assert box.cli("check", str(path)).returncode == 0
