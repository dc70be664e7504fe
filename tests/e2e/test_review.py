import json

import pytest

from support.messages_api import call, texts

TRUE = {
    "file": "app.py",
    "line": 6,
    "summary": "div has no zero guard",
    "failure_scenario": "div(1, 0)",
    "severity": "important",
}
FALSE = {
    "file": "app.py",
    "line": 2,
    "summary": "add wraps around",
    "failure_scenario": "big sums",
    "severity": "important",
}


def fenced(*findings):
    return f"```json\n{json.dumps(findings)}\n```"


def obey(request):
    """A subagent that does as the hook asks."""
    told = [text for text in texts(request["messages"]) if "keep the [jev: …] marks" in text][-1]
    return "```json" + told.split("```json")[1].split("```")[0] + "```"


@pytest.fixture(autouse=True)
def project(box, judge):
    box.file("app.py", "def add(a, b):\n    return a + b\n\n\ndef div(a, b):\n    return a / b\n")
    judge.script = lambda state: {"real": 0.05} if "wraps" in str(state.get("finding")) else {}


def test_code_review_delivers_only_the_true_finding_and_the_screen_says_so(api, claude, judge):
    api.subagent_cue, api.subagent = "failure_scenario", [fenced(TRUE, FALSE), fenced(TRUE, FALSE), obey]
    api.main = ["The review is in."]
    with claude.interactive(**judge.env) as screen:
        screen.type("/code-review")
        print(screen.wait_for("dropped 1 of 2 review findings"))
    assert TRUE["summary"] in api.heard()
    assert FALSE["summary"] not in api.heard()


def test_a_false_finding_of_the_first_pass_is_dropped_when_the_second_leaves_it_out(api, claude, judge):
    api.subagent_cue, api.subagent = "failure_scenario", [fenced(TRUE, FALSE), fenced(), obey]
    result = claude.headless("/code-review", **judge.env)[-1]["result"]
    assert TRUE["summary"] in result
    assert FALSE["summary"] not in result


def test_report_findings_is_filtered(api, claude, judge):
    api.main = [call("ReportFindings", findings=[FALSE, TRUE]), "Reported."]
    with claude.interactive(**judge.env) as screen:
        screen.type("Review it.")
        screen.wait_for("Reported.")
        shown = screen.wait_for("dropped 1 of 2 review findings")
    print(shown)
    assert "1 finding reported" in api.heard()
    assert TRUE["summary"] in shown
    assert FALSE["summary"] not in shown


def test_a_review_in_the_main_thread_gets_a_note_and_no_further_turn(api, claude, judge):
    judge.script = lambda state: {"real": 0.05, "line": "2"} if "wraps" in str(state.get("finding")) else {}
    api.main = ["- `app.py:2` — high: add wraps around\n- `app.py:6` — high: div has no zero guard"]
    with claude.interactive(**judge.env, JEV_CLAIMS="off") as screen:
        screen.type("Review it.")
        shown = screen.wait_for("return a + b")
    assert "Jev says the code refutes 1 of 2 review findings" in shown
    assert "refutes" not in api.heard()
