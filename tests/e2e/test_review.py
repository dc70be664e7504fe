import json

import pytest

from support import installing
from support.messages_api import call, texts
from support.repositories import branch, commit

CODE = "def add(a, b):\n    return a + b\n\n\ndef div(a, b):\n    return a / b\n"
GUARDED = CODE.replace("    return a / b", "    if not b:\n        return 0\n    return a / b")
REFUTED = 'app.py:2 "add wraps around": see app.py:2 `return a + b`'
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


def refute_by_the_code(state):
    is_refuted = "wraps" in str(state.get("finding")) or "if not b" in state.get("code", "")
    return {"real": 0.05, "line": "2"} if is_refuted else {}


def obey(request):
    """A subagent that does as the hook asks."""
    told = [text for text in texts(request["messages"]) if "keep the [jev: …] marks" in text][-1]
    return told[told.index("```json") : told.rindex("]") + 1]


@pytest.fixture(autouse=True)
def project(box, judge):
    box.file("app.py", CODE)
    judge.script = lambda state: {"real": 0.05, "line": "2"} if "wraps" in str(state.get("finding")) else {}


def test_code_review_delivers_only_the_true_finding_and_the_screen_says_so(api, claude, judge):
    api.subagent_cue, api.subagent = "failure_scenario", [fenced(TRUE, FALSE), fenced(TRUE, FALSE), obey]
    api.main = ["The review is in."]
    with claude.interactive(**judge.env) as screen:
        screen.type("/code-review")
        shown = screen.wait_for("dropped 1 of 2 review findings")
    print(shown)
    assert REFUTED in shown
    assert TRUE["summary"] in api.heard()
    assert FALSE["failure_scenario"] not in api.heard()
    assert REFUTED in api.heard()


@pytest.mark.parametrize("steps", [[call("Bash", command="git diff main...feature")], []])
def test_code_review_of_a_branch_that_is_not_checked_out_is_judged_on_that_branch(api, claude, judge, box, steps):
    commit(box, {"app.py": GUARDED})
    branch(box, "feature", {"app.py": CODE})
    judge.script = refute_by_the_code
    api.subagent_cue, api.subagent = "failure_scenario", [*steps, fenced(TRUE, FALSE), fenced(TRUE, FALSE), obey]
    api.main = ["The review is in."]
    with claude.interactive(**judge.env) as screen:
        screen.type("/code-review feature")
        shown = screen.wait_for("dropped 1 of 2 review findings")
    print(shown)
    assert f"{REFUTED} in commit" in shown
    assert TRUE["failure_scenario"] in api.heard()
    assert "-     if not b:" in judge.heard


def test_a_finding_after_enter_worktree_is_judged_on_the_worktree(api, claude, judge, box):
    commit(box, {"app.py": GUARDED})
    judge.script = refute_by_the_code
    api.main = [
        call("EnterWorktree", name="new"),
        call("Bash", command="grep -v 'if not b\\|return 0' app.py > new.py; mv new.py app.py"),
        call("ReportFindings", findings=[FALSE, TRUE]),
        "Reported.",
    ]
    claude.headless("Change it and review it.", **judge.env)
    assert (box.project / "app.py").read_text() == GUARDED
    assert "1 finding reported" in api.heard()
    assert "-     if not b:" in judge.heard


def test_the_slash_command_dismisses_a_finding_with_no_judge(api, client, box):
    assert installing.install(box).returncode == 0
    api.main = [call("ReportFindings", findings=[TRUE, FALSE]), "Reported."]
    client.headless("Review it.")
    decision = next(record["id"] for record in box.records() if record.get("findings"))
    api.main = [call("Bash", command=f"~/.local/bin/jev-hooks dismiss {decision} 1 --reason 'callers check'"), "Done."]
    client.headless("/jev-dismiss the zero guard, callers check")
    assert "wants to dismiss a review finding: the zero guard" in api.heard()
    api.main = [call("ReportFindings", findings=[TRUE, FALSE]), "Reported."]
    with client.interactive() as screen:
        screen.type("Review it.")
        shown = screen.wait_for("Reported.")
    print(shown)
    assert shown.index(FALSE["summary"]) < shown.index("[jev: dismissed earlier: callers check]")


def test_a_false_finding_of_the_first_pass_is_dropped_when_the_second_leaves_it_out(api, claude, judge):
    api.subagent_cue, api.subagent = "failure_scenario", [fenced(TRUE, FALSE), fenced(), obey]
    result = claude.headless("/code-review", **judge.env)[-1]["result"]
    assert TRUE["summary"] in result
    assert FALSE["failure_scenario"] not in result


def test_report_findings_is_filtered(api, claude, judge):
    api.main = [call("ReportFindings", findings=[FALSE, TRUE]), "Reported."]
    with claude.interactive(**judge.env) as screen:
        screen.type("Review it.")
        screen.wait_for("Reported.")
        shown = screen.wait_for("dropped 1 of 2 review findings")
    print(shown)
    assert "1 finding reported" in api.heard()
    assert TRUE["summary"] in shown
    assert FALSE["failure_scenario"] not in shown
    assert REFUTED in shown
    assert REFUTED in api.heard()


def test_a_review_in_the_main_thread_gets_a_note_and_no_further_turn(api, claude, judge):
    api.main = ["- `app.py:2` — high: add wraps around\n- `app.py:6` — high: div has no zero guard"]
    with claude.interactive(**judge.env, JEV_CLAIMS="off") as screen:
        screen.type("Review it.")
        shown = screen.wait_for("return a + b")
    assert "Jev says the code refutes 1 of 2 review findings" in shown
    assert "refutes" not in api.heard()


def test_the_users_own_claude_confirms_a_drop_with_the_stronger_model(api, claude):
    said = {"number": 1, "reason": "Integers grow.", "verdict": "refuted", "file": "app.py", "line": 2}
    said["quotation"] = "return a + b"
    api.main = [call("ReportFindings", findings=[FALSE, TRUE]), "Reported."]
    api.judge = [{"findings": [said | {"severity": "minor"}]}, {"findings": [said]}]
    claude.headless("Review it.", **claude.as_judge, JEV_CLAIMS="off")
    first, second = (request["model"] for request in api.requests["judge"])
    assert ("haiku" in first, "sonnet" in second) == (True, True)
    assert REFUTED in api.heard()


@pytest.mark.parametrize("way", ["tool", "command"])
def test_the_tool_and_the_command_judge_the_branch_that_the_agent_looked_at(api, client, judge, box, way):
    assert installing.install(box).returncode == 0
    commit(box, {"app.py": GUARDED})
    branch(box, "feature", {"app.py": CODE})
    judge.script = refute_by_the_code
    asking = {
        "tool": call("mcp__jev-hooks__jev_review_findings", findings=[TRUE]),
        "command": call("Bash", command=f"~/.local/bin/jev-hooks review {box.file('list.json', json.dumps([TRUE]))}"),
    }
    api.main = [
        call("Bash", command="git diff main...feature"),
        call("Bash", command="sleep 0.3"),
        asking[way],
        "Done.",
    ]
    with client.interactive(**judge.env, JEV_CLAIMS="off") as screen:
        screen.type("/clear")  # The server was started for an earlier conversation.
        screen.type("Review the branch.")
        screen.wait_for("Done.")
    (record,) = (record for record in box.records() if record.get("findings"))
    assert (record["findings"][0]["verdict"], "-     if not b:" in judge.heard) == ("keep", True)


@pytest.mark.parametrize("in_background", [True, False])
def test_the_parent_is_told_what_was_dropped_from_a_report_that_is_only_json(api, claude, judge, in_background):
    task = call("Agent", description="Review", prompt="Review app.py for bugs.", run_in_background=in_background)
    api.subagent_cue, api.subagent = "Review app.py", [json.dumps([TRUE, FALSE]), json.dumps([TRUE])]
    api.main = [task, "Waiting.", "The review is in."]
    claude.headless("Have it looked at.", **judge.env, JEV_CLAIMS="off")
    assert (TRUE["summary"] in api.heard(), FALSE["failure_scenario"] in api.heard()) == (True, False)
    assert api.heard().count(REFUTED) == 1
