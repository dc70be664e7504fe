"""The question hook with a reader as its judge."""

import json

import pytest

from support.asking import QUESTION, SETTLED, descriptions, dialog, guesses, guessing, is_answered, question_hook
from support.chat import Chat
from support.chat_server import MODEL


@pytest.fixture
def ask(box, chat_server):
    return lambda *questions, **env: question_hook(box, *questions, **chat_server.env | env)


def test_four_questions_take_one_request_and_each_answer_names_its_ground(box, ask, chat_server):
    chat_server.replies = [SETTLED]
    reply = ask(*(QUESTION | {"question": f"Which database for {name}?"} for name in "abcd"))
    assert list(reply["hookSpecificOutput"]["updatedInput"]["answers"].values()) == ["Postgres"] * 4
    assert len(chat_server.requests) == 1
    assert "REDACTED" not in chat_server.heard()
    for text in (reply["systemMessage"], reply["hookSpecificOutput"]["additionalContext"]):
        assert text.count('jev-hooks chose Postgres: you said "Use Postgres".') == 4
        assert "confidence" not in text
    assert f"{MODEL} picks Postgres" in box.cli("why").stdout


@pytest.mark.parametrize(
    "fields",
    [{"approval_veto": "yes"}, {"approval_veto": "maybe"}, {"asking_veto": True}, {"certainty": "likely"}],
)
def test_an_approval_or_any_doubt_leaves_the_dialog_plain(ask, chat_server, fields):
    chat_server.replies = [guessing(quotation="Use Postgres.", settled="sure", **fields)]
    assert ask(JEV_ASK="decide", JEV_ASK_CONFIDENCE="0", JEV_ASK_MARGIN="0") == {}


def test_a_pick_that_is_not_settled_is_only_noted(ask, chat_server):
    chat_server.replies = [guessing(pick="2")]
    assert descriptions(ask())[1] == f"Use SQLite [jev-hooks: {MODEL}'s guess; the choice is yours]"


@pytest.mark.parametrize("kind", ["jev", "chat", "released"])
def test_an_automatic_answer_is_never_sent_as_the_users_words(box, judge, chat_server, kind):
    chat_server.replies = [SETTLED]
    told = "Jev answered this question, not the user: …"
    if kind != "released":
        reply = question_hook(box, **judge.env if kind == "jev" else chat_server.env)
        told = reply["hookSpecificOutput"]["additionalContext"]
    chat = Chat().tool("AskUserQuestion", '"Which colour?"="Teal"').start("AskUserQuestion")
    chat.attachment("hook_additional_context", content=[told], toolUseID=chat.last_call, hookEvent="PreToolUse")
    chat.result('"Which format?"="Parquet"').save(box.transcript)
    question_hook(box, JEV_ASK="suggest", **chat_server.env)
    assert "Teal" in chat_server.heard()
    assert "Parquet" not in chat_server.heard()


def test_a_switch_that_is_not_understood_sends_nothing(box, ask, chat_server):
    assert "JEV_ASK='disabled'" in ask(JEV_ASK="disabled")["systemMessage"]
    assert chat_server.requests == []
    ask(JEV_ASK_CONTEXT="none")
    guesses(box)
    assert "Use Postgres." not in chat_server.heard()


def labelled(box, env):
    """One decision in shadow, and the user's own answer to it."""
    assert not is_answered(dialog(box, "Postgres", JEV_HOOK="shadow", **env))


def test_tune_keeps_judges_apart(box, judge, chat_server):
    chat_server.replies = [SETTLED]
    labelled(box, judge.env)
    labelled(box, chat_server.env | {"JEV_CHAT_MODEL": "jev-1.14.0"})
    tunings = box.json("tune")["tunings"]
    assert [(one["model"], one["current"]["right"]["of"]) for one in tunings] == [
        ("chat:jev-1.14.0", 1),
        ("jev-1.14.0", 1),
    ]
    assert "no probabilities" in box.cli("tune", "--model", "chat:jev-1.14.0").stdout


def test_what_suits_one_judge_is_not_applied_to_another(box, judge, chat_server):
    """The reader's picks are right whenever it finds the question likely settled, which the default does not allow."""
    chat_server.replies = [guessing(quotation="Use Postgres.", settled="likely"), guessing(pick="2")]
    labelled(box, chat_server.env)
    labelled(box, chat_server.env)
    copies = [label | {"id": f"{label['id']}{number}"} for label in box.records("labels") for number in range(40)]
    (box.state / "labels.jsonl").write_text("".join(json.dumps(label) + "\n" for label in copies))
    assert box.json("tune", "--apply", **judge.env)["applied"] == {}
    assert box.json("tune", "--apply", **chat_server.env)["applied"] == {"JEV_ASK_SETTLED": 0.75}
