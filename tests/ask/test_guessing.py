"""A reader's guess in the background, the user's answer beside it, and what `stats` makes of the two."""

import json
import shutil
import threading
import time

import pytest

from support.asking import descriptions, dialog, event, guesses, guessing, question_hook
from support.chat import Chat
from support.chat_server import MODEL


@pytest.fixture(autouse=True)
def unrelated(box):
    Chat("Build a shop.").save(box.transcript)


def answer(box, label, **env):
    after = {"hook_event_name": "PostToolUse", "tool_response": {"answers": {"Which database?": label}}}
    box.hook("ask_decide.py", event(box) | after, **env)


def sure_picks(box):
    return [(one["matched"]["count"], one["matched"]["of"]) for one in box.json("stats")["sure_picks"]]


@pytest.mark.parametrize("guess_is_first", [True, False])
def test_the_dialog_does_not_wait_and_the_guess_meets_the_answer(box, chat_server, guess_is_first):
    may_reply = threading.Event()
    chat_server.replies = [lambda body: may_reply.wait(60) and guessing()(body)]
    assert question_hook(box, **chat_server.env) == {}
    if not guess_is_first:
        answer(box, "Postgres", **chat_server.env)
    may_reply.set()
    guesses(box)
    if guess_is_first:
        answer(box, "Postgres", **chat_server.env)
    assert sure_picks(box) == [(1, 1)]
    assert box.json("stats")["rates"]["questions_answered"]["of"] == 1
    assert "the dialog did not wait" in box.cli("why").stdout


def test_a_late_veto_ends_an_answer_that_was_made_standing_meanwhile(box, chat_server):
    may_reply = threading.Event()
    chat_server.replies = [lambda body: may_reply.wait(60) and guessing(approval_veto="maybe")(body)]
    dialog(box, "Postgres", **chat_server.env)
    assert len(box.json("remember")["remembered"]) == 1
    may_reply.set()
    guesses(box)
    assert box.json("remember", "--list") == []


def test_a_guess_does_not_bring_back_a_state_folder_that_was_deleted(box, chat_server):
    is_asked, may_reply = threading.Event(), threading.Event()
    chat_server.replies = [lambda body: is_asked.set() or (may_reply.wait(60) and guessing()(body))]
    question_hook(box, **chat_server.env)
    assert is_asked.wait(60)
    shutil.rmtree(box.state)
    may_reply.set()
    time.sleep(2)  # The process is not our child, and leaves no sign that it has ended.
    assert not box.state.exists()


def test_a_reader_is_waited_for_when_the_users_words_touch_the_question(box, chat_server):
    Chat("I am not sure about Postgres.").save(box.transcript)
    chat_server.replies = [guessing()]
    assert "the choice is yours" in descriptions(dialog(box, "Postgres", **chat_server.env))[0]
    assert sure_picks(box) == [(0, 0)]
    assert "you took it 1 of 1 times" in box.cli("stats").stdout


def test_guesses_leave_half_of_the_hours_calls(box, chat_server):
    for count in (1, 2):
        question_hook(box, JEV_CALLS_PER_HOUR="2", **chat_server.env)
        guesses(box, count)
    assert len(chat_server.requests) == 1


def test_a_guess_that_fails_is_told_at_the_next_stop(box, chat_server):
    chat_server.replies = [(401, {})]
    assert question_hook(box, **chat_server.env) == {}
    assert guesses(box)[0]["failures"]
    told = (box.stop(Chat(), "Done.").get("systemMessage") for _ in range(20))
    assert "question check ran without the judge" in next(filter(None, told))


@pytest.mark.parametrize(
    "response", [{"afkTimeoutMs": 60_000}, {"annotations": {"Which database?": {"unanswered": True}}}]
)
def test_a_dialog_that_timed_out_is_no_label_and_no_word_from_the_user(box, judge, response):
    env = judge.env | {"JEV_ASK": "decide", "JEV_ASK_MAX_STREAK": "1"}
    question_hook(box, **env)
    dialog(box, "SQLite", response=response, **env)
    question_hook(box, **env)
    assert [record["outcome"] for record in box.records()] == ["answer", "suggest", "skip", "suggest"]
    assert box.records("labels") == []


@pytest.mark.parametrize(("matched", "missed", "is_earned"), [(31, 2, True), (19, 0, False), (25, 8, False)])
def test_stats_names_decide_once_it_is_earned(box, chat_server, matched, missed, is_earned):
    chat_server.replies = [guessing(), guessing(), guessing(certainty="likely")]
    for count, chosen in enumerate(("Postgres", "SQLite", "SQLite"), 1):
        question_hook(box, **chat_server.env)
        guesses(box, count)
        answer(box, chosen, **chat_server.env)
    right, wrong, unsure = box.records("labels")
    labels = [label | {"id": f"{n:012x}"} for n, label in enumerate([*[right] * matched, *[wrong] * missed, unsure])]
    (box.state / "labels.jsonl").write_text("".join(json.dumps(label) + "\n" for label in labels))
    (box.state / "log.jsonl").unlink()
    shown = box.cli("stats").stdout
    assert f"{MODEL}, on questions: its sure picks matched yours {matched} of {matched + missed} times." in shown
    assert ("JEV_ASK=decide" in shown) == is_earned
