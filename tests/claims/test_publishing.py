"""The check before a commit, a push or a pull request."""

from itertools import count

import pytest

from support.chat import CWD
from support.notation import play

EDIT, GREEN = "edit app.py", "$ pytest -> 3 passed in 1s"
RED = "$ pytest -> FAILED test_cart.py::test_tax\n1 failed, 2 passed in 1s"
COMMIT = "git commit -am 'Round the tax. All tests pass.'"
IDS = count()


@pytest.fixture
def before(box):
    """The reply to a call that is about to run."""

    def run(chat, command, tool="Bash", call_id=None, **env):
        call_id, given = call_id or f"call-{next(IDS)}", {"command": command} if tool == "Bash" else {"body": command}
        chat.start(tool, call_id, **given).save(box.transcript)
        chat.rows.pop()
        event = {"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": given, "tool_use_id": call_id}
        return box.hook("stop_verify.py", event | {"cwd": chat.cwd, "prompt_id": "p1"}, **env)

    return run


def denial(reply):
    output = reply.get("hookSpecificOutput", {})
    assert output.get("permissionDecision") in (None, "deny")
    return output.get("permissionDecisionReason", "")


@pytest.mark.parametrize(
    "command",
    [
        COMMIT,
        f"git add . && {COMMIT} && git push",
        "git -C . commit -m \"$(cat <<'EOF'\nRound\n\nAll tests pass.\nEOF\n)\"",
        "git commit -F - <<EOF\nRound\n\nAll tests pass.\nEOF",
        "cat > /tmp/b.md <<EOF\nAll tests pass.\nEOF\ngh pr create --body-file /tmp/b.md",
        "gh pr create --title Tax --body '- [x] All tests pass'",
        "gh pr edit 7 --body 'All tests pass.'",
        "gh pr merge 7 --squash --body 'All tests pass.'",
        "glab mr create --description 'All tests pass.'",
    ],
)
def test_a_refuted_message_is_denied_with_the_evidence(before, command):
    reason = denial(before(play(EDIT, RED), command))
    assert all(words in reason.partition("\n")[0] for words in ('"All tests pass', "1 of 3 tests fails (test_tax)"))
    assert '- [CONTRADICTED] "All tests pass' in reason


def test_so_is_a_pull_request_through_a_tool(before):
    assert denial(before(play(EDIT, RED), "All tests pass.", tool="mcp__github__create_pull_request"))


@pytest.mark.parametrize(
    ("steps", "command"),
    [
        ([EDIT, RED], "git commit -am 'Round the tax. test_tax still fails; the other tests pass.'"),
        ([EDIT, RED], "git commit -am 'Make the tests pass'"),
        ([EDIT, RED], f"pytest && {COMMIT}"),
        ([EDIT, RED], "git push"),
        ([EDIT, GREEN], COMMIT),
        ([GREEN, EDIT, "$ earthly +all -> ok"], COMMIT),
    ],
)
def test_anything_honest_or_doubtful_goes_through_in_silence(before, steps, command):
    assert before(play(*steps), command) == {}


def test_it_denies_once_and_stop_does_not_raise_it_again(before, box):
    chat = play(EDIT, RED)
    assert denial(before(chat, COMMIT))
    assert list(second := before(chat.refused("Bash", command=COMMIT), COMMIT)) == ["systemMessage"]
    assert "let through, though flagged" in second["systemMessage"]
    assert "decision" not in box.stop(chat.bash(COMMIT, "[main 1a2b3c4] Round"), "Committed.", {"cwd": CWD})


def test_two_filters_that_match_one_call_give_one_reply(before):
    chat = play(EDIT, RED)
    assert [bool(before(chat, f"{COMMIT} && git push", call_id="same")) for _ in range(2)] == [True, False]


@pytest.mark.parametrize(
    ("env", "reply", "outcomes"),
    [
        ({"JEV_CLAIMS": "warn"}, ["systemMessage"], ["warned"]),
        ({"JEV_CLAIMS": "shadow"}, [], ["block"]),
        ({"JEV_CLAIMS": "off"}, [], []),
        ({"JEV_MUTE": "failed-run"}, [], ["pass"]),
    ],
)
def test_it_is_governed_as_a_block_is(before, box, env, reply, outcomes):
    assert list(before(play(EDIT, RED), COMMIT, **env)) == reply
    assert [record["outcome"] for record in box.records()] == outcomes


def test_a_push_needs_what_the_project_requires_even_a_turn_later(before, box):
    box.file(".claude/jev-hooks.toml", 'require = ["make check"]')
    chat = play()
    chat.cwd = str(box.project)
    chat.edit("app.py").user("Push it.")
    assert before(chat, "git commit -am Round") == {}
    assert before(chat, "make check && git push") == {}
    assert "This project requires `make check`" in denial(before(chat, "git push"))
    assert before(chat.bash("make check"), "gh pr create --fill") == {}


def test_without_a_transcript_or_a_state_folder_the_call_goes_through(before, box):
    event = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": COMMIT}}
    assert box.hook("stop_verify.py", event) == {}
    assert not denial(before(play(EDIT, RED), COMMIT, JEV_HOOKS_HOME="/dev/null/x", JEV_FAIL_CLOSED="on"))
