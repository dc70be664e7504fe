"""Proxies, and the ways in which servers differ."""

import time
from contextlib import closing

import httpx
import pytest

from jev_hooks.typesafe import errors, wire
from jev_hooks.typesafe.client import Client
from jev_hooks.typesafe.hosts import is_loopback
from support.proxy import ELSEWHERE, Proxy
from support.system_one import FAULTS, KEY


@pytest.fixture
def proxy():
    server = Proxy()
    yield server
    server.close()


@pytest.mark.parametrize(
    "host",
    "localhost LOCALHOST:80/v1 localhost. 127.0.0.1:8080 127.1 127.9.9.9 [::1]:80 [0:0::1] me:pw@localhost".split(),
)
def test_loopback(host):
    assert is_loopback(f"http://{host}")


@pytest.mark.parametrize(
    "host",
    r"""localhost.judge.invalid 127.0.0.1.judge.invalid localhost@judge.invalid localhost:80@judge.invalid 127.0.0.999
    judge.invalid#@localhost judge.invalid?@localhost judge.invalid\@localhost judge.invalid/@localhost
    [::2]""".split(),
)
def test_not_loopback(host):
    assert not is_loopback(f"http://{host}")


@pytest.mark.parametrize("no_proxy", ["", "[::1]"])
def test_a_loopback_judge_is_never_reached_through_a_proxy(box, judge, chat_server, proxy, no_proxy):
    for env in (judge.env, chat_server.env):
        assert box.cli("yes", "Is it?", **env, **proxy.env, NO_PROXY=no_proxy).returncode == 0
    assert proxy.headers == []


def test_any_other_is(box, proxy):
    box.cli("yes", "Is it?", TYPESAFE_BASE_URL=ELSEWHERE, **proxy.env)
    assert len(proxy.headers) == 1


@pytest.mark.parametrize("entry", ["[::1]", "fd00::/8", "host:port", "*.é.example"])
def test_an_entry_of_no_proxy_that_httpx_cannot_parse_is_named(box, proxy, entry):
    listed = f"localhost, ::1,10.0.0.0/8,.local,host:80, {entry}"
    done = box.cli("yes", "Is it?", TYPESAFE_BASE_URL=ELSEWHERE, **proxy.env, NO_PROXY=listed)
    assert f"the entry {entry!r} in NO_PROXY" in done.stderr


def test_a_request_may_take_all_the_time_that_is_left(judge, monkeypatch):
    limits, send = [], httpx.Client.send
    monkeypatch.setattr(
        httpx.Client, "send", lambda self, request, **more: limits.append(request) or send(self, request, **more)
    )
    with closing(Client(judge.url, KEY, "jev-latest", "jev-hooks/test")) as client:
        client.ask_all([wire.Request("hello", {"is": wire.noul("Is it?")})], time.monotonic() + 3600, 1)
    assert min(limits[0].extensions["timeout"].values()) > 3000


@pytest.mark.parametrize(
    ("message", "error"),
    [
        ("Unknown model: jev-0", errors.UnknownModel),
        ('model "nimble" not found, try pulling it first', errors.UnknownModel),
        ("The model `gpt-0` does not exist", errors.UnknownModel),
        ("This model has been retired", errors.UnknownModel),
        ("Model jev-1.12.0 is no longer available", errors.UnknownModel),
        ("this model takes at most 26 options", errors.Refused),
        ("state must not be empty for model nimble", errors.Refused),
        ("The model was given an asset that was not found", errors.Refused),
        ("The parameter `n` of this model is deprecated", errors.Refused),
    ],
)
def test_only_words_about_the_model_itself_mean_that_it_is_unknown(message, error):
    assert type(errors.from_response(400, {"error": message}, None)) is error


@pytest.mark.parametrize("count", ["9" * 400, "9" * 5000, "1e999", "-1", "NaN", '"many"', "[]"], ids=range(7))
def test_an_absurd_token_count_loses_neither_the_verdict_nor_the_record(box, judge, monkeypatch, count):
    reply = '{"answers": {"answer": {"type": "noul", "noul": 0.9}}, "usage": {"input_tokens": COUNT}}'
    monkeypatch.setitem(FAULTS, "absurd", (200, reply.replace("COUNT", count).encode()))
    judge.fails("absurd")
    assert box.cli("yes", "Is it?", **judge.env).stdout == "yes (P(yes) 0.90)\n"
    assert (box.json("stats")["records"], box.records()[0]["tokens"]) == (1, 0)
