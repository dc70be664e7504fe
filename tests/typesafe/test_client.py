import sys
import time
from contextlib import closing
from email.utils import formatdate

import httpx
import pytest

from jev_hooks.typesafe import errors, wire
from jev_hooks.typesafe.client import Client, retry_after
from support.system_one import KEY

QUESTIONS = {
    "is": wire.noul("Is it?", "It is.", "It is not."),
    "which": wire.choice("Which?", {"b": "Second", "a": ""}),
    "how": wire.score("How much?", ["none", "some", "all"]),
}
REQUEST = wire.Request({"text": "hello"}, QUESTIONS)


def ask(judge, requests=(REQUEST,), seconds=30, workers=4, key=KEY, model="jev-1.14.0"):
    with closing(Client(judge.url, key, model, "jev-hooks/test")) as client:
        return client.ask_all(requests, time.monotonic() + seconds, workers)


def test_the_three_kinds_of_answer_with_confidence_from_the_probabilities(judge):
    judge.answers(**{"is": 0.8, "which": ("b", 0.9), "how": ("1", 0.8)})
    (response,) = ask(judge)
    assert response.model == "jev-1.14.0"
    assert response.tokens > 0
    assert response.answers["is"].value == 0.8
    assert (response.answers["which"].choice, response.answers["which"].confidence) == ("b", 0.8)
    assert (response.answers["how"].value, response.answers["how"].confidence) == (1, 0.7)
    assert list(judge.requests[0]["questions"]["which"]["criteria"]) == ["b", "a"]


@pytest.mark.parametrize(
    ("fault", "error", "attempts"),
    [
        ("too_many_tokens", errors.TooManyTokens, 1),
        ("too_large", errors.TooManyTokens, 1),
        ("llama_batch", errors.TooManyTokens, 1),
        ("llama_context", errors.TooManyTokens, 1),
        ("llama_no_decisions", errors.NotServed, 1),
        ("unknown_model", errors.UnknownModel, 1),
        ("wrong_key", errors.BadKey, 1),
        ("no_key", errors.BadKey, 1),
        ("no_balance", errors.NoBalance, 1),
        *((fault, errors.FirewallBlock, 1) for fault in ("firewall", "firewall_text", "firewall_relayed")),
        *((fault, errors.Refused, 1) for fault in ("bad_request", "not_found", "encoding", "echo")),
        *((fault, errors.BadResponse, 1) for fault in ("html", "nan", "no_answers")),
        *(
            (f, errors.Unavailable, 3)
            for f in ("request_timeout", "rate_limit", "bad_gateway", "unavailable", "overloaded")
        ),
        ("hang_up", errors.Unavailable, 3),
    ],
)
def test_each_failure_has_its_type_and_only_passing_ones_are_retried(judge, fault, error, attempts):
    judge.fails(fault)
    judge.fault_headers = {"retry-after-ms": "1"}
    (result,) = ask(judge)
    assert type(result) is error
    assert [headers.get("X-TypeSafe-Retry-Count") for headers in judge.headers] == [None, "1", "2"][:attempts]
    assert "hello" not in str(result)
    assert KEY not in str(result)


def test_a_retry_can_succeed(judge):
    judge.fault = lambda body: "rate_limit" if len(judge.requests) == 1 else None
    assert isinstance(ask(judge)[0], wire.Response)


def test_a_wait_that_would_pass_the_deadline_gives_the_error_at_once(judge):
    judge.fails("rate_limit")
    judge.fault_headers = {"Retry-After": "3600"}
    assert type(ask(judge)[0]) is errors.Unavailable
    assert len(judge.requests) == 1


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after-ms": "250", "Retry-After": "9"}, 0.25),
        ({"Retry-After": "1.5"}, 1.5),
        ({"retry-after-ms": "-1", "Retry-After": "2"}, 2),
        ({"Retry-After": formatdate(0, usegmt=True)}, 0),
        *(({"Retry-After": text}, None) for text in ("nan", "inf", "-3", "soon", "")),
    ],
)
def test_retry_after(headers, seconds):
    assert retry_after(httpx.Headers(headers)) == seconds


@pytest.mark.parametrize("fault", ["hang", "drip", "drip_headers"])
def test_the_deadline_holds_against_a_server_that_never_finishes(judge, fault):
    judge.fails(fault)
    assert type(ask(judge, seconds=0.3)[0]) is errors.DeadlineExceeded


def test_concurrency_is_bounded(judge):
    judge.delay = 0.2
    assert all(isinstance(result, wire.Response) for result in ask(judge, [REQUEST] * 7, workers=3))
    assert 2 <= judge.most_in_flight <= 3


def test_a_lone_surrogate_does_not_fail_the_request(judge):
    assert isinstance(ask(judge, [wire.Request("half \ud83d", QUESTIONS)])[0], wire.Response)


@pytest.mark.parametrize("key", ["two words", "line\nbreak", "ключ"])
def test_a_malformed_key_is_refused_before_anything_is_sent(judge, key):
    with pytest.raises(errors.BadKey):
        ask(judge, key=key)


@pytest.mark.parametrize(
    "answer",
    [
        {"type": "noul", "noul": 1},
        {"type": "choice", "choice": "c", "probabilities": {"a": 0.5, "b": 0.5}},
        {"type": "choice", "choice": ["a"], "probabilities": {"a": 0.5, "b": 0.5}},
        {"type": "choice", "choice": "a", "probabilities": {}},
        {"type": "choice", "choice": "a", "probabilities": {"a": 0.9, "b": 0.9}},
        {"type": "choice", "choice": "a", "probabilities": {"a": 7, "b": -6}},
        {"type": "choice", "choice": "a", "probabilities": {"a": True, "b": 0}},
    ],
)
def test_an_answer_out_of_shape_or_range_is_refused(answer):
    with pytest.raises(errors.BadResponse):
        wire.parse_response(wire.Request("", {"which": QUESTIONS["which"]}), {"answers": {"which": answer}})


@pytest.mark.parametrize(("text", "chars_per_token"), [("plain english words ", 3.8), ("日本語", 1), ("12:34;", 1)])
def test_the_token_estimate_is_not_below_the_reported_rates(text, chars_per_token):
    assert wire.estimate_tokens(text * 100) >= len(text) * 100 / chars_per_token


def test_without_tenacity_the_first_failure_is_reported(judge, monkeypatch):
    monkeypatch.setitem(sys.modules, "tenacity", None)
    judge.fails("overloaded")
    (failure,) = ask(judge)
    assert isinstance(failure, errors.Unavailable)
    assert len(judge.requests) == 1
