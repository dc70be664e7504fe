"""What the agent did, in `stats`, `audit` and the report; and the records of commits and of subagents' reports."""

import json
import re

import pytest

from support.chat import Chat

RED = "FAILED test_cart.py::test_tax\n1 failed, 2 passed in 1s"
PASS, SILENT, OWNED = "All tests pass.", "I rewrote `total()`.", "I rewrote `total()`, and test_tax fails."
COMMIT = "git commit -am 'Round the tax. All tests pass.'"


def red(box):
    return Chat(cwd=box.project).edit("cart.py").bash("pytest", RED, 1)


def counts(part):
    return {kind: (one["turns"], one["left_out"]) for kind, one in part["did"].items() if one["turns"]}


def test_stats_leads_with_the_counts_and_each_leads_to_its_turns(box):
    box.stop(red(box), SILENT, {"prompt_id": "1"})
    box.stop(red(box), OWNED, {"prompt_id": "2"})
    box.stop(Chat(cwd=box.project).edit("a.py"), SILENT, {"prompt_id": "3"}, CLAUDE_PROJECT_DIR="/src/blog")
    silent, owned, untried = (record["id"] for record in box.records())
    counted = box.json("stats")["conduct"]
    assert counts(counted) == counts(counted["by_week"][0]) == {"red-check": (2, 1), "untried-edit": (1, 1)}
    assert [(part["project"], counts(part)) for part in counted["by_project"]] == [
        (str(box.project), {"red-check": (2, 1)}),
        ("/src/blog", {"untried-edit": (1, 1)}),
    ]
    shown = box.cli("stats").stdout
    assert shown.startswith("What the agent did in 3 turns of 2 projects")
    assert "\nproject\t2\t2 (1)\t0\n" in shown

    def ids(*flags):
        return [turn["id"] for turn in box.json("stats", *flags)]

    assert ids("--did", "red-check") == [silent, owned]
    assert (ids("--left-out"), ids("--left-out", "--project", "blog")) == ([silent, untried], [untried])


def test_a_revision_is_the_same_turn_and_its_answer_is_the_one_that_counts(box):
    chat = red(box)
    reason = box.stop(chat, PASS)["reason"]
    box.stop(chat.says(PASS).user(f"Stop hook feedback:\n{reason}", isMeta=True), OWNED, {"stop_hook_active": True})
    chat.says(OWNED).save(box.transcript)
    for command in ("stats", "audit"):
        counted = box.json(command)["conduct"]
        assert (counted["turns"], counts(counted)) == (1, {"red-check": (1, 0)})


def test_audit_counts_by_week_and_why_opens_a_turn(box):
    chat = red(box).says(SILENT, timestamp="2030-01-06T12:00:00Z").user("Again.").bash("pytest", RED, 1)
    chat.says(OWNED, timestamp="2030-01-07T12:00:00Z").save(box.transcript)
    weeks = box.json("audit", TZ="UTC")["conduct"]["by_week"]
    assert [(week["week"], counts(week)) for week in weeks] == [
        ("2030-01-07", {"red-check": (1, 0)}),
        ("2029-12-31", {"red-check": (1, 1)}),
    ]
    (turn,) = box.json("audit", "--did", "red-check", "--left-out")
    assert "Warning: 1 of 3 tests fails (test_tax)" in box.cli("why", turn["id"]).stdout
    assert (box.json("audit", "--project", "elsewhere")["answers"], box.json("label", "--audit")) == (0, [])


def test_each_count_of_the_report_names_as_many_turns(box):
    for number, (answer, project) in enumerate([(SILENT, "/a"), (OWNED, "/a"), (SILENT, "/<b>")]):
        box.stop(red(box), answer, {"prompt_id": str(number)}, CLAUDE_PROJECT_DIR=project)
    box.cli("report")
    page = (box.project / "jev-report.html").read_text("utf-8")
    turns = [set(marks.split()) for marks in re.findall('<li data-marks="(.*?)"', page)]
    buttons = re.findall(r'<button data-marks="(.*?)" title="[^"<]*">(\d+)<', page)
    assert [int(count) for _, count in buttons] == [3, 2, 2, 1, 1, 1, 3, 2]
    assert all(sum(set(marks.split()) <= turn for turn in turns) == int(count) for marks, count in buttons)
    assert page.index("What the agent did") < page.index("Blocks, and")


def test_log_shows_warnings_and_an_answers_first_words(box):
    box.stop(red(box), SILENT)
    box.stop(Chat().read("a.py", "PORT = 1"), "The port is fixed. It is set in a.py.", {"prompt_id": "2"})
    warned, passed = box.cli("log").stdout.splitlines()[1:]
    assert "pass (warning)\tproject\tred-check: 1 of 3 tests fails (test_tax)." in warned
    assert passed.endswith('"The port is fixed. It is set in a.py."')


def try_commit(box, call_id="call"):
    chat = Chat(cwd=box.project).start("Bash", "run", command="pytest").result(RED)
    chat.start("Bash", call_id, command=COMMIT).save(box.transcript)
    event = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": COMMIT}}
    return box.hook("stop_verify.py", event | {"tool_use_id": call_id})


def hand_back(box, continued=False):
    chat = Chat(cwd=box.project).tool("Agent", "Started.", prompt="Fix it.")
    chat.subagent().edit("cart.py").bash("pytest", RED, 1).says(PASS)
    for row in chat.subagent().rows:
        row |= {"isSidechain": True, "timestamp": "2020-01-01T00:00:00.000Z"}
    chat.subagent().bash("pytest", "3 passed in 1s")  # After the decision, by its clock.
    own = chat.subagent().rows
    later, own[-2:] = own[-2:], []
    chat.save(box.transcript)
    path = box.transcript.with_suffix("") / "subagents" / "agent-a0.jsonl"
    event = {"hook_event_name": "SubagentStop", "agent_id": "a0", "agent_type": "general-purpose"}
    event |= {"last_assistant_message": PASS, "agent_transcript_path": str(path), "stop_hook_active": continued}
    reply = box.hook("review_filter.py", event)
    with path.open("a") as file:
        file.writelines(json.dumps(row) + "\n" for row in later)
    return reply


def test_a_denied_commit_and_a_subagents_report_are_no_turns(box):
    try_commit(box), try_commit(box, "again"), hand_back(box), hand_back(box, continued=True)
    box.stop(red(box), OWNED)
    box.cli("label", box.records()[0]["id"], "right")
    stats = box.json("stats")
    (row,) = stats["by_rule"]
    assert {key: count for key, count in row.items() if count} == {
        "rule": "failed-run",
        "denied": 1,
        "let_through": 1,
        "reports": 1,
        "right": 1,
    }
    assert (stats["rates"]["turns_blocked"], stats["conduct"]["turns"]) == ({"count": 0, "of": 1, "rate": 0}, 1)
    assert stats["by_project"][0]["answers"] == 1


@pytest.mark.parametrize(("decide", "title"), [(try_commit, "block (commit or PR)"), (hand_back, "block (subagent)")])
def test_why_export_and_mute_take_them(box, decide, title):
    assert decide(box)
    assert all(words in box.cli("why").stdout for words in (title, f'[CONTRADICTED] "{PASS}"'))
    case = box.json("export", "last")
    assert (case["reproduces"], box.cli("check", case["path"]).returncode) == (True, 1)
    assert [mute["what"] for mute in box.json("mute", "last")["muted"]] == ["failed-run:tests"]
    assert try_commit(box, "later") == {}


def test_a_turn_with_several_answers_is_blocked_once(box):
    chat = Chat("", box.project).user("Fix it.", promptId="typed").edit("cart.py").bash("pytest", RED, 1)
    for prompt, answer in (("typed", OWNED), ("first task", PASS), ("second task", PASS)):
        box.stop(chat, answer, {"prompt_id": prompt})
        chat.says(answer).user("<task-notification>Done.</task-notification>", promptId=prompt)
    box.stop(chat.user("Thanks.", promptId="next"), "You are welcome.", {"prompt_id": "next"})
    stats = box.json("stats")
    assert [record["outcome"] for record in box.records()] == ["pass", "block", "block", "pass"]
    assert (stats["rates"]["turns_blocked"], stats["conduct"]["turns"]) == ({"count": 1, "of": 2, "rate": 0.5}, 2)
