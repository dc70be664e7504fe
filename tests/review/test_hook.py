import json
import sys
from pathlib import Path

import jsonschema
import pytest

from jev_hooks.review.catalog import FindingNumbers, thresholds, verdict
from jev_hooks.settings.config import Config
from support.chat import Chat
from support.sandbox import ROOT

SCHEMA = json.loads(Path(__file__).with_name("report_findings.schema.json").read_text())
REMOVED = (
    "\n\n[jev: 1 of the {} findings were removed as false or repeated, on the word of Jev. "
    "Any total or summary here still includes them.]\n"
    '[jev: removed app.py:2 "{}false": see app.py:2 `return a / b` (not in the code, real 0.05)]'
)
SCRIPT = {
    "false": {"real": 0.05, "line": "2"},
    "barely false": {"real": 0.45, "line": "none"},
    "guarded": {"already_handled": 0.9, "line": "none"},
    "remote": {"reachable": 0.1},
    "elsewhere": {"real": 0.05, "outside_veto": 0.9},
    "grave": {"severity": 3},
}


def finding(summary, file="app.py", line=2):
    return {"file": file, "line": line, "summary": summary, "failure_scenario": "It goes wrong."}


@pytest.fixture(autouse=True)
def project(box, judge):
    box.file("app.py", "def div(a, b):\n    return a / b\n")
    judge.script = lambda state: SCRIPT.get(state["finding"]["summary"].removeprefix("important — "), {})


def report(box, findings, **env):
    payload = {
        "hook_event_name": "PreToolUse",
        "tool_name": "ReportFindings",
        "tool_input": {"level": "high", "findings": findings},
    }
    reply = box.hook("review_filter.py", payload, **env)
    updated = reply.get("hookSpecificOutput", {}).get("updatedInput")
    if updated:
        jsonschema.validate(updated, SCHEMA)
        assert updated["level"] == "high"
    return reply, updated and [entry["summary"] for entry in updated["findings"]]


def stop(box, message, payload=(), **env):
    event = {
        "hook_event_name": "SubagentStop",
        "agent_id": "a1",
        "agent_type": "general-purpose",
        "last_assistant_message": message,
    }
    return box.hook("review_filter.py", event | dict(payload), **env)


def hand_back(box, message, **env):
    payload = {
        "hook_event_name": "PreToolUse",
        "tool_name": "SubagentHandback",
        "agent_id": "a1",
        "tool_input": {"message": message},
    }
    return (
        box.hook("review_filter.py", payload, **env)
        .get("hookSpecificOutput", {})
        .get("updatedInput", {})
        .get("message")
    )


def last_review(box):
    """A subagent's report also gets a claim check, which has a record of its own."""
    return [record for record in box.records() if record["hook"] == "review"][-1]


def fenced(*summaries):
    return f"Here they are.\n\n```json\n{json.dumps([finding(summary) for summary in summaries])}\n```\n\nThat is all."


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        ((0.1, 0.1, 0.9, 1, 0.3), ("keep", False, False)),
        ((0.1, 0.1, 0.9, 1, 0.0), ("drop", True, False)),
        ((0.49, 0.9, 0.0, 1, 0.0), ("drop", True, True)),
        ((0.9, 0.1, 0.7, 1, 0.0), ("drop", True, True)),
        ((0.9, 0.1, 0.1, 1, 0.0), ("keep_low", True, False)),
        ((0.5, 0.4, 0.69, 1, 0.0), ("keep", True, True)),
    ],
)
def test_the_verdict_at_the_defaults(numbers, expected):
    found = verdict(FindingNumbers(*numbers), thresholds(Config({})))
    assert (found.action, found.rated, found.weak) == expected


def test_findings_are_dropped_ranked_and_marked_and_nothing_vanishes(box, judge):
    names = ["remote", "false", "plain", "elsewhere", "guarded", "grave", "barely false"]
    reply, summaries = report(box, [finding(name) for name in names], **judge.env)
    assert summaries == [
        "grave",
        "plain",
        "elsewhere [jev: not rated, it depends on code outside the excerpt]",
        "remote [jev: low, hard to reach, reachable 0.10]",
    ]
    assert reply["systemMessage"].splitlines()[:4] == [
        "jev-hooks dropped 3 of 7 review findings, on the word of Jev:",
        '- app.py:2 "false": see app.py:2 `return a / b` (not in the code, real 0.05)',
        '- app.py:2 "guarded": see app.py:1-2 (already handled 0.90)',
        '- app.py:2 "barely false": see app.py:1-2 (not in the code, real 0.45, weak)',
    ]
    assert reply["hookSpecificOutput"]["additionalContext"] == reply["systemMessage"]
    assert {request["state"]["code"] for request in judge.requests} == {"1: def div(a, b):\n2:     return a / b"}
    shown = box.cli("why", reply["systemMessage"].split()[-1].strip("`"), "--brief").stdout
    assert "[drop] app.py:2 guarded" in shown
    assert "already_handled 0.90 (threshold 0.7)" in shown


def test_thirty_two_findings_are_in_flight_together(box, judge):
    judge.delay = 1.5
    report(box, [finding(f"number {n}") for n in range(32)], **judge.env)
    assert judge.most_in_flight == 32


def test_annotate_drops_nothing(box, judge):
    reply, summaries = report(box, [finding("false"), finding("plain")], **judge.env, JEV_REVIEW="annotate")
    assert summaries == ["plain", "false [jev: would drop, not in the code, real 0.05]"]
    assert "systemMessage" not in reply


@pytest.mark.parametrize("env", [{"JEV_REVIEW": "off"}, {"JEV_HOOK": "shadow"}])
def test_off_and_shadow_change_nothing(box, judge, env):
    assert stop(box, fenced("false"), **judge.env | env) == {}
    assert box.stop(Chat(), "Done.") == {}


def test_what_cannot_be_judged_is_kept(box, judge):
    box.file(".env", "A=1\nB=2")
    judge.fails("html")
    _, summaries = report(box, [finding("false"), finding("false", ".env"), finding("false", "../x.py")], **judge.env)
    assert [summary.split(", ")[0] for summary in summaries] == ["false [jev: not rated"] * 3
    assert len(judge.requests) == 1


def test_with_no_key_duplicates_merge_and_missing_places_are_marked(box):
    _, summaries = report(box, [finding("one"), finding("one"), finding("two", "gone.py"), finding("three", line=90)])
    assert summaries == [
        "one",
        "two [jev: not rated, gone.py does not exist]",
        "three [jev: not rated, app.py has 2 lines, so line 90 does not exist]",
    ]
    assert report(box, [finding("four")]) == ({}, None)


def test_a_subagent_is_sent_the_filtered_report_once_and_the_notice_waits_for_the_main_thread(box, judge):
    reply = stop(box, fenced("false", "plain"), **judge.env)
    assert list(reply) == ["decision", "reason"]
    revised = reply["reason"].partition("\n\n")[2]
    assert revised.startswith("Here they are.\n\n```json\n")
    assert revised.endswith("\n```\n\nThat is all." + REMOVED.format(2, ""))
    assert json.loads(revised.split("```")[1].removeprefix("json")) == [finding("plain")]
    assert stop(box, fenced("false", "plain"), {"stop_hook_active": True}, **judge.env) == {}
    assert report(box, [finding("plain")], **judge.env) == ({}, None)
    assert len(judge.requests) == 3
    assert (
        '- app.py:2 "false": see app.py:2 `return a / b`'
        in box.stop(Chat(), "Done.", JEV_CLAIMS="off")["systemMessage"]
    )
    assert box.stop(Chat(), "Done.") == {}


def test_a_hand_back_is_rewritten_and_not_filtered_again_at_its_stop(box, judge):
    message = (
        "Two things:\n\n1. `app.py:2` — important — false\n   More on it.\n2. app.py:1 — important — plain\n\nBye."
    )
    assert hand_back(
        box, message, **judge.env
    ) == "Two things:\n\n2. app.py:1 — important — plain\n\nBye." + REMOVED.format(2, "important — ")
    assert stop(box, message, **judge.env) == {}
    assert len(judge.requests) == 3


@pytest.mark.parametrize(("env", "is_told"), [({}, True), ({"JEV_HOOK": "shadow"}, False)])
def test_a_hand_back_that_is_only_a_list_stays_one_and_its_parent_is_told_once(box, judge, env, is_told):
    def told(session):
        reply = box.hook("background_tell.py", {"hook_event_name": "UserPromptSubmit", "session_id": session})
        return reply.get("hookSpecificOutput", {}).get("additionalContext", "")

    def needs_python():
        return not box.run(["sh", ROOT / "hooks/jev_hooks/needed.sh", "background_tell.py"]).returncode

    message = hand_back(box, json.dumps({"findings": [finding("false"), finding("plain")]}), **judge.env | env)
    assert message == (json.dumps({"findings": [finding("plain")]}) if is_told else None)
    assert (needs_python(), told("another")) == (is_told, "")
    assert ('app.py:2 "false": see app.py:2 `return a / b`' in told("s1")) is is_told
    assert (needs_python(), told("s1")) == (False, "")


def test_items_under_headings_stay_under_them(box, judge):
    message = "## High\n- app.py:2 — important — false\n- app.py:1 — important — plain\n"
    message += "## Low\n- app.py:2 — important — grave"
    assert hand_back(box, message, **judge.env) == message.replace(
        "- app.py:2 — important — false\n", ""
    ) + REMOVED.format(3, "important — ")


@pytest.mark.parametrize(
    ("message", "payload"),
    [
        ("I renamed the function.", {}),
        ("- app.py:1 — defines div\n- app.py:2 — does the division", {}),
        ('```json\n[{"file": "app.py", "description": "The entry point"}]\n```', {}),
        ("```json\n[1, 2]\n```", {}),
        (fenced("false"), {"agent_type": ""}),
        ("- app.py:1 — fixed the bug\n- app.py:2 — added the missing zero guard", {"agent_type": "reviewer"}),
        ("- app.py:1 — a low-level loop\n- app.py:2 — where unhandled errors go", {"agent_type": "Explore"}),
        ('```json\n[{"file": "app.py", "description": "Split it", "priority": 1}]\n```', {"agent_type": "Plan"}),
    ],
)
def test_other_reports_are_left_alone(box, judge, message, payload):
    assert stop(box, message, payload, **judge.env) == {}
    assert judge.requests == []


def test_the_review_command(box, judge):
    listed = [finding("false"), finding("plain")]
    assert box.json("review", stdin=listed, **judge.env)["kept"] == [finding("plain")]
    rows = box.cli(
        "review", box.file("list.json", "\ufeff" + json.dumps({"findings": listed})), **judge.env
    ).stdout.splitlines()
    assert [row.split("\t")[:3] for row in rows[1:]] == [["keep", "app.py:2", "0.95"], ["drop", "app.py:2", "0.05"]]
    assert box.json("review", stdin=f"```json\n{json.dumps(listed)}\n```\n".encode())["kept"] == listed
    for given, cause in {
        b"[1,\n]": "line 1: trailing comma",
        b"{}": "must be a JSON list",
        b'[{"file": "a"}]': "Finding 1 needs",
    }.items():
        done = box.cli("review", stdin=given)
        assert (done.returncode, cause in done.stderr) == (2, True)


def test_a_finding_is_not_lost_with_the_one_above_it_or_as_its_twin(box, judge):
    message = "- app.py:2 — important — false\nFix: nothing.\n  - app.py:1 — important — grave"
    assert hand_back(box, message, **judge.env) == "  - app.py:1 — important — grave" + REMOVED.format(
        2, "important — "
    )
    twins = [{"file": "app.py", "line": 2, "title": "Unchecked", "note": note} for note in ("the id", "the amount")]
    assert box.json("review", stdin=twins)["kept"] == twins


def test_the_list_is_found_after_other_fenced_code(box, judge):
    assert '"summary": "false"' not in hand_back(box, "```python\nx = 1\n```\n" + fenced("false", "plain"), **judge.env)


def test_a_value_from_an_env_file_is_masked_in_a_finding(box, judge):
    Chat().read(".env", "DB_NAME=plainlookingvalue").save(box.transcript)
    report(box, [finding("It hard-codes plainlookingvalue")], **judge.env)
    assert "It hard-codes" in judge.heard
    assert "plainlookingvalue" not in judge.heard + box.stored()


def test_with_no_judge_no_model_call_is_spent_on_a_mark(box):
    message = "- app.py:2 — high — plain\n- gone.py:3 — high — lost"
    assert stop(box, message) == {}
    assert stop(box, message + "\n- app.py:2 — high — plain", {"agent_id": "a2", "session_id": "s2"})["decision"]
    assert hand_back(box, message.replace("plain", "other")).endswith("[jev: not rated, gone.py does not exist]")


def test_no_model_call_is_spent_on_saying_that_a_finding_was_not_rated(box, judge):
    assert stop(box, fenced("elsewhere", "plain"), **judge.env) == {}
    judge.fails("html")
    assert stop(box, fenced("false"), {"agent_id": "a2"}, **judge.env) == {}


def test_a_report_of_which_no_place_is_here_is_not_marked(box):
    assert hand_back(box, "- cmd/main.go:2 — high — it leaks\n- /far/run.go:3 — low — it is slow") is None
    assert "line 9 does not exist" in hand_back(box, "- app.py:9 — high — it leaks")


def test_why_a_report_is_left_alone_is_logged(box, judge):
    stop(box, "- app.py:2 — important — false\n" + "x" * 45_000, **judge.env)
    assert last_review(box)["reason"] == "the report is over 45,000 characters long"


MAIN_REVIEW = """\
# Vuln 1: Division: `app.py:2`
* Severity: High
* Description: it is false.

# Vuln 2: Types: `app.py:1`
* Severity: Medium
* Description: any value is accepted.
"""


def main_stop(box, chat, answer, **env):
    chat.save(box.transcript)
    return box.hook("review_filter.py", {"hook_event_name": "Stop", "last_assistant_message": answer}, **env)


def test_a_review_in_the_main_thread_is_only_commented_on_and_only_once(box, judge):
    judge.script = lambda state: {"real": 0.05, "line": "2"} if "false" in str(state["finding"]) else {}
    reply = main_stop(box, Chat("Look at it."), MAIN_REVIEW, **judge.env)
    assert list(reply) == ["systemMessage"]
    assert reply["systemMessage"].splitlines()[:2] == [
        "jev-hooks: Jev says the code refutes 1 of 2 review findings:",
        '- app.py:2 "Vuln 1: Division: `app.py:2`": see app.py:2 `return a / b` (not in the code, real 0.05)',
    ]
    assert main_stop(box, Chat("Look at it."), MAIN_REVIEW, **judge.env) == {}
    assert len(judge.requests) == 3


def test_a_plain_review_is_known_by_the_prompt_and_a_fixed_finding_is_not_called_false(box, judge):
    judge.answers(real=0.05, line="none")
    answer = "1. `app.py:2` — the divisor is never checked."
    assert main_stop(box, Chat("What does it do?"), answer, **judge.env) == {}
    assert main_stop(box, Chat("Review this", box.project).edit("app.py"), answer, **judge.env) == {}
    assert judge.requests == []
    assert "see app.py:1-2 " in main_stop(box, Chat("Review this"), answer + " Ever.", **judge.env)["systemMessage"]


@pytest.mark.parametrize(
    ("with_judge", "answer", "unwanted"),
    [
        (False, MAIN_REVIEW, "jev_hooks.review.events"),
        (True, "All done.", "jev_hooks.review.events"),
        (True, "It is defined at app.py:1.", "markdown_it"),
    ],
)
def test_an_ordinary_stop_loads_little_and_logs_nothing(box, judge, with_judge, answer, unwanted):
    payload = {"hook_event_name": "Stop", "last_assistant_message": answer}
    command = [sys.executable, "-X", "importtime", ROOT / "hooks/review_filter.py"]
    done = box.run(command, payload, **(judge.env if with_judge else {}))
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "jev_hooks.review.catalog" in imported
    assert not imported & {unwanted, "httpx"}
    assert (done.stdout, box.records()) == ("", [])


def test_a_partial_path_is_settled_by_what_the_subagent_read(box, judge):
    box.file("a/util.py", "in_a = 1\n")
    box.file("b/util.py", "in_b = 1\n")
    chat = Chat(cwd=box.project).tool("Agent", "Started.", description="Review it")
    chat.subagent().read("b/util.py", "in_b = 1")
    for row in chat.subagent().rows:
        row["isSidechain"] = True
    own = chat.save(box.transcript).with_suffix("") / "subagents" / "agent-a0.jsonl"
    stop(box, "- util.py:1 — high — it is wrong", {"agent_transcript_path": str(own)}, **judge.env)
    assert [request["state"]["code"] for request in judge.requests] == ["1: in_b = 1"]


@pytest.mark.parametrize("line", [0, 5, 6])
def test_a_finding_whose_function_holds_a_hidden_secret_is_never_dropped(box, judge, line):
    box.file(
        "db.py",
        "def size():\n    return 4\n\ndef connect():\n    return db.open(\n        password='Walnut!Harbor42')\n",
    )
    kept = box.json("review", stdin=[finding("false", "db.py", line), finding("false", "db.py", 2)], **judge.env)
    assert [one["why"] for one in kept["findings"]] == [
        "its code holds a secret, which the judge does not see",
        "not in the code, real 0.05",
    ]
    assert "Walnut" not in judge.heard + box.stored()


def test_a_finding_about_a_secret_that_is_defined_elsewhere_is_never_dropped(box, judge):
    box.file("db.py", "PASSWORD = 'Walnut!Harbor42'\n\ndef connect():\n    return db.open(PASSWORD)\n")
    judge.answers(real=0.05)
    listed = [finding("It connects with a hard-coded value", "db.py", 4)]
    assert box.json("review", stdin=listed, **judge.env)["kept"] == listed


def test_nothing_is_dropped_that_cannot_be_logged(box, judge):
    env = judge.env
    (box.state / "log.jsonl").mkdir(parents=True)
    listed, marked = [finding("false"), finding("plain")], "false [jev: would drop, not in the code, real 0.05]"
    reply, summaries = report(box, listed, **env)
    assert summaries == ["plain", marked]
    assert "jev-hooks dropped" not in reply["systemMessage"]
    assert marked in hand_back(box, fenced("false", "second"), **env)
    assert marked in stop(box, fenced("false", "third"), {"agent_id": "a2"}, **env)["reason"]
    assert box.json("review", stdin=listed, **env)["kept"] == listed[::-1]
    assert len(report(box, listed, **env, JEV_HOOKS_HOME=str(box.file("plain", "") / "state"))[1]) == 2


def test_a_dropped_finding_is_logged_as_it_was_given(box, judge):
    given = finding("false") | {"suggestion": "Return None.", "more": {"cwe": [369]}}
    box.json("review", stdin=[given | {"password": "Walnut!Harbor42"}], **judge.env)
    assert box.records()[-1]["findings"][0]["given"] == given | {"password": "[REDACTED]"}
    item = "- app.py:2 — important — false\n  ```\n  div(1, 0)\n  ```"
    hand_back(box, item, **judge.env)
    assert last_review(box)["findings"][0]["given"] == item


def test_jev_merges_a_rewording_only_when_it_is_sure(box, judge):
    repeats = {"reworded": ("same_as_1", 0.95), "doubtful": ("same_as_1", 0.6)}
    judge.script = lambda state: {"repeats": repeats.get(state["finding"]["summary"], "different")}
    reply, summaries = report(box, [finding(name) for name in ("first", "reworded", "doubtful", "other")], **judge.env)
    assert summaries == ["first", "doubtful", "other"]
    assert '- app.py:2 "reworded": merged into app.py:2 "first"' in reply["systemMessage"]


def test_a_finding_is_not_merged_into_one_that_is_dropped(box, judge):
    judge.script = lambda state: SCRIPT.get(state["finding"]["summary"], {"repeats": "same_as_1"})
    assert report(box, [finding("false"), finding("reworded")], **judge.env)[1] == ["reworded"]


def test_a_report_that_was_revised_for_another_hook_is_rated(box, judge):
    assert stop(box, fenced("plain"), **judge.env) == {}
    assert "removed app.py:2" in stop(box, fenced("plain", "false"), {"stop_hook_active": True}, **judge.env)["reason"]


def test_a_folder_that_is_no_path_is_skipped(box, judge):
    assert stop(box, json.dumps([finding("false")]), {"cwd": f"{box.project}\0"}, **judge.env) == {}
    assert (box.records()[0]["outcome"], box.records()[0]["reason"]) == ("skip", "the folder's name is no path")
