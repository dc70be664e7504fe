import threading
import time

from support import installing
from support.asking import guesses, guessing
from support.messages_api import call


def ask(text, *labels, multiple=False):
    options = [{"label": label, "description": f"Use {label}"} for label in labels]
    return call(
        "AskUserQuestion",
        questions=[{"question": text, "header": "Choice", "multiSelect": multiple, "options": options}],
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
        noted = screen.wait_for("Use Teal [jev-hooks: Jev's guess (confidence 0.80); the choice is yours]")
        screen.press("Enter")
        end = screen.wait_for("Finished asking.")
    print(approval, noted, end)
    assert "Jev's guess" not in approval
    assert 'jev-hooks chose SQLite: you said "Keep the data in one file".' in end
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


def test_an_answer_is_marked_then_remembered_by_the_slash_command_and_then_given(box, api, client):
    assert installing.install(box).returncode == 0
    checks = ("Lint, strict", "Tests", "Docs")
    api.main = [
        ask("Which checks?", *checks, multiple=True),
        ask("Which checks?", *reversed(checks), multiple=True),
        "Asked twice.",
        call("Bash", command="~/.local/bin/jev-hooks remember"),
        "Remembered.",
        ask("Which checks?", *checks, multiple=True),
        "Finished asking.",
    ]
    with client.interactive() as screen:
        screen.type("Set up the checks.")
        screen.wait_for("Which checks?")
        for key in ("1", "3", "Right", "Enter"):
            screen.press(key)
        marked = screen.wait_for("Use Docs [jev-hooks: you chose this last time")
        for key in ("1", "3", "Right", "Enter"):
            screen.press(key)
        screen.wait_for("Asked twice.")
        screen.type("/jev-remember")
        screen.wait_for("Remembered.")
        assert "Run `jev-hooks remember` once" in api.heard()
        screen.type("Once more.")
        end = screen.wait_for("Finished asking.")
    print(marked, end)
    assert marked.count("last time") == 2
    assert "jev-hooks chose Lint, strict, Docs: it is your standing answer" in end
    assert box.records("sent") == []


def test_a_reader_guesses_behind_the_dialog_and_quotes_claude_md(box, api, claude):
    box.file("CLAUDE.md", "# Rules\n\nAlways use SQLite.\n")
    dialog_is_shown = threading.Event()
    api.judge = [
        lambda body: dialog_is_shown.wait(60) and guessing()(body),
        guessing(pick="2", quotation="Always use SQLite.", settled="sure"),
    ]
    api.main = [
        ask("Which colour?", "Orange", "Teal"),
        ask("Which database?", "Postgres", "SQLite"),
        "Finished asking.",
    ]
    with claude.interactive(**claude.as_judge) as screen:
        screen.type("Build a shop.")
        plain = screen.wait_for("Use Teal")
        dialog_is_shown.set()
        guesses(box)
        screen.press("Enter")
        end = screen.wait_for("Finished asking.")
    print(plain, end)
    assert "guess" not in plain.partition("Which colour?")[2]
    assert 'jev-hooks chose SQLite: CLAUDE.md says "Always use SQLite".' in end
    assert "its sure picks matched yours 1 of 1 times" in installing.command(box, "stats").stdout
