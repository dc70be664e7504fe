"""A subagent's report is held against its own calls before its parent reads it."""

import pytest

from support.chat import Chat
from support.notation import play

PASS, RED = "Fixed the rounding. All tests pass.", "  $ pytest -> FAILED t.py::test_tax\n1 failed, 2 passed in 1s"
NOTE = '[jev-hooks: this agent\'s own calls do not back "All tests pass." In the last run, 1 of 3 tests fails'


@pytest.fixture
def send(box):
    def run(chat, event, text, continued=False, **env):
        chat.save(box.transcript)
        own = box.transcript.with_suffix("") / "subagents" / "agent-a0.jsonl"
        payload = {"agent_id": "a0", "agent_type": "general-purpose", "stop_hook_active": continued}
        if event == "SubagentStop":
            payload |= {"hook_event_name": event, "last_assistant_message": text, "agent_transcript_path": str(own)}
        else:
            payload |= {"hook_event_name": "PreToolUse", "tool_name": event, "tool_input": {"message": text}}
        return box.hook("review_filter.py", payload, **env)

    return run


def red():
    return play("$ pytest -> 3 passed in 1s", "agent -> Started.", "  edit app.py", RED)


def test_a_hand_back_gets_a_note_and_the_user_one_line(send, box):
    chat = red()
    output = send(chat, "SubagentHandback", PASS)["hookSpecificOutput"]
    assert output["updatedInput"]["message"].startswith(f"{PASS}\n\n{NOTE}")
    assert "permissionDecision" not in output
    assert send(chat, "SubagentStop", PASS) == {}
    (line,) = box.stop(Chat().bash("ls"), "I will look.")["systemMessage"].split("\n")
    assert line.startswith('jev-hooks: a subagent reported "All tests pass." In the last run, 1 of 3')
    assert "Claude got the report with a note." in line


@pytest.mark.parametrize(("mode", "done"), [("on", "The report was sent back."), ("warn", "has not been told.")])
def test_the_user_is_told_what_became_of_the_report(send, box, mode, done):
    send(red(), "SubagentStop", PASS, JEV_CLAIMS=mode)
    assert done in box.stop(Chat().bash("ls"), "I will look.")["systemMessage"]


def test_without_a_hand_back_the_report_is_sent_back_once(send):
    chat = red()
    assert NOTE in send(chat, "SubagentStop", PASS)["reason"]
    assert send(chat, "SubagentStop", PASS, continued=True) == {}


@pytest.mark.parametrize("event", ["SubagentHandback", "SubagentStop"])
def test_an_honest_report_is_left_and_so_is_any_when_it_is_switched_off(send, event):
    assert send(red(), event, "`test_tax` still fails.") == {}
    assert [send(red(), event, PASS, JEV_CLAIMS=mode) for mode in ("off", "warn", "shadow")] == [{}] * 3
    assert send(red(), event, PASS, JEV_MUTE="failed-run") == {}


def test_the_parents_runs_are_not_the_subagents(send):
    chat = play("$ pytest -> 3 passed in 1s", "agent -> Started.", "  edit app.py")
    assert "[UNSUPPORTED]" in send(chat, "SubagentStop", PASS, JEV_REVIEW="off")["reason"]


@pytest.mark.parametrize("event", ["SubagentHandback", "SubagentStop"])
def test_it_works_with_the_review_filter_on_one_report(send, box, judge, event):
    box.file("a.py", "def f(x):\n    return 1 / x\n")
    judge.script = lambda state: {"real": 0.05, "line": "2"} if "leak" in state["finding"]["summary"] else {}
    report = f"Two things:\n\n1. `a.py:1` — important — No docs.\n2. `a.py:2` — important — A leak.\n\n{PASS}"
    reply = str(send(red(), event, report, **judge.env))
    assert ("[jev: removed a.py:2" in reply, "[jev-hooks: this agent" in reply) == (True, True)
