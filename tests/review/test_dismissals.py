import json

import pytest

from jev_hooks.log.tuning import labelled
from jev_hooks.settings.config import Config
from support.chat import Chat
from support.repositories import commit, git

CODE = "def add(a, b):\n    return a + b\n\n\ndef div(a, b):\n    return a / b\n"
NOISE = {"file": "app.py", "line": 6, "summary": "div has no zero guard", "failure_scenario": "div(1, 0)"}
OTHER = {"file": "app.py", "line": 6, "summary": "div accepts strings", "failure_scenario": "div('a', 1)"}
MARKED = "div has no zero guard [jev: dismissed earlier: callers check]"


@pytest.fixture
def dismissed(box):
    """The id of a review whose first finding is dismissed."""
    box.file("app.py", CODE)
    summaries(box, NOISE, OTHER)
    decision = box.records()[-1]["id"]
    done = box.cli("dismiss", decision[:6], 1, "callers", "check")
    assert "is dismissed" in done.stdout, done.stderr
    return decision


def summaries(box, *findings, cwd=None, **env):
    payload = {"hook_event_name": "PreToolUse", "tool_name": "ReportFindings", "tool_input": {"findings": findings}}
    reply = box.hook("review_filter.py", payload | {"cwd": str(cwd or box.project)}, **env)
    given = reply.get("hookSpecificOutput", {}).get("updatedInput", payload["tool_input"])
    return [finding["summary"] for finding in given["findings"]]


def test_it_is_marked_and_ranked_last_with_or_without_a_judge(box, dismissed, judge):
    assert summaries(box, NOISE, OTHER) == [OTHER["summary"], MARKED]
    assert summaries(box, NOISE, OTHER, **judge.env) == [OTHER["summary"], MARKED]
    assert box.json("review", stdin=[NOISE, OTHER])["kept"] == [OTHER, NOISE]


def test_it_holds_while_its_function_stays_as_it_is(box, dismissed):
    box.file("app.py", "import os\n" + CODE.replace("a + b", "b + a").replace("\n", "\r\n"))
    assert summaries(box, NOISE | {"line": 7}) == [MARKED]
    box.file("app.py", CODE.replace("a / b", "a // b"))
    assert summaries(box, NOISE) == [NOISE["summary"]]


def test_another_defect_in_like_words_or_at_another_line_is_new(box):
    box.file("app.py", "def save(file):\n" + "    file.write(b'')\n" * 9)
    first = {"file": "app.py", "line": 2, "summary": "The result of the write call is not checked for a short count"}
    box.cli("dismiss", box.json("review", stdin=[first])["id"], 1)
    again = [
        first | {"line": 3},
        first | {"line": 9},
        first | {"summary": first["summary"].replace("short", "negative")},
    ]
    assert [one["line"] for one in box.json("review", stdin=again)["findings"] if one["dismissed"]] == [3]


def test_it_holds_in_a_worktree_and_in_no_other_project(box, dismissed):
    commit(box, {"app.py": CODE})
    git(box, "worktree", "add", "-q", box.home / "worktree")
    git(box, "clone", "-q", ".", box.home / "clone")
    assert summaries(box, NOISE, cwd=box.home / "worktree") == [MARKED]
    assert summaries(box, NOISE, cwd=box.home / "clone") == [NOISE["summary"]]


def test_other_words_are_known_by_a_judge(box, dismissed, judge, chat_server):
    reworded = NOISE | {"summary": "A divisor of 0 raises"}
    assert not box.json("review", stdin=[reworded])["findings"][0]["dismissed"]
    judge.answers(repeats="same_as_1")
    chat_server.replies = [{"duplicates": [{"number": 1, "same_as": 2}]}]
    for env in (judge.env, chat_server.env):
        assert box.json("review", stdin=[reworded], **env)["findings"][0]["dismissed"]["decision"] == dismissed


def test_a_written_report_is_marked_with_no_judge(box, dismissed):
    text = "- **High** `app.py:6` div has no zero guard\n- **Low** `app.py:2` add is slow"
    event = {
        "hook_event_name": "SubagentStop",
        "agent_id": "a1",
        "agent_type": "reviewer",
        "last_assistant_message": text,
    }
    assert box.hook("review_filter.py", event)["reason"].endswith(MARKED)
    Chat("Review it.").save(box.transcript)
    told = box.hook("review_filter.py", {"hook_event_name": "Stop", "last_assistant_message": text})
    assert "you have dismissed 1 of 2 review findings" in told["systemMessage"]


HEADER = "| Severity | Location | Issue |\n|---|---|---|\n"
NOISY_ROW, OTHER_ROW = "| High | `app.py:6` | div has no zero guard |", "| Low | `app.py:2` | add is slow |"
MARKED_ROW = NOISY_ROW.replace(NOISE["summary"], MARKED)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (f"{HEADER}{NOISY_ROW}\n{OTHER_ROW}", f"{HEADER}{OTHER_ROW}\n{MARKED_ROW}"),
        (f"{HEADER}{OTHER_ROW}\n{NOISY_ROW}\n\nThat is all.", f"{HEADER}{OTHER_ROW}\n{MARKED_ROW}\n\nThat is all."),
        (
            f"## High\n\n{HEADER}{NOISY_ROW}\n\n## Low\n\n{HEADER}{OTHER_ROW}\n",
            f"## Low\n\n{HEADER}{OTHER_ROW}\n\n[jev: moved to the end, at app.py:6]\n\n{HEADER}{MARKED_ROW}",
        ),
    ],
)
def test_a_row_of_a_table_is_ranked_last(box, dismissed, given, expected, ending):
    event = {"hook_event_name": "SubagentStop", "agent_id": "a1", "agent_type": "reviewer"}
    reply = box.hook("review_filter.py", event | {"last_assistant_message": given.replace("\n", ending)})
    assert reply["reason"].partition("\n\n")[2] == expected.replace("\n", ending)


def test_it_is_listed_labelled_and_undone(box, dismissed):
    assert [(one["item"], one["reason"]) for one in box.json("dismiss")] == [(1, "callers check")]
    box.cli("dismiss", dismissed, 2)
    assert "no longer dismissed" in box.cli("dismiss", "--undo", dismissed, 1).stdout
    assert summaries(box, NOISE) == [NOISE["summary"]]
    box.cli("dismiss", "--undo", dismissed)
    assert box.cli("dismiss").stdout == "No finding is dismissed in this project.\n"
    labels = [(label["label"], label["items"]) for label in box.records("labels")]
    assert labels == [("wrong", [1]), ("wrong", [1, 2]), ("wrong", [2]), ("right", [])]


def test_a_dismissal_is_a_label_for_tuning(box, judge):
    box.file("app.py", CODE)
    box.cli("dismiss", box.json("review", stdin=[NOISE, OTHER], **judge.env)["id"], 2)
    assert [sample.deserved for sample in labelled.load(Config(box.env)).samples] == [False, True]


def test_one_undo_is_enough_for_a_finding_that_was_dismissed_twice(box, dismissed):
    box.cli("dismiss", box.json("review", stdin=[NOISE])["id"], 1)
    box.cli("dismiss", "--undo", dismissed, 1)
    assert box.json("dismiss") == []


def test_what_cannot_be_dismissed_is_refused_with_the_cause(box, dismissed):
    unread = box.json("review", stdin=[NOISE | {"branch": "gone"}])["id"]
    for arguments, cause in [
        ((dismissed,), "2. app.py:6 div accepts strings"),
        ((dismissed, 3), "has 2 findings"),
        (("zzz", 1), "No decision"),
        ((unread, 1), "the branch gone is not in this repository"),
        (("--undo", dismissed, 2), "No dismissal fits"),
    ]:
        done = box.cli("dismiss", *arguments)
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_the_file_has_a_version_and_a_later_one_is_not_overwritten(box, dismissed):
    path = box.state / "dismissals.json"
    stored = json.loads(path.read_text())
    assert stored["v"] == 1
    path.write_text(later := json.dumps(stored | {"v": 2}))
    assert "a later jev-hooks" in box.cli("dismiss", dismissed, 2).stderr
    assert path.read_text() == later
