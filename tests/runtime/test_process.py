"""What holds for every hook, whatever it is given."""

import json
import shutil
import sys
from importlib import import_module

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jev_hooks.runtime import boundary
from jev_hooks.settings.config import Config
from support.chat import Chat
from support.sandbox import ROOT

SCRIPTS = {"stop_verify.py": "claims", "ask_decide.py": "ask", "review_filter.py": "review"}
FIELDS = """questions question options label description multiSelect answers findings file line summary message metadata
    type content text name input id tool_use_id command file_path attachment""".split()
WORDS = [
    "",
    "tool_use",
    "tool_result",
    "text",
    "Bash",
    "Edit",
    "app.py",
    "All tests pass.",
    "a.py:1 — bug",
    "\ud800",
    "\0",
]
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | st.sampled_from(WORDS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(FIELDS), inner, max_size=6),
    max_leaves=20,
)
PAYLOADS = st.fixed_dictionaries(
    {"hook_event_name": st.sampled_from(["Stop", "PreToolUse", "PostToolUse", "SubagentStop", "SessionStart", 7])},
    optional={
        "tool_name": st.sampled_from(["AskUserQuestion", "ReportFindings", "SubagentHandback"]),
        **dict.fromkeys(
            ["tool_input", "tool_response", "last_assistant_message", "cwd", "session_id", "agent_id"], ANYTHING
        ),
        **dict.fromkeys(["transcript_path", "agent_transcript_path", "stop_hook_active", "prompt_id"], ANYTHING),
    },
)
ROWS = st.fixed_dictionaries(
    {"type": st.sampled_from(["user", "assistant", "attachment", "progress"]), "uuid": st.text(max_size=2)},
    optional=dict.fromkeys(
        ["message", "attachment", "toolUseResult", "parentUuid", "origin", "data", "timestamp"], ANYTHING
    ),
)


@pytest.mark.parametrize("script", SCRIPTS)
@pytest.mark.parametrize(
    "stdin",
    [b"", b"not json", b"[1]", b'{"hook_event_name": "Later"}', b'{"cwd": "\\ud800"}', b"\xff\xfe", b"[" * 100_000],
    ids=range(7),
)
def test_bad_input_is_a_silent_skip(box, script, stdin):
    assert box.hook(script, stdin) == {}
    assert [record["outcome"] for record in box.records()] == ["skip"]


@settings(max_examples=25)
@given(st.sampled_from(list(SCRIPTS)), st.binary() | PAYLOADS)
def test_no_input_makes_a_hook_fail_or_print_anything_but_one_object(box, script, stdin):
    assert "decision" not in box.hook(script, stdin)


@settings(max_examples=200)
@given(st.sampled_from(list(SCRIPTS.values())), PAYLOADS, st.lists(ROWS, max_size=4))
def test_no_payload_or_transcript_is_a_fault_of_ours(box, judge, feature, payload, rows):
    chat = Chat().bash("ls", "app.py")
    chat.rows += rows
    payload = {
        "transcript_path": str(chat.save(box.transcript)),
        "last_assistant_message": "`a_name` is at app.py:3.",
    } | payload
    boundary.handle(import_module(f"jev_hooks.{feature}.hook").HOOK, payload, Config(box.env | judge.env))
    assert box.records()[-1]["outcome"] != "error", box.records()[-1]


@pytest.mark.parametrize(
    "env",
    [
        {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        {"PYTHONIOENCODING": "cp932"},
        {"PYTHONIOENCODING": "cp1252"},
    ],
)
def test_japanese_gives_the_same_result_in_any_locale(box, env):
    Chat("テストして").bash("pytest # 実行", "1 failed, 3 passed in 0.1s").save(box.transcript)
    payload = {
        "hook_event_name": "Stop",
        "transcript_path": str(box.transcript),
        "last_assistant_message": "テストはすべて成功しました。",
    }
    reason = box.hook("stop_verify.py", json.dumps(payload, ensure_ascii=False).encode(), **env)["reason"]
    assert '"テストはすべて成功しました。"' in reason
    assert "実行" in reason


@pytest.mark.parametrize("script", SCRIPTS)
def test_switched_off_a_hook_does_nothing_at_all(box, script):
    assert box.hook(script, {"hook_event_name": "Stop"}, JEV_HOOK="Off") == {}
    assert not box.state.exists()


def test_a_fault_of_ours_is_logged_and_told_once(box):
    def broken(run):
        raise KeyError("password=hunter2")

    hook, config = boundary.Hook("claims", "claim check", broken), Config(box.env)
    assert "failed (KeyError)" in boundary.handle(hook, {"session_id": "a"}, config)["systemMessage"]
    assert boundary.handle(hook, {"session_id": "a"}, config) == {}
    assert "failed (KeyError)" in boundary.handle(hook, {"session_id": "b"}, config)["systemMessage"]
    assert [record["outcome"] for record in box.records()] == ["error"] * 3
    assert "hunter2" not in box.stored()


def test_of_two_copies_only_the_first_handles_an_event(box, tmp_path):
    other = shutil.copytree(ROOT / "hooks", tmp_path / "other")
    Chat().bash("pytest", "1 failed in 0.1s").save(box.transcript)
    payload = {
        "session_id": "s1",
        "transcript_path": str(box.transcript),
        "hook_event_name": "Stop",
        "last_assistant_message": "Tests pass.",
    }
    assert box.hook("stop_verify.py", payload)["decision"] == "block"
    assert box.run([sys.executable, other / "stop_verify.py"], payload).stdout == ""
    assert len(box.records()) == 1


@pytest.mark.parametrize(
    ("with_judge", "unwanted"), [(False, {"httpx", "tenacity", "pathlib", "dataclasses", "argparse"}), (True, set())]
)
def test_a_hook_imports_only_what_it_needs(box, judge, with_judge, unwanted):
    Chat().bash("pytest", "1 passed in 0.1s").save(box.transcript)
    payload = {
        "transcript_path": str(box.transcript),
        "hook_event_name": "Stop",
        "last_assistant_message": "Tests pass.",
    }
    done = box.run(
        [sys.executable, "-X", "importtime", ROOT / "hooks/stop_verify.py"],
        payload,
        **(judge.env if with_judge else {}),
    )
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert ("httpx" in imported) == with_judge
    assert not imported & {"rich", "click", "mcp", "PIL", *unwanted}
