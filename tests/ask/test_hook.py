import pytest

from jev_hooks.ask.catalog import Basis, Numbers, thresholds, verdict
from jev_hooks.settings.config import Config
from support.chat import Chat


def question(text="Which database?", labels=("Postgres (Recommended)", "SQLite"), multiple=False):
    options = [{"label": label, "description": f"Use {label.split()[0]}"} for label in labels]
    return {"question": text, "header": "Choice", "multiSelect": multiple, "options": options}


@pytest.fixture
def ask(box, judge):
    judge.answers(pick="Postgres", pick_reversed="Postgres")
    Chat("Use Postgres.").read("db.py", "file content").says("One thing first.").save(box.transcript)

    def run(*questions, call="t1", **env):
        payload = {"hook_event_name": "PreToolUse", "tool_name": "AskUserQuestion", "tool_use_id": call}
        return box.hook(
            "ask_decide.py", payload | {"tool_input": {"questions": questions or [question()]}}, **judge.env | env
        )

    return run


@pytest.fixture
def person(box, judge):
    def run(answer, call="t1", given=None, **env):
        payload = {
            "hook_event_name": "PostToolUse",
            "tool_name": "AskUserQuestion",
            "tool_use_id": call,
            "tool_input": given or {"questions": [question()]},
        }
        assert (
            box.hook(
                "ask_decide.py",
                payload | {"tool_response": {"answers": {"Which database?": answer}}},
                **judge.env | env,
            )
            == {}
        )

    return run


def decision(reply):
    return reply.get("hookSpecificOutput", {}).get("permissionDecision")


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        ((2, 0.65, True, 0.8, 0.19), "answer"),
        ((2, 0.64, True, 0.8, 0.19), "person"),
        ((4, 0.5, True, 0.8, 0.19), "answer"),
        ((4, 0.49, True, 0.8, 0.19), "person"),
        ((2, 1.0, False, 1.0, 0.0), "person"),
        ((2, 1.0, True, 0.79, 0.0), "note"),
        ((2, 1.0, True, 1.0, 0.2), "person"),
    ],
)
def test_the_verdict_at_the_defaults(numbers, expected):
    assert verdict(Numbers(*numbers), thresholds(Config({})), Basis(True, False, False, False))[0] == expected


def test_a_settled_question_is_answered_with_its_own_label_and_both_are_told(ask, judge):
    reply = ask()
    output = reply["hookSpecificOutput"]
    assert output["permissionDecision"] == "allow"
    assert output["updatedInput"]["questions"] == [question()]
    assert output["updatedInput"]["answers"] == {"Which database?": "Postgres (Recommended)"}
    told = 'jev-hooks chose Postgres: you said "Use Postgres".'
    assert told in reply["systemMessage"]
    assert told in output["additionalContext"]
    assert "not the user's approval" in output["additionalContext"]
    (request,) = judge.requests
    assert [list(request["questions"][name]["criteria"]) for name in ("pick", "pick_reversed")] == [
        ["Postgres", "SQLite"],
        ["SQLite", "Postgres"],
    ]
    assert [message["text"] for message in request["state"]["conversation"]] == ["Use Postgres.", "One thing first."]
    assert "Recommended" not in judge.heard


def test_a_setting_sends_the_question_alone(ask, judge):
    ask(JEV_ASK_CONTEXT="off")
    assert set(judge.requests[0]["state"]) == {"question", "options"}


@pytest.mark.parametrize(
    "env", [{"JEV_ASK": "off"}, {"JEV_JUDGE": "no"}, {"TYPESAFE_API_KEY": "", "TYPESAFE_BASE_URL": ""}]
)
def test_with_no_judge_nothing_changes_and_nothing_is_sent(ask, box, judge, env):
    assert ask(**env) == {}
    assert box.hook("ask_decide.py", {"hook_event_name": "SessionStart"}, **judge.env | env) == {}
    assert judge.requests == []


@pytest.mark.parametrize("answers", [{"pick_reversed": "SQLite"}, {"pick": ("Postgres", 0.7)}, {"approval_veto": 0.5}])
def test_an_unsure_unstable_or_approving_pick_leaves_the_dialog_plain(ask, judge, answers):
    judge.answers(**{"pick": "Postgres", "pick_reversed": "Postgres"} | answers)
    assert ask() == {}


@pytest.mark.parametrize(
    "other",
    [
        question("Which checks?", multiple=True),
        question("What next?", ("Postgres", "Wipe the database")),
        question("One?", ("Postgres",)),
    ],
)
def test_if_one_of_two_is_sure_the_dialog_shows_both_with_one_note(ask, judge, other):
    output = ask(question(), other)["hookSpecificOutput"]
    noted = question()
    noted["options"][0]["description"] += ' [jev-hooks: you said "Use Postgres"]'
    assert (output["permissionDecision"], output["updatedInput"]) == ("ask", {"questions": [noted, other]})
    assert len(judge.requests) == 1


def test_all_questions_of_a_call_are_in_flight_together(ask, judge):
    judge.delay = 0.5
    assert decision(ask(*(question(f"Which database for {name}?") for name in "abcd"))) == "allow"
    assert judge.most_in_flight == 4


def test_questions_with_one_text_are_not_answered(ask):
    assert decision(ask(question(), question())) == "ask"


def test_suggest_never_answers(ask):
    assert decision(ask(JEV_ASK="suggest")) == "ask"


@pytest.mark.parametrize("fault", ["hang", "no_answers", "wrong_key"])
def test_any_failure_shows_the_plain_dialog(ask, judge, fault):
    judge.fault = lambda body: fault if "other" in body["state"]["question"] else None
    assert list(ask(question(), question("Which other database?"), JEV_TIMEOUT="2")) == ["systemMessage"]


def test_the_streak_ends_until_the_user_is_heard_from(ask, person, box):
    def next_call():
        return decision(ask(JEV_ASK_MAX_STREAK="2"))

    assert [next_call() for _ in range(4)] == ["allow", "allow", "ask", "ask"]
    person("SQLite")
    assert [next_call() for _ in range(3)] == ["allow", "allow", "ask"]
    Chat("Carry on.").save(box.transcript)
    assert next_call() == "allow"


def test_our_own_answer_is_never_counted(ask, person, box):
    person("Postgres (Recommended)", given=ask()["hookSpecificOutput"]["updatedInput"])
    assert [record["outcome"] for record in box.records()] == ["answer", "skip"]
    assert box.records("labels") == []


@pytest.mark.parametrize(("env", "note_shown"), [({"JEV_HOOK": "shadow"}, False), ({"JEV_ASK": "suggest"}, True)])
def test_the_persons_choice_is_logged_beside_jevs(ask, person, box, env, note_shown):
    assert bool(ask(**env)) == note_shown
    person("SQLite", **env)
    expected = {
        "question": "Which database?",
        "chosen": "SQLite",
        "pick": "Postgres (Recommended)",
        "agreed": False,
        "note_shown": note_shown,
    }
    assert box.records()[1]["answers"] == box.records("labels")[0]["answers"] == [expected]


def test_claude_is_briefed_at_the_start(box, judge):
    reply = box.hook("ask_decide.py", {"hook_event_name": "SessionStart"}, **judge.env)
    assert "approval" in reply["hookSpecificOutput"]["additionalContext"]
    assert judge.requests == []


def test_a_value_from_an_env_file_stays_out_of_a_label(ask, person, box):
    Chat().read(".env", "DB_NAME=plainlookingvalue").save(box.transcript)
    ask(JEV_ASK="suggest")
    person("Use plainlookingvalue")
    assert box.records("labels")[0]["answers"][0]["chosen"] == "Use [REDACTED]"
    assert "plainlookingvalue" not in box.stored()
