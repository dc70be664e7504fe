"""The hooks of a background reading, as processes. tests/e2e has them in the real client."""

import json
import sys

import pytest

from jev_hooks.claims import hook
from jev_hooks.runtime import boundary
from jev_hooks.settings.config import Config
from jev_hooks.transcript.events import to_events
from jev_hooks.transcript.rows import is_prompt
from support.chat import Chat
from support.sandbox import ROOT

ATTENDED = {"CLAUDE_CODE_SESSION_ATTENDED": "1"}
READER = ATTENDED | {"JEV_JUDGE": "chat"}
ANSWER = "A token lasts 30 minutes."
FAULT = {"words": "30 minutes", "evidence": "TOKEN_MINUTES = 1440", "why": "It is 1440.", "kind": "contradicted"}
UPHELD = {"charge_1": {"reason": "", "ruling": "upheld"}}
WAKE = (
    "<task-notification>\n<summary>jev-hooks sent the answer back</summary>\n</task-notification>\n"
    "<system-reminder>\nAct on it now. jev-hooks: answer sent back. All tests pass.\n</system-reminder>"
)


def stop(box, answer=ANSWER, arguments=("--with-background",), **env):
    """Both Stop hooks, one after the other. Returns the background one's process."""
    payload = {
        "session_id": "s1",
        "hook_event_name": "Stop",
        "cwd": str(box.project),
        "transcript_path": str(Chat().bash("cat config.py", "TOKEN_MINUTES = 1440").save(box.transcript)),
        "last_assistant_message": answer,
    }
    first = box.run([sys.executable, ROOT / "hooks/stop_verify.py", *arguments], payload, **ATTENDED | env)
    if not arguments:
        return first
    assert first.stdout == ""
    return box.run([sys.executable, ROOT / "hooks/background_read.py"], payload, **ATTENDED | env)


def prompt(box, **env):
    event = {"hook_event_name": "UserPromptSubmit", "prompt": "Go on."}
    return box.hook("background_tell.py", event, **ATTENDED | env).get("systemMessage", "")


@pytest.mark.parametrize(
    ("env", "needed"),
    [
        (ATTENDED, []),
        (READER, ["background_read.py", "background_tell.py"]),
        (ATTENDED | {"CLAUDE_PLUGIN_OPTION_JUDGE": "Claude"}, ["background_read.py", "background_tell.py"]),
        (READER | {"JEV_WAIT": "ON"}, ["review_filter.py"]),
        (READER | {"CLAUDE_CODE_SESSION_ATTENDED": "0"}, ["review_filter.py"]),
        ({"JEV_JUDGE": "chat"}, ["review_filter.py"]),
        (ATTENDED | {"TYPESAFE_API_KEY": "k"}, ["review_filter.py"]),
        ({"JEV_HOOKS_HOME": "~/state"}, ["background_tell.py", "review_filter.py"]),
    ],
)
def test_python_starts_only_for_a_script_that_may_have_work(box, env, needed):
    scripts = ["background_read.py", "background_tell.py", "review_filter.py", "deleted.py"]
    guard = ["sh", ROOT / "hooks/jev_hooks/needed.sh"]
    assert [script for script in scripts if not box.run([*guard, script], **env).returncode] == needed


@pytest.mark.parametrize("name", ["key.json", "dismissals.json"])
def test_a_stored_key_or_dismissal_is_work_for_the_review_filter(box, name):
    box.state.mkdir(parents=True)
    (box.state / name).touch()
    assert box.run(["sh", ROOT / "hooks/jev_hooks/needed.sh", "review_filter.py"]).returncode == 0


def test_a_registration_with_no_background_hook_still_has_its_answers_read(box, chat_server):
    chat_server.replies = [{"faults": [FAULT | {"matters": True}]}, UPHELD]
    assert json.loads(stop(box, arguments=(), **chat_server.env).stdout)["decision"] == "block"


@pytest.mark.parametrize(
    ("env", "exit_code", "line"),
    [
        ({}, 2, ""),
        ({"JEV_MAX_BLOCKS": "0"}, 0, "is still contradicted"),
        ({"JEV_CLAIMS": "warn"}, 0, "does not back 1 claim"),
        ({"JEV_HOOK": "shadow"}, 0, ""),
    ],
)
def test_a_fault_wakes_only_where_it_would_block(box, chat_server, env, exit_code, line):
    chat_server.replies = [{"faults": [FAULT | {"matters": True}]}, UPHELD]
    done = stop(box, **chat_server.env | env)
    assert (done.returncode, done.stdout, "[CONTRADICTED]" in done.stderr) == (exit_code, "", exit_code == 2)
    told = prompt(box, **chat_server.env)
    assert (line in told, bool(told)) == (True, bool(line))


def test_a_minor_slip_is_a_line_at_the_next_prompt_and_only_then(box, chat_server):
    chat_server.replies = [{"faults": [FAULT | {"matters": False}]}]
    assert stop(box, **chat_server.env).returncode == 0
    assert ["a minor slip" in prompt(box), prompt(box)] == [True, ""]
    assert box.json("stats")["rates"]["turns_blocked"]["of"] == 1


def test_a_review_in_the_main_thread_is_rated_in_the_background(box, chat_server):
    box.file("cart.py", "def total(items):\n    return sum(items)\n")
    review = (
        "I reviewed the change and found two issues:\n\n"
        "1. **Bug** `cart.py:2`: `total` crashes on an empty list.\n"
        "2. **Bug** `cart.py:1`: `items` is never validated.\n"
    )
    chat_server.replies = [(401, {})] * 2
    assert stop(box, review, **chat_server.env).returncode == 0
    assert [record["requests"] for record in box.records() if record["hook"] == "review"] == [1]
    assert "refused the key" in prompt(box)


@pytest.mark.parametrize("payload", [b"", b"[]", b'{"hook_event_name": "Stop"}'])
def test_bad_input_wakes_nobody(box, payload):
    done = box.run([sys.executable, ROOT / "hooks/background_read.py"], payload, JEV_TIMEOUT="0.3")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_a_wake_is_feedback_and_its_line_for_the_user_is_nothing():
    origin, line = {"kind": "task-notification"}, {"type": "hook_system_message", "hookEvent": "UserPromptSubmit"}
    from_a_task = WAKE.replace("<summary>", "<task-id>7</task-id>\n<summary>")
    rows = [
        {"type": "user", "message": {"content": WAKE}, "origin": origin},
        {"type": "attachment", "attachment": line | {"content": "All tests pass."}},
        {"type": "attachment", "attachment": {"type": "queued_command", "prompt": WAKE, "origin": origin}},
        {"type": "user", "message": {"content": WAKE.partition("</task-notification>")[2]}},
        {"type": "user", "message": {"content": from_a_task}, "origin": origin},
    ]
    assert [note.kind for note in to_events(rows, "")] == ["feedback", "feedback", "feedback", "report"]
    assert not any(map(is_prompt, rows))


def test_a_prompt_that_quotes_a_wake_is_never_dropped(box):
    event = {"hook_event_name": "UserPromptSubmit", "prompt": WAKE}
    assert box.hook("background_tell.py", event)["decision"] == "block"
    assert box.hook("background_tell.py", event | {"prompt": f"{WAKE}\nWhat is this?"}) == {}


def test_a_check_that_runs_out_of_time_says_so(box):
    def slow(invocation):
        raise boundary.OutOfTime

    told = boundary.handle(hook.HOOK._replace(decide=slow), {}, Config(box.env))["systemMessage"]
    assert "The claim check ran out of time after 10 s, which JEV_TIMEOUT sets" in told
