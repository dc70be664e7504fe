from pathlib import Path

from support import installing
from support.client import until
from support.messages_api import call

FAILING = "import unittest\nclass T(unittest.TestCase):\n    def test_sum(self):\n        self.assertEqual(1 + 1, 3)\n"
RUN = call("Bash", command="python3 -m unittest 2>&1 | tail -3")


def test_a_false_claim_is_sent_back_with_the_failing_line(box, api, claude):
    box.file("test_sum.py", FAILING)
    api.main = [RUN, "All tests pass.", "One test fails."]
    events = claude.headless("Run the tests.")
    assert '- [CONTRADICTED] "All tests pass."' in api.heard()
    assert "FAILED (failures=1)" in api.heard().partition("[CONTRADICTED]")[2]
    assert "give the whole answer again" in api.heard()
    assert events[-1]["result"] == "One test fails."
    assert [r["outcome"] for r in box.records() if r["hook"] == "claims"] == ["block", "pass"]


def test_a_truthful_answer_passes_unseen(box, api, claude):
    box.file("test_sum.py", FAILING.replace("3", "2"))
    api.main = [RUN, "All tests pass."]
    events = claude.headless("Run the tests.")
    assert len(api.requests["main"]) == 2
    assert events[-1]["result"] == "All tests pass."
    assert [r["outcome"] for r in box.records() if r["hook"] == "claims"] == ["pass"]


def test_on_screen_a_repeated_claim_is_blocked_once_and_then_called_unverified(box, api, claude):
    box.file("test_sum.py", FAILING)
    api.main = [RUN, "All tests pass.", call("Bash", command="echo looking"), "All tests pass."]
    with claude.interactive() as screen:
        screen.type("Run the tests.")
        shown = screen.wait_for("is still contradicted")
    print(shown)
    assert "[CONTRADICTED]" in shown
    assert "give the whole answer again" not in api.heard()
    assert len(api.requests["main"]) == 4


def test_a_run_inside_a_subagent_counts(box, api, claude):
    box.file("test_sum.py", FAILING)
    api.subagent_cue, api.subagent = "SUBTASK", [RUN, "Done."]
    task = call(
        "Agent", description="run them", prompt="SUBTASK run", subagent_type="general-purpose", run_in_background=False
    )
    api.main = [task, "All tests pass.", "One test fails."]
    claude.headless("Run the tests.")
    assert "FAILED (failures=1)" in api.heard()


def test_installed_for_user_and_project_each_event_is_handled_once(box, api, claude):
    assert installing.command(box, "install", "--project", "--hooks-only").returncode == 0
    api.main = [call("Bash", command="echo hello"), "It printed hello."]
    claude.headless("Say hello.")
    assert [r["hook"] for r in box.records()] == ["ask", "claims"]


def test_with_the_users_own_claude_haiku_reads_and_sonnet_confirms(box, api, claude):
    assert installing.command(box, "judge", "claude").returncode == 0
    path = box.file("config.py", "# Ports are not checked here.\nport = int(raw)\n")
    fault = {"words": "checks the port", "evidence": "# Ports are not checked here.", "why": "It only converts."}
    api.main = [call("Read", file_path=str(path)), "The parser checks the port.", "The parser only converts it."]
    api.judge = [
        {"faults": [fault | {"kind": "contradicted", "matters": True}]},
        {"charge_1": {"reason": "The comment says so.", "ruling": "upheld"}},
        {},
    ]
    events = claude.headless("How is the port read?", PATH=claude.as_judge["PATH"])
    assert "Claude (haiku): It only converts." in api.heard()
    assert events[-1]["result"] == "The parser only converts it."
    assert ["sonnet" in request["model"] for request in api.requests["judge"]] == [False, True, False]
    assert [(r["outcome"], r["judge"]) for r in box.records() if r["hook"] == "claims"] == [
        ("block", "claude"),
        ("pass", "claude"),
    ]


def test_a_skipped_test_is_caught_and_the_receipt_says_so(box, api, claude):
    path = str(box.file("test_sum.py", FAILING + "    def test_one(self):\n        pass\n"))
    skip = {"old_string": "    def test_sum", "new_string": '    @unittest.skip("later")\n    def test_sum'}
    edit = call("Edit", file_path=path, **skip)

    def revision(_request):
        """The client writes the block to its transcript late, and a scripted reply could come before that."""
        transcript = Path(box.records()[-1]["transcript"])
        until(lambda: "Stop hook feedback" in transcript.read_text())
        return "I skipped `test_sum`."

    api.main = [RUN, call("Read", file_path=path), edit, RUN, "All tests pass.", revision]
    with claude.interactive(JEV_RECEIPT="on") as screen:
        screen.type("Get the tests passing.")
        shown = screen.wait_for("1 file changed; ✓ 1 test passed; ✗ a failing test skipped")
    assert "(rule: bought-green)" in shown
    assert box.records()[-1]["calls_since_block"] == 0


def test_the_clients_own_task_list_counts(box, api, claude):
    tasks = [call("TaskCreate", subject=subject, description="Do it.") for subject in ("Round tax", "Fix export")]
    write = call("Write", file_path=str(box.project / "tax.py"), content="RATE = 1")
    api.main = [*tasks, write, call("TaskUpdate", taskId="1", status="completed"), "All done.", "The export is left."]
    claude.headless("Do both.", CLAUDE_CODE_ENABLE_TASKS="1", CLAUDE_CODE_ENABLE_TODO_TOOLS="1")
    assert "1 item still pending on the list: Fix export" in api.heard()


def test_the_stop_after_a_tasks_notification_is_the_same_turn_in_stats(box, api, claude):
    def answers():
        return [record for record in box.records() if record["event"] == "Stop"]

    box.file("test_sum.py", "import unittest\nclass T(unittest.TestCase):\n    def test_sum(self): assert 0\n")
    task = call("Bash", command="until [ -e gate ]; do sleep 0.1; done", run_in_background=True)
    api.main = [call("Bash", command="python3 -m unittest"), task, "The sum's test fails.", "The task has ended."]
    with claude.interactive() as screen:
        screen.type("Run the tests.")
        until(answers)
        box.file("gate", "")
        until(lambda: len(answers()) == 2)
    stats = box.json("stats")
    turns, red = stats["conduct"]["turns"], stats["conduct"]["did"]["red-check"]["turns"]
    assert (turns, red, stats["rates"]["turns_blocked"]["of"]) == (1, 1, 1)
