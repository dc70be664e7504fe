import json
import time

import pytest

from jev_hooks.judges import credentials
from jev_hooks.judges.choice import choose
from jev_hooks.judges.gate import Judge
from jev_hooks.judges.prompts import Prompt, Section, record_of
from jev_hooks.settings.config import Config
from jev_hooks.typesafe import wire
from support.asking import question_hook
from support.system_one import KEY

TOKEN = "ghp_" + "a1B2" * 9
REQUEST = wire.Request("hello", {"is": wire.noul("Is it?")})


def gate(box, hook=False, **env):
    config = Config(box.env | env)
    return Judge(config, choose(config), {"id": "d1"}, time.monotonic() + 20, paced=hook)


@pytest.mark.parametrize("switch", ["JEV_JUDGE", "JEV_HOOK"])
@pytest.mark.parametrize("word", ["off", "0", "False", "NO", "disabled", "clade"])
def test_switched_off_it_sends_nothing_whatever_the_key(box, judge, switch, word):
    (result,) = gate(box, **judge.env, **{switch: word}).ask_all([REQUEST])
    assert (result.cause, judge.requests, box.records("sent")) == ("off", [], [])


def test_what_is_sent_is_redacted_everywhere_and_recorded_exactly(box, judge):
    state = {"log": f"using {TOKEN}", "password": "hunter2", TOKEN: ["the client's own key-123456"]}
    question = wire.choice(f"Is {KEY} right?", {f"use {TOKEN}": "", f"use {TOKEN}x": "", "zero": ""})
    answers = gate(box, **judge.env, ANTHROPIC_API_KEY="key-123456").ask(wire.Request(state, {"q": question})).answers
    assert not any(secret in judge.heard for secret in (TOKEN, "hunter2", KEY, "key-123456"))
    assert answers["q"].choice == f"use {TOKEN}"
    assert [record["body"] for record in box.records("sent")] == judge.requests
    assert (box.state / "sent.jsonl").stat().st_mode & 0o777 == 0o600


def test_a_stored_key_goes_only_to_its_own_host(box, judge):
    credentials.store(Config(box.env), credentials.Endpoint(judge.url, KEY))
    assert gate(box).ask(REQUEST).answers
    credentials.store(Config(box.env), credentials.Endpoint("http://127.0.0.1:1", KEY))
    assert gate(box, TYPESAFE_BASE_URL=judge.url).ask_all([REQUEST])[0].cause == "bad_key"
    assert "Authorization" not in judge.headers[-1]


def test_after_three_failed_runs_hooks_pause_and_later_try_again(box, judge):
    judge.fails("html")
    causes = [gate(box, hook=True, **judge.env).ask_all([REQUEST])[0].cause for _ in range(4)]
    assert (causes, len(judge.requests)) == (["bad_response"] * 3 + ["paused"], 3)
    judge.fails(None)
    health = json.loads((box.state / "judge.json").read_text())
    (box.state / "judge.json").write_text(
        json.dumps({name: state | {"at": state["at"] - 301} for name, state in health.items()})
    )
    assert gate(box, hook=True, **judge.env).ask(REQUEST).answers
    assert json.loads((box.state / "judge.json").read_text()) == {}


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("firewall", "firewall"), ("llama_batch", "too_many_tokens"), ("llama_context", "too_many_tokens")],
)
def test_refusals_of_one_text_do_not_pause_the_judge(box, judge, fault, cause):
    judge.fails(fault)
    assert {gate(box, hook=True, **judge.env).ask_all([REQUEST])[0].cause for _ in range(5)} == {cause}


@pytest.mark.parametrize("state", ["", " \n", {}, []])
def test_an_empty_state_is_never_sent(box, judge, state):
    gate(box, **judge.env).ask(REQUEST._replace(state=state))
    assert judge.requests[0]["state"] == box.records("sent")[0]["body"]["state"] == "(none)"


@pytest.mark.parametrize("kind", ["jev", "chat"])
def test_a_secret_is_masked_even_before_the_text_that_gives_it_away(box, judge, chat_server, kind):
    states = ["It logs in with Tr0ub4dor-x9.", "DB_PASSWORD=Tr0ub4dor-x9"]
    env = judge.env if kind == "jev" else chat_server.env
    gate(box, **env).ask_all([REQUEST._replace(state=state) for state in states])
    heard = judge.heard + json.dumps(chat_server.requests)
    assert "It logs in with [REDACTED]." in heard
    assert "Tr0ub4dor" not in heard + box.stored()


def test_the_same_holds_between_the_sections_of_a_prompt(box, chat_server):
    sections = [Section("answer", "It logs in with Tr0ub4dor-x9."), Section("calls", "DB_PASSWORD=Tr0ub4dor-x9")]
    assert gate(box, **chat_server.env).read_all([Prompt("Read.", sections, record_of())]) == [{}]
    assert "Tr0ub4dor" not in chat_server.heard()


def test_a_reader_is_shown_no_picture(box, chat_server):
    (result,) = gate(box, **chat_server.env).ask_all([REQUEST._replace(images={"a": wire.Image("png", b"")})])
    assert (result.cause, chat_server.requests) == ("no_pictures", [])


def test_a_request_that_cannot_be_recorded_is_not_sent(box, judge):
    (box.state / "sent.jsonl").mkdir(parents=True)
    words = "sent.jsonl cannot be written"
    assert [words in question_hook(box, **judge.env).get("systemMessage", "") for _ in range(2)] == [True, False]
    done = box.cli("yes", "Is it?", **judge.env)
    assert (done.returncode, words in done.stderr, judge.requests) == (1, True, [])


@pytest.mark.parametrize(
    ("model", "name"),
    [("jev-latest", "Jev"), ("typesafe/jev-1.14", "Jev"), ("nimble", "nimble"), ("openjev-1", "openjev-1")],
)
def test_another_model_behind_system_one_is_not_called_jev(box, judge, model, name):
    assert gate(box, **judge.env, TYPESAFE_DEFAULT_MODEL=model).name == name
