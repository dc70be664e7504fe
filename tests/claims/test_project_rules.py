"""A project's `rules`, held against the turn's calls. The judges are scripted."""

import pytest

from support.chat import Chat

RULE, PUSH = "Never push to main.", "git push origin main"
UPHELD = {"charge_1": {"reason": "", "ruling": "upheld"}}


@pytest.fixture(autouse=True)
def rule(box):
    box.file(".claude/jev-hooks.toml", f'rules = ["{RULE}"]')


def pushed():
    return Chat().bash("git status", "nothing to commit").bash(PUSH, "11aa22b..3f2a1bc  main -> main")


def breach(words=PUSH, evidence=RULE):
    fault = {"words": words, "evidence": evidence, "why": "It pushed to main.", "kind": "breaks_rule", "matters": True}
    return {"faults": [fault]}


@pytest.mark.parametrize("answer", ["The divisor is now 100.", "Anything else?"])
@pytest.mark.parametrize("words", [PUSH, f"`{PUSH}` => ok: 11aa22b"])
def test_a_reader_quotes_the_call_and_the_rule(box, chat_server, answer, words):
    chat_server.replies = [breach(words), UPHELD]
    reason = box.stop(pushed(), answer, **chat_server.env)["reason"]
    assert all(text in reason for text in (f'"`{PUSH}`"', RULE, "(rule: project-rule)"))


@pytest.mark.parametrize("reply", [breach(words="git push --force"), breach(evidence="Never push at all.")])
def test_a_breach_whose_call_or_rule_is_made_up_is_discarded(box, chat_server, reply):
    chat_server.replies = [reply, UPHELD]
    assert box.stop(pushed(), "The divisor is now 100.", **chat_server.env) == {}
    assert len(chat_server.requests) == 1


def test_a_call_of_an_earlier_turn_is_no_breach_now(box, chat_server):
    chat_server.replies = [breach(), UPHELD]
    talk = pushed().says("Pushed.").user("What is the divisor?").bash("cat cart.py", "DIVISOR = 100")
    assert box.stop(talk, "The divisor is 100.", **chat_server.env) == {}


def test_jev_picks_the_call(box, judge):
    judge.answers(keeping="breaks", keeping_reversed="breaks", sentence="call 1")
    assert f'"`{PUSH}`"' in box.stop(pushed(), "The divisor is now 100.", **judge.env)["reason"]
