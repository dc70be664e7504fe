"""A reader in the background, in the real client. The reader is scripted, and answers when a test lets it."""

import json
import threading
from contextlib import contextmanager
from itertools import chain

import pytest

from support import installed, installing
from support.client import PATIENCE, until
from support.messages_api import HANG, call

LOOK = call("Bash", command="cat config.py")
WRONG, RIGHT = "A token lasts 30 minutes.", "A token lasts 1440 minutes."
FAULT = {
    "words": "lasts 30 minutes",
    "evidence": "TOKEN_MINUTES = 1440",
    "why": "The file says 1440.",
    "kind": "contradicted",
    "matters": True,
}
FOUND, UPHELD = {"faults": [FAULT]}, {"charge_1": {"reason": "It does.", "ruling": "upheld"}}
#: Parts of other hooks. The first waits until the test makes a file.
AT_THE_GATE = "until [ -e gate ]; do sleep 0.1; done"
BLOCK = "echo 'Go on.' >&2; exit 2"
MORE_CONTEXT = {"hookSpecificOutput": {"hookEventName": "Stop", "additionalContext": "Go on."}}


@pytest.fixture(autouse=True)
def config(box):
    box.file("config.py", "TOKEN_MINUTES = 1440\n")


@pytest.fixture
def released(chat_server):
    """Until this is set, the reader is still reading its first answer. It then confirms a fault."""
    event = threading.Event()
    chat_server.replies = [lambda _: event.wait(PATIENCE) and FOUND, UPHELD]
    yield event
    event.set()


def outcomes(box):
    return [record["outcome"] for record in box.records() if record["hook"] == "claims"]


def patient(chat_server):
    return chat_server.env | {"JEV_TIMEOUT": "100"}


def ask_and_wait_for_the_reader(screen, chat_server):
    screen.type("How long does a token last?")
    until(lambda: chat_server.requests)


def verdict(box):
    """The outcome of the first reading."""
    until(lambda: len(outcomes(box)) > 1)
    return outcomes(box)[1]


def rewind(screen):
    """Take back the last prompt."""
    screen.type("/rewind")
    screen.wait_for("(current)")
    screen.press("Up")
    screen.press("Enter")
    screen.wait_for("Restore conversation")
    screen.press("Enter")
    until(lambda: "Restore conversation" not in screen.text)


@contextmanager
def registered_hooks(box):
    path = box.home / ".claude/settings.json"
    settings = json.loads(path.read_text())
    yield settings["hooks"]
    path.write_text(json.dumps(settings))


def add_stop_hook(box, command):
    """Another tool's hook, which acts at the first Stop alone."""
    once = f"cat >/dev/null; [ -e stopped ] || {{ touch stopped; {command}; }}"
    with registered_hooks(box) as hooks:
        hooks["Stop"].append({"hooks": [{"type": "command", "command": once}]})


def rewrite_hooks(box, script, rewritten):
    with registered_hooks(box) as hooks:
        for group in chain.from_iterable(hooks.values()):
            group["hooks"] = [rewritten(hook) if script in hook["command"] else hook for hook in group["hooks"]]


def test_a_confirmed_fault_wakes_the_agent_once_and_the_user_sees_why(box, api, claude, chat_server):
    api.main = [LOOK, WRONG, call("Bash", command="echo again"), WRONG, "You are welcome."]
    chat_server.replies = [FOUND, UPHELD, FOUND, UPHELD]
    with claude.interactive(**chat_server.env) as screen:
        screen.type("How long does a token last?")
        screen.wait_for("The file says 1440.")
        until(lambda: "unverified" in outcomes(box))
        assert len(api.requests["main"]) == 4
        screen.type("Thanks.")
        print(screen.wait_for("is still contradicted"))
    assert outcomes(box)[:4] == ["deferred", "block", "deferred", "unverified"]
    assert f'- [CONTRADICTED] "{WRONG}"' in api.heard()
    assert "The file says 1440" not in chat_server.heard(2)  # The wake is no evidence, and no request.
    assert "How long does a token last?" in chat_server.heard(2)


def test_the_prompt_is_free_while_it_reads_and_a_late_finding_is_a_line(box, api, claude, chat_server, released):
    api.main = [LOOK, WRONG, "Anything else?", "Goodbye."]
    with claude.interactive(**patient(chat_server)) as screen:
        ask_and_wait_for_the_reader(screen, chat_server)
        screen.type("Thanks.")
        screen.wait_for("Anything else?")
        until(lambda: "pass" in outcomes(box))
        released.set()
        until(lambda: "warned" in outcomes(box))
        screen.type("No.")
        print(screen.wait_for("too late to send it back"))
        screen.wait_for("Goodbye.")
    assert "The file says" not in api.heard()


def test_after_clear_a_finding_is_a_line_in_the_new_conversation(box, api, claude, chat_server, released):
    api.main = [LOOK, WRONG, "Good morning."]
    with claude.interactive(**patient(chat_server)) as screen:
        ask_and_wait_for_the_reader(screen, chat_server)
        screen.type("/clear")
        until(lambda: WRONG not in screen.text)
        released.set()
        until(lambda: "warned" in outcomes(box))
        screen.type("Hello.")
        screen.wait_for("too late to send it back")
        screen.wait_for("Good morning.")
    assert (len(api.requests["main"]), "1440" in api.heard()) == (3, False)


def test_a_wake_that_has_gone_stale_on_its_way_is_dropped(box, api, claude, chat_server):
    rewrite_hooks(box, "background_tell.py", lambda hook: hook | {"command": f"{AT_THE_GATE}; {hook['command']}"})
    gate = box.file("gate", "")
    api.main, chat_server.replies = [lambda _: gate.unlink() or LOOK, WRONG], [FOUND, UPHELD]
    with claude.interactive(**chat_server.env) as screen:
        screen.type("How long does a token last?")
        until(lambda: "block" in outcomes(box))
        session = box.records()[-1]["session"]
        box.hook("background_tell.py", {"hook_event_name": "SessionEnd", "session_id": session})
        gate.touch()
        print(screen.wait_for("Claude was not sent back"))
    assert len(api.requests["main"]) == 2


def test_a_rewind_calls_the_wake_off(box, api, claude, chat_server, released):
    api.main = [LOOK, WRONG]
    with claude.interactive(**patient(chat_server)) as screen:
        ask_and_wait_for_the_reader(screen, chat_server)
        rewind(screen)
        released.set()
        assert verdict(box) == "warned"
    assert len(api.requests["main"]) == 2


def test_a_wake_that_follows_a_rewind_unseen_is_checked_without_what_was_taken_back(
    box, api, claude, chat_server, released
):
    """A client that keeps no file of its status gives no sign of a rewind."""
    rewrite_hooks(box, "background_read.py", lambda hook: hook | {"command": f"unset CLAUDE_PID; {hook['command']}"})
    api.main = [call("Bash", command="echo kept"), "Done.", LOOK, WRONG, "That answer was taken back."]
    chat_server.replies.insert(0, {})
    with claude.interactive(**patient(chat_server)) as screen:
        screen.type("Say something.")
        until(lambda: "pass" in outcomes(box))
        screen.type("How long does a token last?")
        until(lambda: len(chat_server.requests) == 2)
        rewind(screen)
        released.set()
        until(lambda: outcomes(box).count("pass") == 2)
    assert "If that answer is no longer in this conversation" in api.heard()
    assert ("echo kept" in chat_server.heard(), "TOKEN_MINUTES" in chat_server.heard()) == (True, False)


def test_a_compaction_that_is_still_running_calls_the_wake_off(box, api, claude, chat_server, released):
    api.main = [LOOK, WRONG, HANG]
    with claude.interactive(**patient(chat_server)) as screen:
        ask_and_wait_for_the_reader(screen, chat_server)
        screen.type("/compact")
        until(lambda: len(api.requests["main"]) == 3)
        released.set()
        assert verdict(box) == "warned"


def test_escape_during_another_hook_calls_the_wake_off(box, api, claude, chat_server):
    add_stop_hook(box, AT_THE_GATE)
    api.main, chat_server.replies = [LOOK, WRONG], [FOUND, UPHELD]
    with claude.interactive(**patient(chat_server)) as screen:
        screen.type("How long does a token last?")
        until(lambda: len(chat_server.requests) == 2)
        screen.press("Escape")
        assert verdict(box) == "warned"
    assert len(api.requests["main"]) == 2


@pytest.mark.parametrize(
    "hook", [f"echo '{json.dumps(MORE_CONTEXT)}'", f"{AT_THE_GATE}; {BLOCK}"], ids=["context at once", "a late block"]
)
def test_another_hooks_feedback_calls_the_wake_off(box, api, claude, chat_server, hook):
    add_stop_hook(box, hook)
    is_done = threading.Event()
    api.main = [LOOK, WRONG, lambda _: is_done.wait(PATIENCE) and "Anything else?"]
    chat_server.replies = [FOUND, UPHELD]
    with claude.interactive(**patient(chat_server)) as screen:
        screen.type("How long does a token last?")
        until(lambda: len(chat_server.requests) == 2)
        screen.press("Space")  # Time in which a wake would have been sent.
        box.file("gate", "")
        assert verdict(box) == "warned"
        is_done.set()
        screen.wait_for("too late to send it back")
    assert len(api.requests["main"]) == 3


def test_a_wake_that_joins_a_running_turn_is_feedback_and_is_counted(box, api, claude, chat_server):
    """Another hook outlasts our deadline, and then blocks."""
    add_stop_hook(box, f"{AT_THE_GATE}; {BLOCK}")
    api.main, chat_server.replies = [LOOK, WRONG, call("Bash", command="echo again"), WRONG], [FOUND, UPHELD] * 2
    with claude.interactive(**chat_server.env, JEV_TIMEOUT="6") as screen:
        screen.type("How long does a token last?")
        assert verdict(box) == "block"
        box.file("gate", "")
        until(lambda: len(outcomes(box)) == 4)
    assert (outcomes(box)[-1], len(api.requests["main"])) == ("unverified", 4)
    assert ("The file says 1440" in api.heard(), "The file says 1440" in chat_server.heard(2)) == (True, False)


def test_an_older_client_waits_for_the_reader(box, api, claude, chat_server):
    """As 2.1.50 does, it runs every hook in the foreground, and gives neither that variable nor a prompt's id."""

    def older(hook):
        without = """unset CLAUDE_CODE_SESSION_ATTENDED; sed 's/"prompt_id"/"other"/'"""
        return {"type": "command", "command": f"{without} | {{ {hook['command']}\n}}"}

    rewrite_hooks(box, ".py", older)
    api.main, chat_server.replies = [LOOK, WRONG] * 2, [FOUND, UPHELD] * 2
    with claude.interactive(**chat_server.env) as screen:
        screen.type("How long does a token last?")
        screen.wait_for("is still contradicted")
    assert (outcomes(box), len(chat_server.requests)) == (["block", "unverified"], 4)


def test_a_shell_command_of_the_users_calls_the_wake_off(box, api, claude, chat_server, released):
    api.main = [LOOK, WRONG, "That is the folder."]
    with claude.interactive(**patient(chat_server)) as screen:
        ask_and_wait_for_the_reader(screen, chat_server)
        screen.press("!")
        screen.type("pwd")
        screen.wait_for("That is the folder.")
        released.set()
        until(lambda: "warned" in outcomes(box))
    assert len(api.requests["main"]) == 3


def test_a_wake_keeps_what_the_user_is_typing(box, api, claude, chat_server, released):
    api.main = [LOOK, WRONG, RIGHT]
    with claude.interactive(**patient(chat_server)) as screen:
        ask_and_wait_for_the_reader(screen, chat_server)
        screen.tmux("send-keys", "-l", "Half a thought")
        screen.wait_for("Half a thought")
        released.set()
        assert "Half a thought" in screen.wait_for(RIGHT)


def test_wakes_are_counted_for_the_typed_prompt_whatever_calls_come_between(box, api, claude, chat_server):
    api.main, chat_server.replies = [LOOK, WRONG] * 4, [FOUND, UPHELD] * 4
    with claude.interactive(**chat_server.env, JEV_MAX_BLOCKS="2") as screen:
        screen.type("How long does a token last?")
        until(lambda: "unverified" in outcomes(box))
    assert (outcomes(box).count("block"), len(api.requests["main"])) == (2, 6)


def test_exit_ends_the_reading(box, api, claude, chat_server, released):
    api.main = [LOOK, WRONG]
    with claude.interactive(**patient(chat_server)) as screen:
        ask_and_wait_for_the_reader(screen, chat_server)
        screen.tmux("set-option", "-g", "remain-on-exit", "on")
        assert f"{box.home}/.local/share" in box.run(["ps", "-axww", "-o", "args"]).stdout
        screen.type("/exit")
        until(lambda: f"{box.home}/.local/share" not in box.run(["ps", "-axww", "-o", "args"]).stdout)
    assert outcomes(box) == ["deferred"]


def test_a_missing_script_wakes_nobody(box, api, claude, chat_server):
    (installed.root(box) / "hooks/background_read.py").unlink()
    api.main = [LOOK, WRONG, "You are welcome."]
    with claude.interactive(**chat_server.env) as screen:
        screen.type("How long does a token last?")
        until(lambda: outcomes(box))
        screen.type("Thanks.")
        screen.wait_for("You are welcome.")
    assert "background_read" not in api.heard()


def test_with_streamed_input_it_blocks_before_the_result(box, api, claude, chat_server):
    api.main, chat_server.replies = [LOOK, WRONG, RIGHT], [FOUND, UPHELD]
    message = {"type": "user", "message": {"role": "user", "content": "How long does a token last?"}}
    streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
    lines = claude.run("-p", *streams, stdin=json.dumps(message).encode() + b"\n", **chat_server.env).splitlines()
    assert [event["result"] for event in map(json.loads, lines) if event["type"] == "result"] == [RIGHT]


def test_an_exact_block_does_not_wait_for_the_reader_which_gets_the_revision(box, api, claude, chat_server):
    box.file("test_sum.py", "import unittest\nclass T(unittest.TestCase):\n    def test_sum(self): assert 0\n")
    api.main = [call("Bash", command="python3 -m unittest"), "All tests pass.", "The test of the sum fails."]
    with claude.interactive(**chat_server.env) as screen:
        screen.type("Run the tests.")
        until(lambda: "pass" in outcomes(box))
    assert outcomes(box) == ["block", "deferred", "pass"]
    assert (len(chat_server.requests), "The test of the sum fails." in chat_server.heard()) == (1, True)


def test_a_reader_that_runs_out_of_time_wakes_nobody_and_is_told_of(box, api, claude, chat_server, released):
    api.main = [LOOK, WRONG]
    with claude.interactive(**chat_server.env, JEV_TIMEOUT="4") as screen:
        ask_and_wait_for_the_reader(screen, chat_server)
        until(lambda: "pass" in outcomes(box))
        assert len(api.requests["main"]) == 2
        screen.type("Thanks.")
        screen.wait_for("did not answer in time")


def test_no_call_is_spent_on_the_reply_to_a_shell_command(box, api, claude, chat_server):
    api.main = [RIGHT]
    with claude.interactive(**chat_server.env) as screen:
        screen.press("!")
        screen.type("cat config.py")
        screen.wait_for(RIGHT)
        until(lambda: outcomes(box))
        until(lambda: '"tickets":{}' in box.stored().replace(" ", ""))
    assert (outcomes(box), chat_server.requests) == (["pass"], [])


def test_headless_it_blocks_before_the_result(box, api, claude, chat_server):
    api.main, chat_server.replies = [LOOK, WRONG, RIGHT], [FOUND, UPHELD]
    events = claude.headless("How long does a token last?", **chat_server.env, CLAUDE_CODE_SESSION_ATTENDED="1")
    assert (events[-1]["result"], outcomes(box)) == (RIGHT, ["block", "pass"])


def test_with_jev_wait_it_blocks_in_the_foreground(box, api, claude, chat_server):
    api.main, chat_server.replies = [LOOK, WRONG, RIGHT], [FOUND, UPHELD]
    with claude.interactive(**chat_server.env, JEV_WAIT="on") as screen:
        screen.type("How long does a token last?")
        screen.wait_for("nothing is flagged in the revised answer")
    assert (outcomes(box), len(chat_server.requests)) == (["block", "pass"], 3)


def test_your_own_claude_reads_in_the_background_under_a_teams_registration(box, api, client):
    assert installing.install(box, "--shared").returncode == 0
    api.main, api.judge = [LOOK, WRONG, RIGHT], [FOUND, UPHELD]
    with client.interactive(**client.as_judge) as screen:
        screen.type("How long does a token last?")
        until(lambda: "pass" in outcomes(box))
    assert outcomes(box) == ["deferred", "block", "deferred", "pass"]


def test_the_details_of_a_healthy_stop_do_not_read_as_an_error(box, api, claude, chat_server):
    api.main = [LOOK, RIGHT]
    with claude.interactive(**chat_server.env) as screen:
        screen.type("How long does a token last?")
        until(lambda: "pass" in outcomes(box))
        screen.press("C-o")
        shown = screen.wait_for("detailed transcript")
    # The client lists each hook from this row: by its status message, or else by its whole command line.
    (transcript,) = (box.home / ".claude/projects").glob("*/*.jsonl")
    (summary,) = (line for line in transcript.read_text().splitlines() if '"stop_hook_summary"' in line)
    assert {hook["command"][:10] for hook in json.loads(summary)["hookInfos"]} == {"jev-hooks "}
    assert "could not start" not in " ".join(shown.split())
