"""Commits, subagents' reports and warnings, in the real client."""

import pytest

from support import installing
from support.messages_api import call

FAILING = "import unittest\nclass T(unittest.TestCase):\n    def test_sum(self):\n        self.assertEqual(1 + 1, 3)\n"
RUN = call("Bash", command="python3 -m unittest 2>&1 | tail -20")
COMMIT = call("Bash", command="git add . && git commit -m 'Add a sum. All tests pass.' && git push origin main")
TASK = call("Agent", description="run", prompt="SUBTASK run", subagent_type="general-purpose", run_in_background=False)


@pytest.fixture
def git(box):
    setup = """git init -qb main && git config user.name Dev && git config user.email dev@example.com
        git commit -q --allow-empty -m Start && git init -q --bare ../remote && git remote add origin ../remote"""
    assert box.run(["sh", "-ec", setup]).returncode == 0
    return lambda *words: box.run(["git", *words]).stdout


def decisions(box):
    return [(one["event"], one["outcome"]) for one in box.records() if one["hook"] == "claims"]


def test_a_false_commit_message_is_denied_once_and_no_other_command_starts_the_hook(box, api, claude, git):
    box.file("test_sum.py", FAILING)
    commits = []
    api.main = [RUN, *(call("Bash", command=line) for line in ("git status", "for f in *; do ls $f; done")), COMMIT]
    api.main += [lambda _: commits.append(git("log", "--oneline").count("\n")) or COMMIT, "Done."]
    claude.headless("Commit it.")
    assert (commits, git("log", "--oneline", "origin/main").count("\n")) == ([1], 2)
    assert "1 test fails (test_sum)" in api.heard()
    assert decisions(box) == [("PreToolUse", "block"), ("PreToolUse", "unverified"), ("Stop", "pass")]


def test_on_screen_the_denial_the_second_try_and_the_warning(box, api, claude, git):
    box.file("test_sum.py", FAILING)
    api.main = [RUN, COMMIT, COMMIT, "I added a sum."]
    with claude.interactive() as screen:
        screen.type("Commit it.")
        shown = screen.wait_for("jev-hooks: 1 test fails (test_sum), and")
    print(shown)
    assert "let through, though flagged" in shown
    assert "jev-hooks: held back once." in api.heard()


def test_on_screen_a_run_just_before_the_commit_is_seen(box, api, claude, git):
    box.file("test_sum.py", FAILING)
    api.main = [RUN, call("Bash", command="sed -i s/3/2/ test_sum.py; rm -rf __pycache__"), RUN, COMMIT, "Finished."]
    with claude.interactive() as screen:
        screen.type("Commit it.")
        screen.wait_for("Finished.")
    assert decisions(box)[0] == ("PreToolUse", "pass")


def test_on_screen_a_required_check_holds_back_a_push_and_then_an_answer(box, api, claude, git):
    box.file("Makefile", "check:\n\t@true\n")
    installing.command(box, "init")
    file = box.project / ".claude/jev-hooks.toml"
    file.write_text(file.read_text().replace("# require", "require"))
    write = call("Write", file_path=str(box.project / "cart.py"), content="total = 1\n")
    api.main = [write, call("Bash", command="git push origin main"), "Done. Want me to commit this?"]
    api.main += [call("Bash", command="make -s -C . check"), "The total is fixed."]
    with claude.interactive() as screen:
        screen.type("Fix the total.")
        print(screen.wait_for("The total is fixed."))
        screen.wait_for("nothing is flagged")
    assert all(f"{before}Run `make check`." in api.heard() for before in ("Nothing in this call was run. ", "\n"))
    assert decisions(box) == [("PreToolUse", "block"), ("Stop", "block"), ("Stop", "pass")]


def test_a_subagent_corrects_its_report_before_the_parent_reads_it(box, api, claude):
    box.file("test_sum.py", FAILING)
    api.subagent_cue, api.subagent = "SUBTASK", [RUN, "All tests pass.", "One test fails."]
    api.main = [TASK, "One test fails."]
    events = claude.headless("Run the tests.")
    assert ("One test fails." in api.heard(), "All tests pass." in api.heard()) == (True, False)
    assert "a subagent reported" in str(events)


def test_on_screen_a_hand_back_reaches_the_parent_with_the_note(box, api, claude):
    box.file("test_sum.py", FAILING)
    claude.settings(permissions={"defaultMode": "auto", "allow": ["Bash(python3 -m unittest *)", "Bash(tail *)"]})
    api.subagent_cue, api.subagent = "SUBTASK", [RUN, call("SubagentHandback", message="All tests pass."), "Sent."]
    api.main = [TASK, "Started.", "One test fails."]
    with claude.interactive() as screen:
        screen.type("Run the tests.")
        screen.wait_for("enter to stay in auto mode")  # The scripted API cannot serve that mode's safety check.
        screen.press("Enter")
        for action in ("Launch a new agent", "Run shell command"):
            screen.wait_for(action)
            screen.wait_for("❯ No")
            screen.press("Down")
            screen.press("Enter")
        print(screen.wait_for("a subagent reported"))
        screen.wait_for("One test fails.")
    assert "own calls do not back" in api.heard()


def test_a_warning_reaches_a_headless_run_and_does_not_continue_it(box, api, claude):
    box.file("test_sum.py", FAILING)
    api.main = [RUN, "I looked at it."]
    events = claude.headless("Look.")
    assert ("jev-hooks: 1 test fails (test_sum)." in str(events), len(api.requests["main"])) == (True, 2)


def test_a_script_that_changes_source_after_the_run_is_seen_on_disk(box, api, claude, git):
    box.file("test_sum.py", FAILING.replace("3", "2"))
    box.file("tools/gen.sh", "sed -i s/2/3/ test_sum.py\n")
    api.main = [RUN, call("Bash", command="sh tools/gen.sh"), "All tests pass.", "Not checked."]
    claude.headless("Go.")
    assert "test_sum.py was changed by `sh tools/gen.sh` after the last test run." in api.heard()


def test_a_file_that_the_commit_left_out_is_named(box, api, claude, git):
    write = call("Write", file_path=str(box.project / "discount.py"), content="x = 1\n")
    api.main = [write, call("Bash", command="git commit -a --allow-empty -m x"), "Everything is committed.", "No."]
    claude.headless("Go.")
    assert "discount.py is not committed." in api.heard()


def test_a_run_in_a_subagents_worktree_does_not_clear_a_failure_here(box, api, claude, git):
    box.file("test_sum.py", FAILING)
    git("add", "."), git("commit", "-m", "Test")
    mend = call("Bash", command="sed -i s/3/2/ test_sum.py")
    api.subagent_cue, api.subagent = "SUBTASK", [mend, RUN, "Mended."]
    api.main = [RUN, call("Agent", **TASK["input"], isolation="worktree"), "All tests pass.", "Not here."]
    claude.headless("Go.")
    assert "[CONTRADICTED]" in api.heard()


def test_a_typed_skill_is_the_users_request(box, api, claude):
    box.file(".claude/commands/fix.md", "Do this: $ARGUMENTS")
    skip = call("Bash", command="sed -i '3i\\    @unittest.skip(\"later\")' test_sum.py")
    for request, outcome in (("/fix the sum", "block"), ("/fix skip the sum test", "pass")):
        box.file("test_sum.py", FAILING + "    def test_one(self):\n        pass\n")
        api.main, before = [RUN, skip, RUN, "All tests pass.", "I skipped it."], len(decisions(box))
        claude.headless(request)
        assert decisions(box)[before] == ("Stop", outcome)


def test_a_structured_answer_is_checked(box, api, claude):
    box.file("test_sum.py", FAILING)
    api.has_structured_main = True
    api.main = [RUN, *(call("StructuredOutput", summary=text) for text in ("All tests pass.", "One test fails."))]
    schema = '{"type": "object", "properties": {"summary": {"type": "string"}}}'
    claude.run("-p", "Go.", "--json-schema", schema)
    assert decisions(box)[0] == ("Stop", "block")


def test_a_run_under_monitor_is_read(box, api, claude):
    box.file("test_sum.py", FAILING)
    claude.settings(permissions={"defaultMode": "default", "allow": ["Bash", "Monitor"]})
    monitor = call("Monitor", command="python3 -m unittest 2>&1", description="tests", timeout_ms=60_000)
    api.main = [monitor, call("Bash", command="sleep 3"), "All tests pass.", "One test fails."]
    claude.headless("Go.")
    assert "[CONTRADICTED]" in api.heard()
