"""The installer's `--judge NAME`, and its offer in a terminal."""

import json
import os
import pty
import select
import subprocess

import pytest

from support import installing
from support.installed import files

PATIENCE = 120
OFFER = "Use your own Claude as the judge?"


@pytest.fixture(autouse=True)
def prepared(box):
    installing.prepare(box)


def env_block(path):
    return json.loads(path.read_text()).get("env")


def in_terminal(box, *flags, replies=()):
    """What the installer shows. Each reply is typed when its cue has appeared."""
    ours, theirs = pty.openpty()
    command = [installing.checkout(box) / "install.sh", "--hooks-only", *flags]
    terminal = {"stdin": theirs, "stdout": theirs, "stderr": theirs, "start_new_session": True}
    installer, shown = subprocess.Popen(command, env=box.env, cwd=box.project, **terminal), b""
    try:
        for cue, reply in (*replies, ("past ones.", "")):
            while cue.encode() not in b" ".join(shown.split()):
                assert select.select([ours], [], [], PATIENCE)[0], shown
                shown += os.read(ours, 4096)
            os.write(ours, f"{reply}\n".encode())
        assert installer.wait(PATIENCE) == 0
    finally:
        installer.kill()
        os.close(ours)
        os.close(theirs)
    return " ".join(shown.decode().split())


@pytest.mark.parametrize(("reply", "expected"), [("y", {"JEV_JUDGE": "claude"}), ("", None)])
def test_with_no_key_it_offers_claude_after_saying_what_that_costs_and_sends(box, reply, expected):
    shown = in_terminal(box, replies=[("hidden", ""), (OFFER, reply)])
    assert all(words in shown.partition(OFFER)[0] for words in ("spends your plan", "is sent to Anthropic"))
    assert env_block(box.home / ".claude/settings.json") == expected


@pytest.mark.parametrize("name", ["claude", "off"])
def test_a_choice_is_not_asked_about_then_or_at_an_upgrade(box, name):
    shown = in_terminal(box, "--judge", name) + in_terminal(box)
    assert (OFFER in shown, "hidden" in shown) == (False, False)
    assert env_block(box.home / ".claude/settings.json") == {"JEV_JUDGE": name}


def test_without_a_terminal_nothing_is_offered_or_chosen(box):
    done = installing.install(box, "--hooks-only")
    assert (OFFER in done.stderr, env_block(box.home / ".claude/settings.json")) == (False, None)


def test_a_chat_server_is_chosen_for_one_project(box, chat_server):
    url = f"{chat_server.url}/v1"
    done = installing.install(box, "--hooks-only", "--project", "--judge", "chat", "--url", url, "--model", "small")
    assert (done.returncode, done.stderr) == (0, "")
    expected = {"JEV_JUDGE": "chat", "JEV_CHAT_URL": url, "JEV_CHAT_MODEL": "small"}
    assert env_block(box.project / ".claude/settings.local.json") == expected
    assert installing.command(box, "judge").stdout.startswith("chat: ")


def test_off_sends_nothing_even_with_a_key_at_hand(box, judge):
    assert installing.install(box, "--hooks-only", "--judge", "off", **judge.env).returncode == 0
    assert (judge.requests, (box.state / "key.json").exists()) == ([], False)


def test_jev_after_off_stores_the_key(box, judge):
    installing.install(box, "--hooks-only", "--judge", "off")
    done = installing.install(box, "--hooks-only", "--judge", "jev", **judge.env)
    assert (done.returncode, done.stderr, (box.state / "key.json").exists()) == (0, "", True)


def test_claude_is_chosen_even_if_the_dependencies_fail(box):
    offline = {"UV_FIND_LINKS": str(box.project), "UV_CACHE_DIR": str(box.home / "cache")}
    assert installing.install(box, "--judge", "claude", **offline).returncode == 1
    assert env_block(box.home / ".claude/settings.json") == {"JEV_JUDGE": "claude"}


@pytest.mark.parametrize(
    "flags", ["--judge gpt", "--judge chat", "--judge claude --model x", "--judge off --repair", "--url http://x/v1"]
)
def test_flags_that_make_no_judge_install_nothing(box, flags):
    assert (box.cli("install", *flags.split()).returncode, files(box.home)) == (2, [])
