"""The user's own words as a ground: what the judge is told of them, and which quotations hold."""

import json
import time

import pytest

from jev_hooks.transcript.spoken import spoken, wait_for_prompt
from support.asking import QUESTION, guessing, is_answered, question_hook
from support.chat import Chat

ONE_FILE = "Keep the data in one file."
NO_SERVER = QUESTION | {
    "options": [{"label": "Postgres", "description": "A server"}, {"label": "SQLite", "description": "One file"}]
}


@pytest.fixture
def quoting(box, chat_server):
    """The reply when a reader says that this quotation settles it for SQLite."""

    def run(chat, quotation, **env):
        chat.save(box.transcript)
        chat_server.replies = [guessing(pick="2", quotation=quotation, settled="sure")]
        return question_hook(box, NO_SERVER, **chat_server.env | env)

    return run


def answered(chat, question, answer, **details):
    text = f'Your questions have been answered: "{question}"="{answer}".'
    return chat.start("AskUserQuestion").result(text, details={"answers": {question: answer}} | details)


def test_the_line_names_the_pick_and_quotes_the_whole_sentence(box, quoting):
    reply = quoting(Chat(f"Build a shop. {ONE_FILE} Add tests."), "the data in one file")
    assert reply["systemMessage"].startswith('jev-hooks chose SQLite: you said "Keep the data in one file".')
    assert f'Settled by your message: "{ONE_FILE}"' in box.cli("why").stdout


@pytest.mark.parametrize(
    "quotation", ["", "Please use SQLite for this.", "SQLite would suit us", "SQLite is required", "one"]
)
def test_words_that_the_user_did_not_write_settle_nothing(quoting, chat_server, quotation):
    chat = Chat(ONE_FILE).read("notes.txt", "SQLite is required").says("SQLite would suit us.")
    assert not is_answered(quoting(chat, quotation))
    assert len(chat_server.requests) == 1


def test_an_answer_from_long_ago_is_at_hand(quoting):
    chat = answered(Chat(), "Which database for the cache?", "SQLite")
    for number in range(30):
        chat.user(f"Now do step {number}.").bash("ls", "a.py").says("Done.")
    assert 'you answered "SQLite" to "Which database for the cache?"' in quoting(chat, "SQLite")["systemMessage"]


def test_a_dialog_that_timed_out_is_not_the_users_word(quoting):
    chat = answered(Chat("Pick a database."), "Which database?", "SQLite", afkTimeoutMs=60_000)
    assert not is_answered(quoting(chat, "SQLite"))


def test_the_words_after_a_typed_skill_count(quoting):
    typed = "<command-message>plan</command-message>\n<command-name>/plan</command-name>\n"
    assert is_answered(quoting(Chat(f"{typed}<command-args>{ONE_FILE}</command-args>"), ONE_FILE))


def test_a_message_typed_during_a_turn_counts(quoting):
    assert is_answered(quoting(Chat().attachment("queued_command", prompt=ONE_FILE), ONE_FILE))


def test_newer_words_replace_older(quoting):
    assert not is_answered(
        quoting(Chat("Use SQLite.").says("Fine.").user("Make it Postgres after all."), "Use SQLite.")
    )
    assert is_answered(quoting(Chat("Use Postgres.").says("Fine.").user("Use SQLite."), "Use SQLite."))


def test_words_that_a_rewind_took_back_are_not_sent(quoting, chat_server):
    chat = Chat("Pick a database.").says("Fine.")
    fork = chat.rows[-1]["uuid"]
    chat.user("Use SQLite.").bash("ls").user("Go on.", parentUuid=fork)
    assert not is_answered(quoting(chat, "Use SQLite."))
    assert "Use SQLite." not in chat_server.heard()


@pytest.mark.parametrize("is_logged", [True, False])
def test_a_line_of_claude_md_counts_and_unrelated_lines_are_not_sent(box, quoting, chat_server, is_logged):
    text, chat = "# Rules\n\n- Always use SQLite.\n- The office cat is called Miso.\n", Chat()
    if is_logged:
        chat.attachment("instructions", files=[{"path": str(box.project / "CLAUDE.md"), "content": text}])
    else:
        box.file("CLAUDE.md", text)
    assert 'CLAUDE.md says "Always use SQLite"' in quoting(chat, "Always use SQLite.")["systemMessage"]
    assert "Miso" not in chat_server.heard()
    quoting(chat, "", JEV_READ_SOURCES="off", JEV_ASK="suggest")
    assert "Always use" not in chat_server.heard()


def test_jev_quotes_by_choosing_a_statement(box, judge):
    Chat(f"Build a shop. {ONE_FILE}").save(box.transcript)
    judge.answers(pick="SQLite", pick_reversed="SQLite", statement="2")
    assert 'you said "Keep the data in one file"' in question_hook(box, **judge.env)["systemMessage"]
    judge.answers(pick="SQLite", pick_reversed="SQLite", statement="none")
    assert not is_answered(question_hook(box, **judge.env))


def test_a_long_conversation_is_cut_to_what_is_new_or_relevant(box, judge):
    chat = Chat("The database must be SQLite.")
    for number in range(400):
        chat.user(f"Rename the widget number {number} and tidy the helper beside it.").says("Done.")
    chat.save(box.transcript)
    question_hook(box, **judge.env)
    (request,) = judge.requests
    assert len(json.dumps(request["state"])) < 25_000
    assert "(user) The database must be SQLite." in request["questions"]["statement"]["criteria"].values()
    assert "number 399" in judge.heard


def test_a_secret_in_the_users_words_is_not_sent_shown_or_stored(box, quoting, chat_server):
    chat = Chat("Use SQLite with plainlookingvalue.").read(".env", "DB_NAME=plainlookingvalue")
    reply = quoting(chat, "Use SQLite with")
    assert is_answered(reply)
    assert "plainlookingvalue" not in json.dumps(reply) + chat_server.heard() + box.stored()


def test_a_prompt_that_the_client_has_yet_to_write_is_waited_for(box, monkeypatch):
    path, chat = str(box.transcript), Chat("").user("Always ask me.", promptId="p2")
    monkeypatch.setattr(time, "sleep", lambda seconds: chat.save(path))
    wait_for_prompt(path, "p2")
    assert [one.text for one in spoken(path)] == ["Always ask me."]
