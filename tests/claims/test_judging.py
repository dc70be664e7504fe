"""The Stop hook beside a scripted judge."""

import json

import pytest

from jev_hooks.claims.catalog import ClaimNumbers, thresholds, verdict
from jev_hooks.settings.config import Config
from support.chat import Chat
from support.system_one import KEY

CODE = "# Ports are not checked here.\ndef parse_config(raw):\n    return int(raw['port'])"
CLAIM = "`parse_config` validates the port."


def chat():
    return Chat().read("config.py", CODE)


@pytest.mark.parametrize(
    ("factual", "contradicts", "not_addressed", "coverage", "complete", "expected"),
    [
        (0.9, 0.74, 0.1, 0.9, True, "CONTRADICTED"),
        (0.9, 0.73, 0.1, 0.9, True, ""),
        (0.69, 0.99, 0.0, 0.9, True, ""),
        (0.9, 0.0, 0.74, 0.29, True, "UNSUPPORTED"),
        (0.9, 0.0, 0.72, 0.29, True, ""),
        (0.9, 0.0, 0.99, 0.3, True, ""),
        (0.9, 0.0, 0.99, 0.0, False, ""),
    ],
)
def test_the_verdict_at_the_defaults(factual, contradicts, not_addressed, coverage, complete, expected):
    assert (
        verdict(ClaimNumbers(factual, 0, contradicts, not_addressed, coverage, complete), thresholds(Config({})))
        == expected
    )


def test_each_claim_goes_out_alone_with_its_sourced_passages(box, judge):
    talk = chat().says("I believe that parse_config is flawless.")
    assert box.stop(talk, f"## Config\n{CLAIM} It returns an integer. Shall I go on?", **judge.env) == {}
    states = sorted((request["state"] for request in judge.requests), key=lambda state: state["claim"])
    assert [state["claim"] for state in states] == ["It returns an integer.", CLAIM]
    assert states[1]["heading"] == "Config"
    assert states[1]["evidence"][0]["id"] == talk.last_call
    assert "Ports are not checked here." in states[1]["evidence"][0]["text"]
    assert "flawless" not in judge.heard
    (record,) = box.records()
    assert (record["model"], record["requests"], record["claims"][0]["first"]["supports"]) == ("jev-1.14.0", 2, 1)
    assert record["tokens"] > 0


def test_a_contradiction_blocks_after_a_second_request_with_the_options_reversed(box, judge):
    judge.answers(relation=("contradicts", 0.9))
    reason = box.stop(chat(), CLAIM, **judge.env)["reason"]
    assert f'- [CONTRADICTED] "{CLAIM}"' in reason
    assert "config.py: 2 def parse_config(raw):" in reason
    first, second = (list(request["questions"]["relation"]["criteria"]) for request in judge.requests)
    assert first == second[::-1]


def test_a_doubt_that_is_not_confirmed_does_not_block(box, judge):
    judge.script = lambda state: {"relation": "contradicts"} if len(judge.requests) == 1 else {}
    assert box.stop(chat(), CLAIM, **judge.env) == {}


def test_not_addressed_blocks_only_where_no_passage_covers_the_claim(box, judge):
    judge.answers(relation="not_addressed")
    reason = box.stop(chat(), f"{CLAIM} The scheduler retries overnight jobs.", **judge.env)["reason"]
    assert '[UNSUPPORTED] "The scheduler' in reason
    assert CLAIM not in reason


def test_old_evidence_on_another_topic_is_not_sent(box, judge):
    talk = (
        Chat()
        .read("billing.py", "The invoice total never changes.")
        .user("Two.")
        .bash("ls")
        .user("Three.")
        .read("config.py", CODE)
    )
    box.stop(talk, "The parser in this module converts the raw port setting and never checks its range.", **judge.env)
    assert "raw['port']" in judge.heard
    assert "invoice" not in judge.heard


def test_the_line_that_disproves_is_found_among_many_and_replaced_text_is_marked(box, judge):
    filler = "\n".join(f"def helper_{n}(value):\n    return value + {n}" for n in range(400))
    talk = Chat().read("net.py", f"{filler}\nretryDelay = fixed_wait(5)\n{filler}")
    talk.edit("net.py", "retryDelay = fixed_wait(5)", "retryDelay = linear_wait(5)")
    box.stop(talk, "The retry delay is exponential.", **judge.env)
    assert "retryDelay = linear_wait(5)" in judge.heard
    assert "fixed_wait(5)  [since replaced]" in judge.heard
    assert len(json.dumps(judge.requests[0], separators=(",", ":"))) <= 8192


@pytest.mark.parametrize(
    ("line", "claim"),
    [("缓存过期后不会自动刷新", "缓存过期后会自动刷新。"), ("Кэш не обновляется", "Кэш обновляется сам.")],
)
def test_retrieval_in_other_scripts(box, judge, line, claim):
    box.stop(Chat().read("notes.md", "\n".join([*(f"other text {n}" for n in range(2000)), line])), claim, **judge.env)
    assert line in judge.heard


@pytest.mark.parametrize("fault", ["hang", "drip", "drip_headers", "html", "nan", "no_answers"])
def test_when_the_judge_fails_exact_checks_still_count_and_the_user_is_told(box, judge, fault):
    judge.fails(fault)
    reply = box.stop(
        chat().bash("pytest", "1 failed in 0.1s"), f"{CLAIM} All tests pass.", **judge.env, JEV_TIMEOUT="1.5"
    )
    assert "failed-run" in reply["reason"]
    assert "ran without the judge" in reply["systemMessage"]
    assert box.records()[0]["outcome"] == "block"


def test_a_firewall_block_costs_one_claim_and_is_not_called_a_bad_key(box, judge):
    judge.fault = lambda body: "firewall" if "integer" in body["state"]["claim"] else None
    judge.answers(relation="contradicts")
    reply = box.stop(chat(), f"It returns an integer. {CLAIM}", **judge.env)
    assert CLAIM in reply["reason"]
    assert "firewall" in reply["systemMessage"]
    assert "key" not in reply["systemMessage"]


def test_a_retired_model_names_the_variable(box, judge):
    reply = box.stop(chat(), CLAIM, **judge.env, TYPESAFE_DEFAULT_MODEL="jev-0.1")
    assert list(reply) == ["systemMessage"]
    assert "set TYPESAFE_DEFAULT_MODEL" in reply["systemMessage"]


def test_fail_closed_blocks_once(box, judge):
    judge.fails("no_balance")
    env = judge.env | {"JEV_FAIL_CLOSED": "on"}
    assert "the claim check failed (no_balance)" in box.stop(chat(), CLAIM, **env)["reason"]
    assert "decision" not in box.stop(chat(), CLAIM, {"stop_hook_active": True}, **env)


def test_with_the_judge_off_nothing_is_sent_and_exact_checks_go_on(box, judge):
    assert box.stop(chat().bash("pytest", "1 failed in 0.1s"), f"{CLAIM} Tests pass.", **judge.env, JEV_JUDGE="off")[
        "decision"
    ]
    assert judge.requests == []


SECRET = "plainlookingvalue"


@pytest.mark.parametrize(
    "leak",
    [
        lambda c: c.read(".env", f"DATABASE_HOST={SECRET}"),
        lambda c: c.read("deploy/.ENV.local", f"DATABASE_HOST={SECRET}"),
        lambda c: c.write("secrets.yaml", f"database_host: {SECRET}"),
        lambda c: c.bash("cat .env | sort", f"DATABASE_HOST={SECRET}"),
        lambda c: c.bash("cat ~/.aws/config", f"database_host = {SECRET}"),
        lambda c: c.bash("cat secrets.yaml", f"database_host: {SECRET}"),
        lambda c: c.read(".env", f"DATABASE_URL=postgres://app:{SECRET}@db/app"),
        lambda c: c.read(".netrc", f"machine db login app password {SECRET}"),
        lambda c: c.bash("docker compose exec -T web printenv", f"DATABASE_HOST={SECRET}"),
        lambda c: c.bash("kubectl -n prod get secret app -o yaml", f"  host: {SECRET}"),
        lambda c: c.bash("rg --heading DATABASE", f"app/.env\n3:DATABASE_HOST={SECRET}"),
        lambda c: c.bash("cat .e*", f"DATABASE_HOST={SECRET}"),
        lambda c: c.bash("printenv", f"DATABASE_HOST={SECRET}"),
        lambda c: c.bash("cd app && env | grep DATA", f"DATABASE_HOST={SECRET}"),
        lambda c: c.bash(f"echo DATABASE_HOST={SECRET} >> .env"),
        lambda c: c.bash("grep -rn DATABASE .", f"./.env:3:DATABASE_HOST={SECRET}\n./app.py:1:DATABASE_HOST"),
        lambda c: c.bash("git diff", f"diff --git a/.env b/.env\n+++ b/.env\n+DATABASE_HOST={SECRET}"),
        lambda c: c.tool("Grep", f"3:DATABASE_HOST={SECRET}", pattern="DATABASE", path=".env"),
        lambda c: c.attachment("file", filename=".env", content={"file": {"content": f"DATABASE_HOST={SECRET}"}}),
    ],
)
def test_what_came_from_a_secret_file_is_in_no_request_log_or_message(box, judge, leak):
    judge.fault = lambda body: "echo" if "set" in body["state"]["claim"] else None
    reply = box.stop(leak(chat()), f"The database host is {SECRET}. The database host is set.", **judge.env)
    assert len(judge.requests) == 2
    assert not any(secret in judge.heard + box.stored() + str(reply) for secret in (SECRET, KEY))


def test_no_half_of_a_secret_escapes_where_a_long_line_is_cut(box, judge):
    token = "ghp_" + "Qz7" * 12
    lines = [f"database {'x' * width} {token} database" for width in range(560, 700, 7)]
    box.stop(Chat().bash("cat log", "\n".join(lines)), "The database is logged.", **judge.env)
    assert "database xxx" in judge.heard
    assert "Qz7" not in judge.heard


@pytest.mark.parametrize("kept", ["start", "end"])
def test_no_half_of_a_secret_escapes_where_a_long_output_is_cut(box, kept):
    before, after = f"error: failed to push to https://deploy:{SECRET[:8]}", f"{SECRET[8:]}@example.com/shop.git "
    if kept == "start":
        output = "Counting\n".rjust(10_000 - len("Exit code 1\n" + before), ".") + before + after + "\nwaiting" * 2000
    else:
        output = "Counting\n" * 2000 + before + after.ljust(10_000, ".")
    reply = box.stop(Chat().edit("a.py").bash("git push", output, code=1), "I pushed the branch.")
    assert reply["decision"] == "block"
    assert not any(half in box.stored() + str(reply) for half in (SECRET[:8], SECRET[8:]))


def test_no_half_of_a_secret_escapes_where_a_heading_is_cut(box, judge):
    for width in (130, 290):
        box.stop(
            chat(), f"{'x' * width} postgres://app:{SECRET}@db {'y' * width}:\n- The port is checked.", **judge.env
        )
    assert any("heading" in request["state"] for request in judge.requests)
    assert SECRET[-5:] not in judge.heard
    assert SECRET[:5] not in judge.heard
