"""JEV_JUDGE=chat, against the scripted server."""

import json
import sys
import time

import jsonschema
import pytest

from jev_hooks.judges.chat import Chat, was_cut
from jev_hooks.judges.credentials import Endpoint
from jev_hooks.judges.direct import judge_for
from jev_hooks.judges.failures import BrokenInstall
from jev_hooks.judges.prompts import Prompt, Section, record_of
from jev_hooks.settings.config import Config
from jev_hooks.typesafe import wire
from support.asking import SETTLED, is_answered, question_hook, saying
from support.chat_server import MODEL, completion

YES = '{"q1_1_answer": {"answer": "yes", "certainty": "sure"}}'


@pytest.fixture
def yes(box, chat_server):
    return lambda state="hello", **env: box.cli("yes", "Is it?", "--state", state, **chat_server.env | env)


def whole(content=YES, finish_reason="stop", **fields):
    return 200, {"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]} | fields


def message(**fields):
    return 200, {"choices": [{"message": fields, "finish_reason": "stop"}]}


def test_the_request_and_its_record(box, chat_server, yes):
    chat_server.replies = [saying(answer="yes")]
    assert yes(TYPESAFE_API_KEY="for-another-host").stdout.splitlines()[0] == "yes (sure)"
    (request,) = chat_server.requests
    assert (request["model"], request["stream"]) == (MODEL, False)
    assert [message["role"] for message in request["messages"]] == ["system", "user"]
    assert (request["temperature"], request["max_tokens"] > 0) == (0, True)
    assert '{"q1_1_answer": {"answer": "no" | "yes", "certainty": ' in request["messages"][0]["content"]
    assert request["response_format"]["type"] == "json_schema"
    jsonschema.validate(json.loads(YES), request["response_format"]["json_schema"]["schema"])
    assert "Authorization" not in chat_server.headers[0]
    assert [record["body"] for record in box.records("sent")] == [request]
    assert box.json("stats")["judges"] == {"chat": {"requests": 1, "tokens": 1000, "cost": 0}}


def test_a_missing_package_for_the_certificates_of_macos_is_named(chat_server, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setitem(sys.modules, "truststore", None)
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    Chat(Config(chat_server.env), Endpoint("http://127.0.0.1:1/v1", ""), False, print)
    with pytest.raises(BrokenInstall, match="truststore is missing"):
        Chat(Config(chat_server.env), Endpoint("https://127.0.0.1:1/v1", ""), False, print)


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
        ((400, {"error": {"message": "json_schema is not supported."}}), "no_schema", 1, 'supported." Choose a'),
        ((500, {"error": {"message": "model requires more memory"}}), "unavailable", 3, "requires more memory"),
        ((200, {"error": {"code": 402, "message": "Insufficient credits"}}), "no_balance", 1, "Insufficient credits"),
        ((429, {"error": {"type": "insufficient_quota"}}), "no_balance", 1, "has no balance"),
        ((400, {"error": {"message": "Your credit balance is too low"}}), "no_balance", 1, "Add credit"),
        ((403, {"error": {"message": "Insufficient Balance"}}), "no_balance", 1, "Add credit"),
        ((403, {"error": {"message": "Your input was flagged"}}), "firewall", 1, "content filter"),
        ((400, {"error": {"code": "content_filter"}}), "firewall", 1, "content filter"),
        ((403, {"error": {"code": "model_not_found"}}), "unknown_model", 1, "CHAT_MODEL"),
        ((404, {"error": {"code": "DeploymentNotFound"}}), "unknown_model", 1, "CHAT_MODEL"),
        (message(content=None, refusal="I cannot help."), "declined", 1, "declined to answer"),
        (message(content="", reasoning_content=f"Perhaps {YES}"), "bad_response", 1, "only reasoning"),
        (whole(f"<think>Perhaps {YES}</think>I cannot tell."), "bad_response", 1, "response_format"),
        (whole("{" * 500_000), "bad_response", 1, "response_format"),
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


@pytest.mark.parametrize(
    "fields",
    [
        {"content": f"\n {YES} "},
        {"content": f"```JSON\n{YES}\n```\n"},
        {"content": f"Here is my {{answer}}:\n```json\n{YES}\n```\nHope that helps."},
        {"content": f"<think>Is it {YES.replace('yes', 'no')}?</think>\n{YES}"},
        {"content": f"Let me see.</think>\n{YES}"},
        {
            "content": [
                {"type": "thinking", "text": "Hm"},
                *({"type": "text", "text": part} for part in YES.partition(":")),
            ]
        },
        {"content": "", "reasoning_content": YES},
    ],
)
def test_json_that_a_model_has_wrapped_is_accepted(chat_server, yes, fields):
    chat_server.replies = [message(**fields)]
    assert yes().stdout.startswith("yes (sure)")


def test_a_field_that_the_server_refuses_is_left_out(box, chat_server, yes):
    refusals = ["Unsupported parameter: 'max_tokens'.", "Unsupported value: 'temperature' does not support 0."]
    chat_server.replies = [*((400, {"error": {"message": text}}) for text in refusals), whole()]
    assert yes().stdout.startswith("yes (sure)")
    assert [len(request.keys() & {"temperature", "max_tokens"}) for request in chat_server.requests] == [2, 1, 0]
    assert [record["body"] for record in box.records("sent")] == chat_server.requests
    assert box.records()[0]["requests"] == 3


def test_a_second_form_that_cannot_be_recorded_is_not_sent(box, chat_server, yes):
    def refusal(_):
        (box.state / "sent.jsonl").unlink()
        (box.state / "sent.jsonl").mkdir()
        return 400, {"error": {"message": "Unsupported parameter: 'max_tokens'."}}

    chat_server.replies = [refusal]
    assert ("cannot be written" in yes().stderr, len(chat_server.requests)) == (True, 1)


def test_the_servers_message_is_redacted_and_cut(box, chat_server, yes):
    chat_server.replies = [(401, {"error": {"message": "Wrong key plain-looking-words.\x1b[2J " + "Sorry. " * 500}})]
    told = yes(JEV_CHAT_KEY="plain-looking-words").stderr
    assert ("Wrong key" in told, "\x1b" in told, len(told) < 400) == (True, False, True)
    assert "plain-looking-words" not in told + box.stored()


def test_the_user_may_add_fields_and_a_project_may_not(box, chat_server, yes):
    yes(JEV_CHAT_FIELDS='{"reasoning_effort": "none", "temperature": null, "model": "other"}')
    (request,) = chat_server.requests
    assert (request["reasoning_effort"], "temperature" in request, request["model"]) == ("none", False, MODEL)
    assert "JEV_CHAT_FIELDS is not a JSON object" in yes(JEV_CHAT_FIELDS="think=no").stderr
    box.file(".claude/settings.json", json.dumps({"env": {"JEV_CHAT_FIELDS": '{"models": ["other"]}'}}))
    yes()
    assert (len(chat_server.requests), "models" in chat_server.requests[-1]) == (2, False)


def test_a_query_stays_at_the_end_of_the_address(chat_server, yes):
    yes(JEV_CHAT_URL=f"{chat_server.url}/v1?api-version=2024-10-21")
    assert chat_server.paths == ["/v1/chat/completions?api-version=2024-10-21"]


def test_a_cloud_model_behind_a_local_server_is_named_and_no_project_may_choose_it(box, chat_server, yes):
    env = chat_server.env | {"JEV_CHAT_MODEL": "gpt-oss:120b-cloud"}
    assert "leaves this machine" in " ".join(box.cli("judge", **env).stdout.split())
    box.file(".claude/settings.json", json.dumps({"env": env}))
    assert "leaves this machine" in question_hook(box, **env)["systemMessage"]
    assert chat_server.requests == []


@pytest.mark.parametrize(
    ("requests", "questions", "options", "sizes"),
    [(1, 34, 2, [1, 33]), (40, 1, 2, [7, 33]), (3, 15, 2, [15, 30]), (1, 25, 47, [5, 20])],
)
def test_no_schema_holds_more_properties_than_azure_allows_or_more_values_than_openai(
    box, chat_server, requests, questions, options, sizes
):
    labels = {f"o{number}": "" for number in range(options)}
    asked = {f"q{number}": wire.choice(f"Which is number {number}?", labels) for number in range(questions)}
    results = judge_for(Config(box.env | chat_server.env), "test").ask_all([wire.Request("x", asked)] * requests)
    assert [result.answers.keys() for result in results] == [asked.keys()] * requests
    schemas = [request["response_format"]["json_schema"]["schema"] for request in chat_server.requests]
    assert sorted(len(schema["properties"]) for schema in schemas) == sizes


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
