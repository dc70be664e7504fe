"""One settled design question, and what a reader replies to any questions."""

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


def is_answered(reply):
    return reply.get("hookSpecificOutput", {}).get("permissionDecision") == "allow"


def saying(certainty="sure", **answers):
    """A step for either scripted reader. It answers by the questions' names, and otherwise gives the first value."""

    def step(body):
        schema = (
            body["tools"][0]["input_schema"] if "tools" in body else body["response_format"]["json_schema"]["schema"]
        )
        return {
            field: {
                "answer": answers.get(field.split("_", 2)[2], form["properties"]["answer"]["enum"][0]),
                "certainty": certainty,
            }
            for field, form in schema["properties"].items()
        }

    return step


SETTLED = saying(settled="yes")
