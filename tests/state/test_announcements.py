"""Nothing is silenced from inside a conversation without a line for the user."""

import json

import pytest

from support.chat import Chat

INSIDE = {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": "s1"}
CHAT = Chat().bash("ls", "cart.py")


def shown(box, session="s1", **env):
    return box.stop(CHAT, "There is one file.", {"session_id": session}, **env).get("systemMessage", "")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("off", "switched the hooks off in {}. `jev-hooks on` takes it back."),
        ("off --user", "switched the hooks off in all of your projects. `jev-hooks on --user` takes it back."),
        ("warn", "switched the claim check to warnings in {}. `jev-hooks on` takes it back."),
        ("mute no-run --json", "muted `no-run` in {}. `jev-hooks mute --undo no-run` takes the mute back."),
        ("judge off --project", "set JEV_JUDGE=off in {}/.claude/settings.local.json."),
    ],
)
def test_the_turn_ends_with_one_line_once(box, command, words):
    assert box.cli(*command.split(), **INSIDE).returncode == 0
    assert shown(box, "another") == ""
    assert shown(box, JEV_RECEIPT="off") == f"jev-hooks: a command in this conversation {words.format(box.project)}"
    assert shown(box) == ""


def test_a_silence_that_is_taken_back_within_the_turn_is_still_told(box):
    for command in ("off", "on"):
        box.cli(command, **INSIDE)
    assert "switched the hooks off" in shown(box)


def test_a_command_in_a_terminal_and_one_that_silences_nothing_leave_no_line(box):
    box.cli("mute", "no-run")
    for command in ("mute", "mute --undo no-run", "on", "judge", "key --remove"):
        box.cli(*command.split(), **INSIDE)
    box.cli("off")
    assert shown(box) == ""


def test_another_state_folder_does_not_hide_the_line(box):
    box.cli("off", JEV_HOOKS_HOME=str(box.home / "elsewhere"), **INSIDE)
    assert "switched the hooks off" in shown(box)


def test_a_client_that_names_no_conversation_gets_the_line_too(box):
    box.cli("warn", CLAUDECODE="1")
    assert "a command in a conversation switched" in shown(box)


def test_the_line_of_a_closed_conversation_goes_to_a_later_one(box):
    box.cli("off", **INSIDE)
    state = json.loads((path := box.state / "announcements.json").read_text())
    state["waiting"][0]["at"] -= 3601
    path.write_text(json.dumps(state))
    assert "a command in a conversation switched" in shown(box, "later")
