"""One settled design question, and what a reader replies to any questions."""

import time

from support.chat import Chat

QUESTION = {
    "question": "Which database?",
    "header": "Choice",
    "multiSelect": False,
    "options": [{"label": label, "description": f"Use {label}"} for label in ("Postgres", "SQLite")],
}


def event(box, *questions, session="s1"):
    """A PreToolUse payload, in a conversation that settles QUESTION."""
    if not box.transcript.exists():
        Chat("Use Postgres.").save(box.transcript)
    return {
        "session_id": session,
        "transcript_path": str(box.transcript),
        "cwd": str(box.project),
        "hook_event_name": "PreToolUse",
        "tool_name": "AskUserQuestion",
        "tool_use_id": "t1",
        "tool_input": {"questions": list(questions) or [QUESTION]},
    }


def question_hook(box, *questions, session="s1", **env):
    return box.hook("ask_decide.py", event(box, *questions, session=session), **env)


def dialog(box, answer, *questions, session="s1", response=(), **env):
    """The reply before the dialog. The user then gives this answer to each question."""
    before = event(box, *questions, session=session)
    reply = box.hook("ask_decide.py", before, **env)
    answers = {question["question"]: answer for question in before["tool_input"]["questions"]}
    after = before | {"hook_event_name": "PostToolUse", "tool_response": {"answers": answers} | dict(response)}
    assert box.hook("ask_decide.py", after, **env) == {}
    return reply


def descriptions(reply):
    """Those of the first question, as the dialog shows them."""
    return [option["description"] for option in reply["hookSpecificOutput"]["updatedInput"]["questions"][0]["options"]]


def guesses(box, count=1):
    """The records of the guesses in the background, once there are this many."""
    for _ in range(900):
        if len(found := [record for record in box.records() if record["outcome"] == "guess"]) >= count:
            break
        time.sleep(0.1)
    assert len(found) == count
    return found


def is_answered(reply):
    return reply.get("hookSpecificOutput", {}).get("permissionDecision") == "allow"


def _schema(body):
    return body["tools"][0]["input_schema"] if "tools" in body else body["response_format"]["json_schema"]["schema"]


def saying(certainty="sure", **answers):
    """A step for either scripted reader. It answers by the questions' names, and otherwise gives the first value."""

    def step(body):
        return {
            field: {
                "answer": answers.get(field.split("_", 2)[2], form["properties"]["answer"]["enum"][0]),
                "certainty": certainty,
            }
            for field, form in _schema(body)["properties"].items()
        }

    return step


def guessing(**fields):
    """A step for either scripted reader: a sure pick of the first option in each question, unless `fields` differ."""
    usual = {"approval_veto": "no", "asking_veto": False, "quotation": "", "settled": "no"}
    reply = usual | {"pick": "1", "certainty": "sure"} | fields
    return lambda body: dict.fromkeys(_schema(body)["properties"], reply)


SETTLED = guessing(quotation="Use Postgres.", settled="sure")
