"""JEV_JUDGE=chat, against the scripted server."""

import json
import time

import jsonschema
import pytest

from jev_hooks.judges.chat import was_cut
from jev_hooks.judges.prompts import Prompt, Section, record_of
from support.asking import SETTLED, is_answered, question_hook, saying
from support.chat_server import MODEL, completion

YES = '{"q1_1_answer": {"answer": "yes", "certainty": "sure"}}'


@pytest.fixture
def yes(box, chat_server):
    return lambda state="hello", **env: box.cli("yes", "Is it?", "--state", state, **chat_server.env | env)


def whole(content=YES, finish_reason="stop", **fields):
    return 200, {"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]} | fields


def test_the_request_and_its_record(box, chat_server, yes):
    chat_server.replies = [saying(answer="yes")]
    assert yes(TYPESAFE_API_KEY="for-another-host").stdout.splitlines()[0] == "yes (sure)"
    (request,) = chat_server.requests
    assert (request["model"], request["stream"]) == (MODEL, False)
    assert [message["role"] for message in request["messages"]] == ["system", "user"]
    assert request["response_format"]["type"] == "json_schema"
    jsonschema.validate(json.loads(YES), request["response_format"]["json_schema"]["schema"])
    assert "Authorization" not in chat_server.headers[0]
    assert [record["body"] for record in box.records("sent")] == [request]
    assert box.json("stats")["judges"] == {"chat": {"requests": 1, "tokens": 1000, "cost": 0}}


def test_the_key_goes_in_the_header_and_nowhere_else(box, chat_server, yes):
    yes("The key is plain-looking-words.", JEV_CHAT_KEY="plain-looking-words")
    assert chat_server.headers[0]["Authorization"] == "Bearer plain-looking-words"
    assert "plain-looking-words" not in chat_server.heard() + box.stored()


@pytest.mark.parametrize("missing", ["JEV_CHAT_URL", "JEV_CHAT_MODEL"])
def test_a_missing_setting_is_named(chat_server, yes, missing):
    assert f"{missing} is not set" in yes(**{missing: ""}).stderr
    assert chat_server.requests == []


@pytest.mark.parametrize(
    ("reply", "cause", "attempts", "advice"),
    [
        ((503, {"error": {"message": "Loading model"}}), "unavailable", 3, "HTTP 503"),
        ((401, {"error": {"message": "Invalid API Key"}}), "bad_key", 1, "JEV_CHAT_KEY"),
        ((404, {"error": {"message": 'model "x" not found, try pulling it first'}}), "unknown_model", 1, "CHAT_MODEL"),
        ((404, {}), "refused", 1, "ends in /v1"),
        ((400, {"error": {"code": "context_length_exceeded"}}), "too_many_tokens", 1, "larger context"),
        ((500, {"error": {"message": "Context size has been exceeded."}}), "too_many_tokens", 1, "larger context"),
        (whole(YES[:20], "length"), "too_many_tokens", 1, "ran out of room"),
        (whole("I think yes."), "bad_response", 1, "response_format"),
        (whole(None), "bad_response", 1, "response_format"),
        (whole(YES.replace("sure", "certain")), "bad_response", 1, "response_format"),
        ((200, []), "bad_response", 1, "response_format"),
    ],
)
def test_each_failure_has_its_cause_and_its_next_step(box, chat_server, yes, reply, cause, attempts, advice):
    chat_server.replies = [reply] * 5
    done = yes()
    assert (done.stdout, box.records()[0]["failures"], len(chat_server.requests)) == ("", [cause], attempts)
    assert advice in done.stderr


def test_a_retry_can_succeed(chat_server, yes):
    chat_server.replies = [(429, {}), whole()]
    assert yes().stdout.startswith("yes (sure)")


@pytest.mark.parametrize("form", ["```json\n{}\n```\n", "<think>Is it {{no}}?</think>\n{}", "\n {} "])
def test_json_that_a_model_has_wrapped_is_accepted(chat_server, yes, form):
    chat_server.replies = [whole(form.format(YES))]
    assert yes().stdout.startswith("yes (sure)")


def test_the_model_that_really_answered_is_named(box, chat_server, yes):
    chat_server.replies = [whole(model="loaded\x1b[0m one")]
    assert "loaded_[0m_one answered." in yes().stdout


def test_an_answer_on_a_text_that_the_server_cut_is_not_used(chat_server, yes):
    chat_server.replies = [whole(usage={"prompt_tokens": 4096})]
    done = yes("one more word " * 3000)
    assert (done.stdout, "read only part of the text" in done.stderr) == ("", True)


@pytest.mark.parametrize(
    ("text", "tokens", "cut"),
    [
        ("one more word " * 1000, 3100, False),
        ("one more word " * 1000, 2048, True),
        ("one more word " * 1000, 1500, True),
        ("one more word " * 1000, 0, False),
        ("one more word " * 1000, 12, False),
        ("x[i] = {y: (z)};\n" * 500, 5200, False),
        ("x[i] = {y: (z)};\n" * 500, 4095, True),
        ("設定を読み込む関数を直した。" * 1000, 7000, False),
        ("設定を読み込む関数を直した。" * 1000, 4096, True),
        ("設定を読み込む関数を直した。" * 1000, 3000, True),
        ("ещё одно слово " * 1000, 2500, True),
        ("short", 1024, False),
        ("the orders ship within days " * 200, 2047, False),
    ],
    ids=range(13),
)
def test_a_cut_is_told_from_the_count_of_tokens_read(text, tokens, cut):
    assert was_cut(Prompt("Read.", [Section("text", text)], record_of()), tokens) is cut


@pytest.mark.parametrize("amount", [-5, 10**40, 1e308, "many", None, float("nan"), float("inf")])
def test_absurd_usage_loses_neither_the_answer_nor_the_record(box, chat_server, yes, amount):
    chat_server.replies = [whole(usage=dict.fromkeys(["prompt_tokens", "completion_tokens", "cost"], amount))]
    assert yes().stdout.startswith("yes (sure)")
    assert (box.records()[0]["tokens"], box.records()[0]["cost"]) == (0, 0)


def test_the_deadline_holds(box, chat_server):
    chat_server.replies = [lambda body: chat_server.closing.wait() and (200, completion(body, {}))]
    assert "did not answer in time" in question_hook(box, **chat_server.env, JEV_TIMEOUT="1")["systemMessage"]


def test_the_hourly_cap_is_shared_told_once_and_passes(box, chat_server, yes):
    env = chat_server.env | {"JEV_CALLS_PER_HOUR": "2"}
    chat_server.replies = [SETTLED, SETTLED, saying(), SETTLED]
    assert is_answered(question_hook(box, session="a", **env))
    assert is_answered(question_hook(box, session="b", **env))
    capped = question_hook(box, session="c", **env)
    assert list(capped) == ["systemMessage"]
    assert "cap of 2 calls an hour is reached, for another 60 min. JEV_CALLS_PER_HOUR" in capped["systemMessage"]
    assert question_hook(box, session="c", **env) == {}
    assert len(chat_server.requests) == len(box.records("sent")) == 2
    assert yes(JEV_CALLS_PER_HOUR="2").returncode == 0  # A person who asks directly is not held up.
    (box.state / "judge.json").write_text(json.dumps({"calls": [time.time() - 3601] * 2}))
    assert is_answered(question_hook(box, session="c", **env))
