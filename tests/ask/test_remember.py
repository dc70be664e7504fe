"""What the user chose last time, and standing answers. No judge takes part."""

import json

import pytest

from jev_hooks.ask.questions import parse
from support.asking import QUESTION, descriptions, dialog, event, is_answered, question_hook
from support.chat import Chat

REVERSED = QUESTION | {"options": [{"label": "SQLite (Recommended)", "description": "Small"}, QUESTION["options"][0]]}
REWORDED = QUESTION | {"question": "Which database for the tests?"}
CHECKS = {
    "question": "Which checks?",
    "multiSelect": True,
    "options": [{"label": label, "description": ""} for label in ("Lint, strict", "Tests", "Docs")],
}


def given(reply):
    return list(reply["hookSpecificOutput"]["updatedInput"]["answers"].values()) if is_answered(reply) else []


def remember(box, *arguments):
    done = box.cli("remember", *arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def refusal(box, *arguments):
    done = box.cli("remember", *arguments)
    assert done.returncode == 2
    return done.stderr


def elsewhere(box):
    (box.home / "other/.git").mkdir(parents=True, exist_ok=True)
    return box.hook("ask_decide.py", event(box, session="other") | {"cwd": str(box.home / "other")})


def test_the_last_answer_is_marked_in_its_project_whatever_the_order(box):
    assert dialog(box, "Postgres") == {}
    dialog(box, "SQLite")
    reply = question_hook(box, REVERSED, session="s2")
    assert not is_answered(reply)
    marked, plain = descriptions(reply)
    assert (marked.startswith("Small [jev-hooks: you chose this last time"), plain) == (True, "Use Postgres")
    assert 'last time, for "Which database?"' in descriptions(question_hook(box, REWORDED))[1]
    assert elsewhere(box) == {}


def test_a_standing_answer_is_given_listed_and_undone(box):
    dialog(box, "SQLite")
    assert 'SQLite is now your answer to "Which database?"' in remember(box)
    reply = question_hook(box, REVERSED, session="s2")
    assert given(reply) == ["SQLite (Recommended)"]
    assert reply["systemMessage"].startswith("jev-hooks chose SQLite: it is your standing answer")
    assert elsewhere(box) == {}
    (listed,) = box.json("remember", "--list")
    assert f"--undo {listed['decision']}" in reply["systemMessage"]
    assert "no longer" in remember(box, "--undo", listed["decision"][:6])
    assert not is_answered(question_hook(box))
    assert "no standing answers" in remember(box, "--list")


@pytest.mark.parametrize(("words", "left"), [(["which", "database"], "Which checks?"), (["last"], "Which database?")])
def test_one_is_undone_by_words_of_its_question_or_as_the_last(box, words, left):
    for answer, question in (("SQLite", QUESTION), ("Tests", CHECKS)):
        dialog(box, answer, question)
        remember(box, "last")
    remember(box, "--undo", *words)
    assert [one["question"] for one in box.json("remember", "--list")] == [left]


def test_the_user_is_told_why_a_dialog_shows_at_the_end_of_a_streak(box):
    dialog(box, "SQLite")
    remember(box)
    assert is_answered(question_hook(box, JEV_ASK_MAX_STREAK="1"))
    reply = question_hook(box, JEV_ASK_MAX_STREAK="1")
    assert not is_answered(reply)
    assert "at most 1 call in a row" in reply["systemMessage"]
    assert "systemMessage" not in question_hook(box, JEV_ASK_MAX_STREAK="0")


def test_it_comes_before_a_judge_and_holds_in_plan_mode_but_not_under_suggest(box, judge):
    dialog(box, "SQLite")
    remember(box)
    assert given(box.hook("ask_decide.py", event(box) | {"permission_mode": "plan"}, **judge.env)) == ["SQLite"]
    assert "your standing answer" in descriptions(question_hook(box, JEV_ASK="suggest", **judge.env))[1]
    assert question_hook(box, JEV_ASK="off") == {}
    assert judge.requests == []


def test_a_projects_own_answer_comes_before_one_for_all_projects(box):
    dialog(box, "SQLite")
    remember(box, "--user")
    dialog(box, "Postgres", JEV_ASK="suggest")
    remember(box)
    assert (given(question_hook(box)), given(elsewhere(box))) == (["Postgres"], ["SQLite"])


def asked(text, header, *labels):
    options = [{"label": label, "description": ""} for label in labels] or QUESTION["options"]
    return QUESTION | {"question": text, "header": header, "options": options}


def test_the_same_options_are_answered_under_another_wording_and_the_first_one_is_named(box):
    dialog(box, "SQLite")
    remember(box)
    assert "standing answer (" in question_hook(box, asked("what  database (3 tables)?", "Store"))["systemMessage"]
    for question in (asked("Where should the data live?", "Store"), asked("Which engine?", QUESTION["header"])):
        reply = question_hook(box, question, session=question["question"])
        assert given(reply) == ["SQLite"]
        assert 'your standing answer to "Which database?"' in reply["systemMessage"]


@pytest.mark.parametrize(
    "question",
    [
        asked("What is the legacy reporting system built on?", "Reports"),
        asked("Which database should we avoid?", "Choice"),
        asked("Which database is not wanted?", "Choice"),
        asked("Which database is due for a reset?", "Choice"),
    ],
)
def test_another_subject_or_another_effect_is_neither_answered_nor_marked(box, question):
    dialog(box, "SQLite")
    remember(box)
    assert question_hook(box, question) == {}
    assert box.records()[-1]["questions"][0]["why"] == "no judge was asked"


@pytest.mark.parametrize("labels", [("Low", "High"), ("10", "100"), ("On", "Off")])
def test_options_that_fit_any_subject_need_the_same_question(box, labels):
    dialog(box, labels[0], asked("Which setting for logging?", "Setting", *labels))
    remember(box)
    assert given(question_hook(box, asked("What logging setting should I use?", "Logs", *labels))) == [labels[0]]
    assert question_hook(box, asked("Which setting for compression?", "Setting", *labels)) == {}


def test_two_wordings_can_each_have_an_answer_and_a_newer_one_replaces_its_own(box):
    for answer, question in (("Postgres", REWORDED), ("Postgres", QUESTION), ("SQLite", REWORDED)):
        dialog(box, answer, question, JEV_ASK="suggest")
        remember(box)
    assert (given(question_hook(box)), given(question_hook(box, REWORDED))) == (["Postgres"], ["SQLite"])
    assert len(box.json("remember", "--list")) == 2


def test_several_options_are_marked_and_remembered(box):
    dialog(box, '"Lint, strict", Docs', CHECKS)
    assert ["last time" in text for text in descriptions(question_hook(box, CHECKS))] == [True, False, True]
    remember(box)
    assert given(question_hook(box, CHECKS | {"options": CHECKS["options"][::-1]})) == ['Docs, "Lint, strict"']


def test_an_earlier_answer_is_remembered_by_its_id_after_the_log_is_gone(box):
    dialog(box, "SQLite")
    dialog(box, "Tests", CHECKS)
    first = box.records()[0]["id"]
    (box.state / "log.jsonl").unlink()
    remember(box, first)
    assert given(question_hook(box)) == ["SQLite"]
    assert not is_answered(question_hook(box, QUESTION, CHECKS))


def test_an_approval_is_never_marked_remembered_or_answered(box):
    approval = QUESTION | {
        "options": [{"label": "SQLite", "description": "Needs your approval"}, QUESTION["options"][0]]
    }
    dialog(box, "SQLite", approval)
    assert "it asks for approval" in refusal(box)
    assert question_hook(box) == {}
    dialog(box, "SQLite")
    remember(box)
    assert question_hook(box, approval) == {}


def test_what_the_judge_takes_for_an_approval_is_not_remembered(box, judge):
    judge.answers(approval_veto=0.9)
    dialog(box, "SQLite", **judge.env)
    assert "approval" in refusal(box)


def test_a_standing_answer_whose_option_has_come_to_act_goes_to_the_user(box, judge):
    def described(text, other="Use Postgres"):
        options = [{"label": "SQLite", "description": text}, {"label": "Postgres", "description": other}]
        return QUESTION | {"options": options}

    acting = described("Small, and it replaces what is there")
    dialog(box, "SQLite")
    remember(box)
    assert given(question_hook(box, described("One small file", "It replaces what is there"))) == ["SQLite"]
    reply = dialog(box, "SQLite", acting, JEV_ASK="decide", **judge.env)
    assert not is_answered(reply)
    assert "your standing answer, but described differently now" in descriptions(reply)[0]
    remember(box)
    assert given(question_hook(box, acting)) == ["SQLite"]


def test_what_cannot_be_remembered_is_refused_with_the_reason(box):
    assert "answered no question" in refusal(box)
    assert "No standing answer" in refusal(box, "--undo")
    dialog(box, "DuckDB, please")
    assert "you typed your answer" in refusal(box)
    assert "no item 2" in refusal(box, "--item", 2)
    assert "No decision" in refusal(box, "ffff0000")
    Chat().read(".env", "DB_NAME=plainlookingvalue").save(box.transcript)
    dialog(box, "SQLite", QUESTION | {"question": "Which database for plainlookingvalue?"})
    assert "holds a secret" in refusal(box)
    assert "plainlookingvalue" not in box.stored()


def test_options_with_placeholder_labels_are_told_apart_by_their_descriptions(box):
    def lettered(*texts):
        options = [{"label": f"Option {name}", "description": text} for name, text in zip("AB", texts, strict=True)]
        return QUESTION | {"options": options}

    dialog(box, "Option A", lettered("SQLite", "Postgres"))
    remember(box)
    assert question_hook(box, lettered("Postgres", "SQLite")) == {}


def test_a_file_of_format_1_is_read(box):
    """The id is written out, since stored answers are lost if it changes."""
    assert parse({"questions": [QUESTION]})[0].options_id == "2c88731b8964"
    answer = {"decision": "a1", "project": "", "question": "Which database?", "options_id": "2c88731b8964"}
    box.state.mkdir(parents=True)
    (box.state / "standing.json").write_text(json.dumps({"v": 1, "answers": [answer | {"labels": ["SQLite"]}]}))
    assert given(question_hook(box)) == ["SQLite"]


@pytest.mark.parametrize("content", ['{"v": 2, "answers": []}', '{"v": 1, "answers": ['])
def test_a_later_format_or_a_damaged_file_is_never_overwritten(box, content):
    dialog(box, "SQLite")
    (box.state / "standing.json").write_text(content)
    assert "standing.json" in box.cli("remember").stderr
    assert content in box.stored()


def test_a_password_that_is_typed_as_the_answer_is_not_stored(box):
    dialog(box, "quartz-meadow-lantern", QUESTION | {"question": "What is the mailer's password?"})
    assert (box.records()[-1]["answers"][0]["chosen"], "meadow" in box.stored()) == ("[REDACTED]", False)
