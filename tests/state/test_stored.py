"""The JSON state files: replaced whole, and set aside when damaged."""

import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from jev_hooks.settings.config import Config
from jev_hooks.state import stored
from support.chat import Chat
from support.sandbox import ROOT

FAILED = Chat().bash("pytest", "2 failed, 5 passed in 0.1s", code=1)
SINGLE_JSON_FILES = [file for file in stored.TABLE if file.name.endswith(".json") and "*" not in file.name]
DAMAGE = [b'{"v": 1, "mutes": [{"kind": "ru', b"[]", b"\0\0\0\0", b"\xff\xfe{", b"[" * 100_000]


def on_a_full_disk(box, *arguments):
    """A file size limit of zero fails every write, as a full disk does."""
    command = ["sh", "-c", 'ulimit -f 0; exec "$@"', "sh", sys.executable, "-B", "-m", "jev_hooks", *arguments]
    return box.run(command, PYTHONPATH=str(ROOT / "hooks"))


def test_a_mute_on_a_full_disk_keeps_the_others_and_names_the_file(box):
    box.cli("mute", "stale-run")
    done = on_a_full_disk(box, "mute", "no-run")
    assert (done.returncode, f"{box.state / 'mutes.json'}: " in done.stderr) == (1, True)
    assert [mute["what"] for mute in box.json("mute")] == ["stale-run"]
    assert [path.name for path in box.state.iterdir()] == ["mutes.json"]


@pytest.mark.parametrize(("command", "name"), [("report", "jev-report.html"), ("judge off", "settings.json")])
def test_a_full_disk_is_reported_with_the_files_name(box, command, name):
    done = on_a_full_disk(box, *command.split())
    assert (done.returncode, f"{name}: " in done.stderr) == (1, True)


def test_damaged_mutes_are_named_and_kept(box):
    box.cli("mute", "stale-run")
    damaged = (box.state / "mutes.json").read_bytes()[:-5]
    (box.state / "mutes.json").write_bytes(damaged)
    assert box.cli("mute", "wrong-count").returncode == 0
    (aside,) = box.state.glob("mutes.json.damaged-*")
    assert aside.read_bytes() == damaged
    (check,) = [check for check in box.json("doctor")["checks"] if check["topic"] == "state file"]
    assert (check["status"], str(aside) in check["detail"]) == ("problem", True)
    assert [mute["what"] for mute in box.json("mute")] == ["wrong-count"]


@pytest.mark.parametrize("damage", DAMAGE, ids=range(len(DAMAGE)))
def test_with_every_file_damaged_the_block_is_delivered_and_the_damage_told_once(box, damage):
    box.stop(FAILED, "Two tests fail.")
    for path in [*box.state.glob("sessions/*"), *(box.state / file.name for file in SINGLE_JSON_FILES)]:
        path.write_bytes(damage)
    reply = box.stop(FAILED, "All tests pass.")
    assert (reply["decision"], "mutes.json was damaged" in reply["systemMessage"]) == ("block", True)
    assert "mutes.json" not in box.stop(FAILED, "Two tests fail.").get("systemMessage", "")
    box.cli("doctor")
    box.cli("on")
    assert [path.read_bytes() for path in box.state.glob("*.damaged-*")] == [damage] * (len(SINGLE_JSON_FILES) + 1)
    box.cli("uninstall", "--purge")
    assert not box.state.exists()


@pytest.mark.parametrize(
    "damage", ['{"positions": {', "[]", '{"positions": []}', '{"positions": {"": "Off"}}', '{"v": 2}']
)
def test_nothing_is_sent_while_the_switch_is_damaged_until_the_user_sets_it_again(box, judge, damage):
    def is_sent():
        box.stop(Chat().read("auth.py", "LIFETIME = 1440"), "A token's lifetime is 1440 minutes.", **judge.env)
        return bool(judge.requests)

    box.cli("off")
    (box.state / "switch.json").write_text(damage)
    assert ("switch.json cannot be read" in box.cli("doctor").stdout, is_sent()) == (True, False)
    assert (box.cli("on").returncode, is_sent()) == (0, True)


@pytest.mark.parametrize("value", [[{}], {"a": []}, "text", 7, None])
def test_a_session_file_with_values_of_another_type_costs_no_block(box, value):
    box.stop(FAILED, "All tests pass.", {"prompt_id": "p0"})
    (path,) = box.state.glob("sessions/*")
    path.write_text(json.dumps(dict.fromkeys([*json.loads(path.read_text()), "held"], value)))
    assert box.stop(FAILED, "All tests pass.")["decision"] == "block"


def test_a_file_saved_with_a_byte_order_mark_is_sound(box):
    box.cli("mute", "stale-run")
    (box.state / "mutes.json").write_text((box.state / "mutes.json").read_text(), "utf-8-sig")
    assert [mute["what"] for mute in box.json("mute")] == ["stale-run"]


def test_a_strangers_key_file_is_not_set_aside(box):
    theirs = box.file("key.json", "-----BEGIN")
    box.stop(FAILED, "All tests pass.", JEV_HOOKS_HOME=str(box.project))
    box.cli("uninstall", "--purge", JEV_HOOKS_HOME=str(box.project))
    assert sorted(os.listdir(box.project)) == [".git", theirs.name]


def test_a_link_into_a_dotfiles_repository_stays_a_link(box):
    box.state.mkdir(parents=True)
    (box.state / "mutes.json").symlink_to(target := box.home / "mutes.json")
    box.cli("mute", "stale-run")
    assert ((box.state / "mutes.json").is_symlink(), "stale-run" in target.read_text()) == (True, True)


def test_no_change_is_lost_among_many_writers(tmp_path):
    config = Config({"HOME": str(tmp_path)})

    def add(number):
        with stored.edited(config, stored.PACING) as state:
            state["calls"] = [*state.get("calls", []), number]

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add, range(80)))
    assert sorted(stored.read(config, stored.PACING)["calls"]) == list(range(80))
