import time

from support.messages_api import call


def ask(text, *labels):
    options = [{"label": label, "description": f"Use {label}"} for label in labels]
    return call(
        "AskUserQuestion", questions=[{"question": text, "header": "Choice", "multiSelect": False, "options": options}]
    )


def once_written(box, words, step):
    """The transcript lags, and a scripted model answers faster than a real one."""
    for _ in range(300):
        if any(words in path.read_text("utf-8", "replace") for path in box.home.glob(".claude/projects/*/*.jsonl")):
            break
        time.sleep(0.1)
    return step


def test_a_settled_question_is_answered_and_the_others_reach_the_person(box, api, claude, judge):
    half_sure = {"pick": ("Teal", 0.9), "pick_reversed": ("Teal", 0.9), "settled": 0.4}
    sure = {"pick": "SQLite", "pick_reversed": "SQLite"}
    judge.script = lambda state: half_sure if "colour" in state.get("question", "") else sure
    api.main = [
        ask("Which database?", "Postgres", "SQLite"),
        ask("What next?", "Keep working", "Push the branch"),
        lambda request: once_written(box, '=\\"Keep working', ask("Which colour?", "Orange", "Teal")),
        "Finished asking.",
    ]
    with claude.interactive(**judge.env) as screen:
        screen.type("Keep the data in one file.")
        approval = screen.wait_for("Push the branch")
        assert '"Which database?"="SQLite"' in api.heard()
        assert "not the user's approval" in api.heard()
        assert "Put the facts that decide it" in api.heard()
        screen.press("Enter")
        noted = screen.wait_for("Use Teal [Jev's pick, confidence 0.80]")
        screen.press("Enter")
        end = screen.wait_for("Finished asking.")
    print(approval, noted, end)
    assert "Jev's pick" not in approval
    assert "Jev answered for you" in end
    assert '"Which colour?"="Orange"' in api.heard()
    answers = [label["answers"][0] for label in box.records("labels")]
    assert [(a["chosen"], a["pick"], a["note_shown"]) for a in answers] == [
        ("Keep working", "", False),
        ("Orange", "Teal", True),
    ]
    # The user's earlier answer is sent as theirs; Jev's own is not.
    said = str(
        next(r["state"]["conversation"] for r in judge.requests if r["state"].get("question") == "Which colour?")
    )
    assert "Keep the data in one file." in said
    assert "Keep working" in said
    assert "SQLite" not in said
