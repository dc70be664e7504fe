"""The judge's own pick as a ground, and the user's words that allow it or forbid it."""

import pytest

from jev_hooks.ask.statements import statements_of
from jev_hooks.ask.wishes import latest_wish
from jev_hooks.transcript.spoken import Spoken
from support.asking import QUESTION, dialog, event, guessing, is_answered, question_hook
from support.chat import Chat
from support.chat_server import MODEL

JUST_DECIDE = "Don't ask me, just decide."


@pytest.fixture
def ask(box, judge):
    """Jev is sure of Postgres, and finds nothing that settles it."""
    judge.answers(statement="none", settled=0.05)

    def run(*prompts, **env):
        chat = Chat("Build a shop.")
        for prompt in prompts:
            chat.says("Fine.").user(prompt)
        chat.save(box.transcript)
        return question_hook(box, **judge.env | env)

    return run


def wish(*texts, kind="message"):
    found = latest_wish(statements_of([Spoken("", kind, text, "CLAUDE.md") for text in texts], str))
    return found and found.decide


def test_only_decide_gives_a_pick_that_is_not_settled(box, ask):
    assert not is_answered(ask())
    told = "jev-hooks chose Postgres: it is Jev's guess (confidence 1.00), and JEV_ASK is decide."
    assert ask(JEV_ASK="decide")["systemMessage"].startswith(told)
    assert "own pick is enough, since JEV_ASK is decide" in box.cli("why").stdout


@pytest.mark.parametrize(
    "answers", [{"pick": ("Postgres", 0.8)}, {"approval_veto": 0.2}, {"asking_veto": 0.6}, {"knowledge_veto": 0.6}]
)
def test_decide_keeps_to_the_thresholds_and_the_vetoes(ask, judge, answers):
    judge.answers(**answers)
    assert ask(JEV_ASK="decide") == {}


def test_a_sure_reader_decides_and_sees_the_projects_earlier_answers(box, chat_server):
    Chat("Build a shop.").save(box.transcript)
    dialog(box, "Postgres", QUESTION | {"question": "Where do the orders live?"}, session="old")
    chat_server.replies = [guessing()]
    assert f"it is {MODEL}'s guess, and" in question_hook(box, JEV_ASK="decide", **chat_server.env)["systemMessage"]
    assert "[Where do the orders live?] Postgres" in chat_server.heard()
    question_hook(box, JEV_ASK="decide", JEV_ASK_CONTEXT="off", **chat_server.env)
    assert "orders" not in chat_server.heard()


def test_the_user_can_switch_it_on_and_off_in_words(ask):
    assert 'and you said "Don\'t ask me, just decide"' in ask(JUST_DECIDE, "Add a cart.")["systemMessage"]
    assert not is_answered(ask(JUST_DECIDE, "From now on, always ask me."))
    assert not is_answered(ask(JUST_DECIDE, JEV_ASK="suggest"))


@pytest.mark.parametrize("mode", ["auto", "decide"])
def test_always_ask_me_and_plan_mode_stop_every_answer_by_a_judge(box, judge, mode):
    env = judge.env | {"JEV_ASK": mode}
    assert is_answered(question_hook(box, **env))
    assert not is_answered(box.hook("ask_decide.py", event(box) | {"permission_mode": "plan"}, **env))
    Chat("Use Postgres. Ask me every decision; never decide for me.").save(box.transcript)
    assert not is_answered(question_hook(box, **env))


def test_the_limit_on_a_streak_holds(box, judge):
    Chat(JUST_DECIDE).save(box.transcript)
    judge.answers(statement="none")
    assert [is_answered(question_hook(box, **judge.env)) for _ in range(4)] == [True, True, True, False]


def test_an_approval_is_not_decided(box, judge):
    Chat(JUST_DECIDE).save(box.transcript)
    assert question_hook(box, QUESTION | {"header": "Approval"}, JEV_ASK="decide", **judge.env) == {}
    assert judge.requests == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (JUST_DECIDE, True),
        ("Build the cart and don’t ask me any more questions.", True),
        ("dont ask me just decide", True),
        ("Make all the decisions yourself.", True),
        ("From now on, use your best judgement.", True),
        ("不要问我，直接做。", True),
        ("全部お任せします。", True),
        ("Always ask me.", False),
        ("Never decide for me.", False),
        ("Don't just decide, ask me first.", False),
        ("Just decide. Actually, ask me every time.", False),
        ("勝手に決めないで。", False),
        ("Just decide the port.", None),
        ("Tabs or spaces, you decide.", None),
        ("Don't ask me, I have no idea.", None),
        ("If it is trivial, just decide.", None),
        ("Don't ask me about colours.", None),
        ("Always ask me before you push.", None),
        ('Add a button that says "Don\'t ask me again".', None),
        ("Here is the log:\n```\nDon't ask me, just decide.\n```", None),
        ("> Don't ask me, just decide.", None),
    ],
)
def test_a_wish_is_read_from_a_message(text, expected):
    assert wish(text) is expected


def test_a_file_can_forbid_but_not_allow_and_a_message_replaces_an_older_one():
    assert wish(JUST_DECIDE, kind="instructions") is None
    assert wish("Always ask me.", kind="instructions") is False
    assert wish("Always ask me.", JUST_DECIDE) is True
