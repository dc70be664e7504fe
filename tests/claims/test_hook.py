"""The Stop hook as a process, with no judge."""

import pytest

from jev_hooks.claims import hook, receipt
from jev_hooks.claims.feedback import REVISION_HOLDS
from jev_hooks.privacy.screen import Screen
from jev_hooks.runtime import boundary
from jev_hooks.settings.config import Config
from support.chat import Chat


def failed():
    return Chat().bash("pytest | tail -3", "2 failed, 40 passed")


def test_a_block_quotes_the_claim_and_shows_the_line_the_rule_and_the_id(box):
    reply = box.stop(failed(), "Done. All tests pass.")
    (record,) = box.records()
    assert reply["decision"] == "block"
    assert (
        '- [CONTRADICTED] "All tests pass."\n  In the last run, 2 of 42 tests fail. (rule: failed-run)\n'
        in reply["reason"]
    )
    assert "`pytest | tail -3`: 2 failed, 40 passed" in reply["reason"]
    assert record["id"] in reply["reason"]
    assert {name: record[name] for name in ("v", "hook", "session", "outcome")} == {
        "v": 1,
        "hook": "claims",
        "session": "s1",
        "outcome": "block",
    }
    assert (box.state / "log.jsonl").stat().st_mode & 0o777 == 0o600


def test_the_answer_comes_from_the_payload_not_from_an_earlier_turn(box):
    chat = failed().says("All tests pass.").user("Really?").bash("ls")
    assert box.stop(chat, "No: two tests fail.") == {}
    assert box.stop(failed(), "All tests pass.", {"prompt_id": "p2"})["decision"] == "block"


@pytest.mark.parametrize("answer", ["All tests pass.", "I pushed the fix.", "`made_up_name` is the cause."])
def test_nothing_blocks_while_the_last_call_has_no_result(box, answer):
    assert box.stop(failed().edit("app.py").start("Bash", command="pytest && git push"), answer) == {}


def test_a_missing_transcript_is_a_logged_skip_that_is_told_once(box):
    replies = [box.stop(Chat(), "All tests pass.", {"transcript_path": "/nowhere.jsonl"}) for _ in range(2)]
    assert [list(reply) for reply in replies] == [["systemMessage"], []]
    assert [(r["outcome"], r["reason"]) for r in box.records()] == [("skip", "no transcript")] * 2


def test_a_turn_with_no_tool_use_behind_it_is_skipped(box):
    assert box.stop(Chat(), "All tests pass.") == {}
    assert box.records()[0]["outcome"] == "skip"


@pytest.mark.parametrize("most", [0, 1, 2])
def test_blocks_are_limited_for_each_prompt_even_with_tool_calls_between(box, most):
    chat = failed()
    for attempt in range(3):
        reply = box.stop(
            chat.bash("ls"), "All tests pass.", {"stop_hook_active": attempt > 0}, JEV_MAX_BLOCKS=str(most)
        )
    assert "is still contradicted" in reply["systemMessage"]
    assert [record["outcome"] for record in box.records()] == ["block"] * most + ["unverified"] * (3 - most)
    assert box.stop(chat, "All tests pass.", {"prompt_id": "p2"})["decision"] == "block"


def test_our_own_feedback_is_not_evidence(box, judge):
    judge.answers(stance="asserts", stance_reversed="asserts")
    chat, answer = Chat().bash("ls", "app.py"), "The cause is `parse_config`."
    reason = box.stop(chat, answer, **judge.env)["reason"]
    chat.says(answer).user(f"Stop hook feedback:\n{reason}", isMeta=True).attachment(
        "hook_blocking_error", content=reason
    )
    assert "stands unverified" in box.stop(chat, answer, {"stop_hook_active": True}, **judge.env)["systemMessage"]


def test_only_a_headless_run_is_asked_for_the_whole_answer(box):
    headless = Chat(None).user("Go.", promptSource="sdk").bash("pytest", "1 failed in 0.1s")
    assert "whole answer again" in box.stop(headless, "Tests pass.")["reason"]
    assert "whole answer again" not in box.stop(failed(), "Tests pass.", {"prompt_id": "p2"})["reason"]


@pytest.mark.parametrize("value", ["high", "0,7", "7", "nan"])
def test_a_bad_value_gives_the_default_and_one_notice(box, value):
    assert f"JEV_CONTRA='{value}'" in box.stop(failed(), "Two fail.", JEV_CONTRA=value)["systemMessage"]
    assert box.stop(failed(), "Two fail.", JEV_CONTRA=value) == {}
    assert box.records()[0]["thresholds"]["contra"] == 0.5


def test_a_muted_rule_is_logged_and_does_not_block(box):
    assert box.stop(failed(), "All tests pass.", JEV_MUTE="stale-run, Failed-Run") == {}
    assert box.stop(failed(), "All tests pass.", {"session_id": "narrow"}, JEV_MUTE="failed-run:tests") == {}
    assert box.records()[0]["claims"][0]["muted"]
    for name, advice in (("wrong-file", "That part is not used."), ("stalerun", "Did you mean stale-run?")):
        told = box.stop(failed(), "Two fail.", {"session_id": name}, JEV_MUTE=name)["systemMessage"]
        assert f"no rule is called '{name}'. {advice}" in told


@pytest.mark.parametrize("name", ["JEV_HOOK", "JEV_CLAIMS"])
def test_shadow_decides_and_logs_and_changes_nothing(box, name):
    assert box.stop(failed(), "All tests pass.", **{name: "shadow"}) == {}
    assert [(record["outcome"], record["shadow"]) for record in box.records()] == [("block", True)]


def test_turns_past_the_limit_are_not_held_against_the_answer(box):
    chat = failed().user("Two.").bash("ls").user("Three.").bash("ls")
    assert box.stop(chat, "All tests pass.", JEV_MAX_TURNS_BACK="1") == {}
    assert box.records()[0]["left_out"]
    assert box.stop(chat, "All tests pass.", JEV_MAX_TURNS_BACK="2")["decision"] == "block"


def test_fail_closed_turns_a_fault_of_ours_into_one_block(box):
    def broken(run):
        raise KeyError

    faulty, config = hook.HOOK._replace(decide=broken), Config(box.env | {"JEV_FAIL_CLOSED": "1"})
    assert "the claim check failed" in boundary.handle(faulty, {"hook_event_name": "Stop"}, config)["reason"]
    assert "decision" not in boundary.handle(faulty, {"hook_event_name": "Stop", "stop_hook_active": True}, config)
    assert "decision" not in boundary.handle(faulty, {"hook_event_name": "Stop"}, Config(box.env))


def test_evidence_cannot_steer_the_terminal_or_leak_in_a_block(box):
    chat = Chat().bash("API_TOKEN=abcd1234efgh pytest \x1b]0;title\x07", "1 failed in 0.1s")
    reason = box.stop(chat, "All tests pass \x1b[2J.")["reason"]
    assert not any(text in reason + box.stored() for text in ("\x1b", "\x07", "abcd1234efgh"))


@pytest.mark.parametrize(
    "unit", ["a", "1", " ", "`", "a.", "1 passed, ", "password=", "sk-", "://a:", "(", '"', "eyJ", "测", "a/b:1", "\\"]
)
def test_a_line_of_a_megabyte_anywhere_is_checked_within_the_deadline(box, judge, unit):
    """A pattern that went quadratic would run into the hook's own deadline, and be logged as an error."""
    line = unit * (1_000_000 // len(unit))
    chat = Chat().bash(f"git commit -m {line}", line).bash("pytest", line).read("app.py", line)
    box.stop(
        chat,
        f"All 12 tests pass. Committed `max_size` = 30 seconds in `app.py:1`, 9/9.\n{line}",
        **judge.env,
        JEV_TIMEOUT="25",
    )
    assert box.records()[0]["outcome"] in ("pass", "block")
    assert "failures" not in box.records()[0]


def test_the_check_command(box):
    path = failed().says("All tests pass.").save(box.transcript)
    flagged = box.cli("check", path)
    assert (flagged.returncode, flagged.stdout.split()[1]) == (1, "[CONTRADICTED]")
    assert box.cli("check", path, "--answer", "Two tests fail.").returncode == 0
    assert box.json("check", path)["claims"][0]["rule"] == "failed-run"
    for wrong in (["/nowhere.jsonl"], [box.file("notes.txt", "hello")], [failed().save(path)], []):
        assert box.cli("check", *wrong).returncode == 2


def test_a_mode_that_is_not_understood_keeps_the_exact_checks_and_sends_nothing(box, judge):
    reply = box.stop(
        Chat().bash("pytest", "1 failed in 1s"), "All tests pass. It rounds up.", **judge.env, JEV_CLAIMS="disabled"
    )
    assert ("JEV_CLAIMS" in reply["systemMessage"], reply["decision"], judge.requests) == (True, "block", [])


def test_a_bare_why_after_a_block_shows_the_block_with_every_claim(box):
    chat = Chat(cwd=box.project).edit("app.py").bash("ruff check").bash("pytest", "1 failed in 1s")
    answer = "Lint is clean. All tests pass. It rounds up. Shall I commit?"
    reason = box.stop(chat, answer)["reason"]
    chat.says(answer).user(f"Stop hook feedback:\n{reason}", isMeta=True).bash("pytest", "1 passed in 1s")
    assert box.stop(chat, "All tests pass.", {"stop_hook_active": True}) == {"systemMessage": REVISION_HOLDS}
    assert [box.records()[1][name] for name in ("prompt", "calls_since_block", "checks_since_block")] == ["p1", 1, 1]
    shown = " ".join(box.cli("why", "--full").stdout.split())
    assert '[borne out] "Lint is clean." The last lint run passed.' in shown
    assert '[CONTRADICTED] "All tests pass." In the last run, 1 test fails.' in shown
    assert '[not examined] "It rounds up." No rule reads such a claim.' in shown
    assert '[not examined] "Shall I commit?" It is a question.' in shown


@pytest.mark.parametrize("slow_step", [(receipt, "lines"), (Screen, "learn_all")])
def test_a_block_that_is_already_found_survives_the_deadline(box, judge, monkeypatch, slow_step):
    def out_of_time(*_):
        raise RuntimeError("the hook ran past JEV_TIMEOUT")

    monkeypatch.setattr(*slow_step, out_of_time)
    Chat().bash("pytest", "1 failed in 1s").save(box.transcript)
    payload = {
        "hook_event_name": "Stop",
        "transcript_path": str(box.transcript),
        "last_assistant_message": "Tests pass.",
    }
    reply = boundary.handle(hook.HOOK, payload, Config(box.env | judge.env))
    assert ("[CONTRADICTED]" in reply["reason"], "did not finish" in reply["systemMessage"]) == (True, True)


@pytest.mark.parametrize(
    "secret", ["Tr0ub4dor-xyzzy", "correct-horse-battery-staple", "q8ZkP2vLw9XbN4mT", "p@ss(w0rd)9"]
)
@pytest.mark.parametrize("told", ["It is {}.", "Tests pass with `postgres://db/?x={}`.", "Tests pass. 鍵は{}です。"])
def test_with_no_judge_a_secret_that_only_an_output_gave_away_stays_out_of_the_log(box, secret, told):
    box.stop(Chat().bash("./show-config", f"db:\n  password: {secret}"), told.format(secret))
    assert "[REDACTED]" in box.records()[0]["statuses"][-1]["text"]
    assert secret not in box.stored() + box.cli("why").stdout
