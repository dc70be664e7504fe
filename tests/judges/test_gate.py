import json
import time

import pytest

from jev_hooks.judges import credentials
from jev_hooks.judges.choice import choose
from jev_hooks.judges.gate import Judge
from jev_hooks.settings.config import Config
from jev_hooks.typesafe import wire
from support.system_one import KEY

TOKEN = "ghp_" + "a1B2" * 9
REQUEST = wire.Request("hello", {"is": wire.noul("Is it?")})


def gate(box, hook=False, **env):
    config = Config(box.env | env)
    return Judge(config, choose(config), {"id": "d1"}, time.monotonic() + 20, paced=hook)


@pytest.mark.parametrize("switch", ["JEV_JUDGE", "JEV_HOOK"])
@pytest.mark.parametrize("word", ["off", "0", "False", "NO"])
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
    assert gate(box, **judge.env).ask(REQUEST).answers  # A person who asks directly is not held up.
    health = json.loads((box.state / "judge.json").read_text())
    (box.state / "judge.json").write_text(
        json.dumps({name: state | {"at": state["at"] - 301} for name, state in health.items()})
    )
    assert gate(box, hook=True, **judge.env).ask(REQUEST).answers
    assert json.loads((box.state / "judge.json").read_text()) == {}


def test_refusals_of_one_text_do_not_pause_the_judge(box, judge):
    judge.fails("firewall")
    assert {gate(box, hook=True, **judge.env).ask_all([REQUEST])[0].cause for _ in range(5)} == {"firewall"}
