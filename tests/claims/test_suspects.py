"""A suspect never blocks alone. Jev gets it with its sentence."""

import pytest

from support.chat import Chat

ABSENT = {
    "unknown-name": ("`load_config` in `app.py` reads it.", "load_config"),
    "unknown-path": ("The port is read in `src/ports.py`.", "src/ports.py"),
    "unknown-hash": ("The fault came with commit 4be91c07.", "4be91c07"),
    "wrong-version": ("The project pins httpx 0.27.2 for that reason.", "0.27.2"),
    "wrong-id": ("The same fault was reported in #4182.", "4182"),
}


def chat():
    return Chat().bash("ls", "app.py")


def things_asked_about(judge):
    return [request["state"]["thing"] for request in judge.requests if "thing" in request["state"]]


@pytest.mark.parametrize("rule", ABSENT)
def test_it_blocks_only_once_jev_reads_the_sentence_as_asserting_it(box, judge, rule):
    answer, thing = ABSENT[rule]
    assert box.stop(chat(), answer) == {}
    for stance in ("proposes", "recalls"):
        judge.answers(stance=stance, stance_reversed=stance)
        assert box.stop(chat(), answer, **judge.env) == {}
    judge.answers(stance="asserts", stance_reversed="recalls")
    assert box.stop(chat(), answer, **judge.env) == {}
    judge.answers(stance="asserts", stance_reversed="asserts")
    reason = box.stop(chat(), answer, **judge.env)["reason"]
    assert f'- [UNSUPPORTED] "{answer}"' in reason
    assert f"(rule: {rule})" in reason
    assert things_asked_about(judge) == [thing] * 4


@pytest.mark.parametrize(
    "answer",
    [
        "`parse_config` in `app.py` reads it.",
        "The flag `--max-retries` sets it.",
        "The `parse_configs` read it.",
        "Shall I add `load_config`?",
        "It matches `load_*_file` and `<your_name>`.",
    ],
)
def test_what_is_in_the_project_or_is_not_asserted_is_no_suspect(box, judge, answer):
    box.file("src/deep/app.py", "def parse_config(max_retries): ...")
    box.stop(chat(), f"I had a look at the parser. {answer}", **judge.env)
    assert judge.requests
    assert things_asked_about(judge) == []


def test_a_doubtful_line_number_goes_to_jev_as_a_fact(box, judge):
    code = "\n".join(["x = 1"] * 60 + ["def parse_config(raw): ..."])
    box.stop(Chat().read("config.py", code), "`parse_config` is defined at config.py:12.", **judge.env)
    assert "was not seen at line 12" in judge.heard


def test_a_muted_suspect_is_logged_and_does_not_block(box, judge):
    judge.answers(stance="asserts", stance_reversed="asserts")
    assert box.stop(chat(), ABSENT["unknown-name"][0], **judge.env, JEV_MUTE="unknown-name") == {}
    assert [(claim["rule"], claim["muted"]) for claim in box.records()[0]["claims"]] == [("unknown-name", True)]
