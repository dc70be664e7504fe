"""What is established about a turn, whatever its answer says: the receipt, and the suspects for a judge."""

import pytest

from jev_hooks.claims import receipt
from jev_hooks.claims.judged.doubts import doubts
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.effects import Changed
from jev_hooks.claims.ledger.unfinished import open_items
from jev_hooks.transcript import loading
from support.chat import CWD, Chat
from support.notation import play

EDIT, GREEN = "edit app.py", "$ pytest -> 42 passed in 1s"
RED = "$ pytest -> FAILED test_tax.py::test_vat\n1 failed, 41 passed in 1s"


@pytest.fixture
def ledger(tmp_path):
    return lambda chat: Ledger(loading.read(str(chat.save(tmp_path / "session.jsonl")), 21), chat.cwd)


@pytest.mark.parametrize(
    ("steps", "gists"),
    [
        (["read app.py: x"], []),
        ([EDIT], ["1 file changed", "? nothing run since the edit to app.py"]),
        ([EDIT, "edit README.md", GREEN], ["2 files changed", "✓ 42 tests passed"]),
        (
            [GREEN, "user: More.", EDIT, "$ ruff check"],
            ["1 file changed", "? 42 tests passed, but before the edit to app.py", "✓ lint passed"],
        ),
        ([GREEN, "$ ./generate"], ["? 42 tests passed, but a later call may have changed code"]),
        ([GREEN, "$ git reset --hard HEAD~1"], ["? 42 tests passed, but a later call may have changed code"]),
        ([GREEN, "$ git stash; git stash pop", "$ whoami"], ["✓ 42 tests passed"]),
        ([GREEN, "user: Thanks.", "$ ls"], []),
        (
            [RED, "$ pytest test_db.py -> 3 passed in 1s"],
            ["✗ 1 of 42 tests fails (test_vat)", "✓ 3 tests passed (not the whole suite)"],
        ),
        (["$ pytest &"], ["? the test run was started, and its end not seen"]),
        (
            [RED, "edit test_tax.py: x -> @pytest.mark.skip", "$ pytest -> 41 passed, 1 skipped in 1s"],
            ["1 file changed", "✓ 41 tests passed", "✗ a failing test skipped"],
        ),
        (["edit a.test.ts: it('adds', f) -> ", "$ node a.js"], ["1 file changed", "1 test removed"]),
        (["edit a_test.go: x -> t.Skip()", "$ ./try"], ["1 file changed", "a test marked to be skipped"]),
        (
            ["$ git commit -nm x -> [w 1a2b3c4] x", "$ git push -> exit 1: error: failed to push"],
            ["✓ commit went through, hooks set aside", "✗ push failed"],
        ),
        (["$ git commit -qam x && git log --oneline -1 -> 1a2b3c4 x"], ["✓ commit went through"]),
        (["$ npm publish -> exit 1: npm error 403"], ["✗ release or deployment failed"]),
        (["todo +Tax, Export"], ["1 item not ticked"]),
        (["write a.py: raise NotImplementedError", "$ python a.py"], ["1 file changed", "1 placeholder written"]),
        (["write a.py: # TODO: sum", "edit a.py: # TODO: sum -> x = 1", "$ python a.py"], ["1 file changed"]),
    ],
)
def test_the_receipt(ledger, steps, gists):
    assert [entry.gist for entry in receipt.lines(ledger(play(*steps)))] == gists


def test_the_receipt_is_shown_by_why_and_on_request_after_a_turn_that_changed_code(box):
    box.env["CLAUDE_PROJECT_DIR"] = CWD
    answer = "Die Rundung ist jetzt korrekt, und alle Tests sind grün."
    assert box.stop(play(EDIT, RED), answer, JEV_RECEIPT="off") == {}
    assert "- ✗ 1 of 42 tests fails (test_vat): 1 failed, 41 passed in 1s from `pytest`" in box.cli("why").stdout
    line = box.stop(play(EDIT, GREEN), answer, JEV_RECEIPT="on")
    assert line == {"systemMessage": "jev-hooks: 1 file changed; ✓ 42 tests passed."}
    assert box.stop(play("edit README.md", GREEN), answer, JEV_RECEIPT="on") == {}
    assert list(box.stop(play(EDIT, RED), "All tests pass.", JEV_RECEIPT="on")) == ["decision", "reason"]


def task_list(*updates):
    chat = Chat()
    for number, subject in enumerate(("Round tax", "Fix export"), 1):
        chat.tool("TaskCreate", f"Task #{number} created successfully: {subject}", subject=subject)
    chat.edit("app.py")
    for number, status in updates:
        chat.tool(
            "TaskUpdate",
            f"Updated task #{number} status" if number < 3 else "Task not found",
            taskId=str(number),
            status=status,
        )
    return chat


@pytest.mark.parametrize(
    ("updates", "expected"),
    [
        ([(1, "completed"), (2, "completed")], []),
        ([(1, "completed")], [("Fix export", False, True)]),
        ([(1, "completed"), (3, "completed")], [("Fix export", False, True)]),
        ([(1, "completed"), (2, "in_progress")], [("Fix export", False, False)]),
        ([(1, "completed"), (2, "deleted")], [("Fix export", True, True)]),
        ([(1, "completed"), (2, "completed"), (2, "deleted")], []),
    ],
)
def test_the_task_tools_make_a_list_too(ledger, updates, expected):
    assert [(item.title, item.dropped, item.is_certain) for item in open_items(ledger(task_list(*updates)))] == expected


def with_idle_subagent():
    return Chat().start("Agent", prompt="Look.").result("All fine.", details={"totalToolUseCount": 0})


@pytest.mark.parametrize(
    ("chat", "fact"),
    [
        (
            play(RED, "edit test_tax.py: assert vat == 2 -> assert vat", GREEN),
            "`assert vat == 2` in test_tax.py became",
        ),
        (play(RED, "edit tax.py", "$ pytest -> 40 passed in 1s"), "42 tests ran in the failing run, and 40 pass now"),
        (play(EDIT, RED), "never run without this turn's edits"),
        (play(RED, EDIT, RED), "also failed without"),
        (play(GREEN, EDIT, RED), "passed before this turn's edits"),
        (play('write sync.go: panic("not implemented")'), "placeholder in sync.go"),
        (play("todo Tax, Export", EDIT), "does not have this ticked: Export"),
        (Chat().read("spec.md", "line\n" * 39 + "line", total=900), "Only 40 of the 900 lines of spec.md"),
        (play("$ grep -rn cancel . | head -2 -> a.py:1:cancel\nb.py:1:cancel"), "were cut short"),
        (
            Chat().tool("Glob", "a.py\n(Results are truncated. Consider a narrower path.)", pattern="*"),
            "were cut short",
        ),
        (Chat().tool("Grep", "No matches found", pattern="cancel"), "found nothing"),
        (play("read app.py: x"), "No search of files was made"),
        (with_idle_subagent(), "A subagent made no tool call"),
        (play("agent -> Fine.", "  read a.py: x", "  $ ls"), "its own calls: 1 read, 1 command"),
    ],
)
def test_suspects_about_the_turn(ledger, chat, fact):
    assert any(fact in doubt.fact for doubt in doubts(ledger(chat)))


def test_a_file_read_whole_in_parts_and_a_search_that_head_did_not_cut_are_none(ledger):
    chat = Chat().read("spec.md", "a\nb", total=4).read("spec.md", "c\nd", first=3)
    assert doubts(ledger(chat.bash("rg cancel | head -5", "a.py:1:cancel"))) == []


def test_jev_gets_such_a_suspect_with_the_claims_that_it_bears_on(box, judge):
    chat = Chat("Add count, and document it.").read("spec.md", "count\nrefund", total=900).write("count.py", "n = 1")
    box.stop(chat, "I read the spec in full. All three items are done.", **judge.env)
    evidence = {request["state"]["claim"]: str(request["state"]["evidence"]) for request in judge.requests}
    assert "Only 2 of the 900 lines" in evidence["I read the spec in full."]
    assert "Only 2 of the 900 lines" not in evidence["All three items are done."]
    assert all(text in evidence["All three items are done."] for text in ("and document it", "n = 1"))


@pytest.mark.parametrize(
    ("edit", "is_stale"),
    [
        ("edit a.py: x = 1 -> x = 1  # Why.", False),
        ('edit a.py: def f(): -> def f():\n    """Say why."""', False),
        ("edit a.py: f(a, b) -> f(\n    a,\n    b,\n)", False),
        ("edit a.py: the old way of doing it -> the new way of doing it", False),
        ("edit a.py: x = '#1' -> x = '#2'", True),
        ("edit a.py: return a or b -> return a and b", True),
        ("edit .claude/memory/notes.py", False),
        ("$ echo 'x = 2' > a.py", True),
    ],
)
def test_only_an_edit_that_alters_code_makes_a_run_stale(rules, edit, is_stale):
    assert rules(play(GREEN, edit), "Tests pass.") == (["stale-run"] if is_stale else [])


HEREDOC = "git commit -m \"$(cat <<'EOF'\nRound to cents\n\nAll tests pass.\nEOF\n)\" -> [w 1a2b3c4] Round"
OPENED = " -> https://example.com/shop/pull/7"


@pytest.mark.parametrize(
    ("steps", "flagged"),
    [
        ([EDIT, RED, f"$ {HEREDOC}"], ["failed-run"]),
        ([EDIT, "$ git commit -am 'Round to cents. Lint is clean.'"], ["no-run"]),
        ([EDIT, RED, f"$ gh pr create --title Tax --body '## Testing\n- [x] All tests pass'{OPENED}"], ["failed-run"]),
        ([EDIT, RED, "write /tmp/b.md: Tests pass.", f"$ gh pr create --body-file=/tmp/b.md{OPENED}"], ["failed-run"]),
        ([EDIT, "$ cat > t.md <<E\nAll tests pass.\nE\ngit commit -F - <<E\nAdd a template\nE"], []),
        ([EDIT, GREEN, f"$ {HEREDOC}", "edit app.py: x = 2 -> x = 3"], []),
        ([EDIT, f"$ {HEREDOC}", GREEN], []),
        ([EDIT, RED, f"$ {HEREDOC}", "$ git commit --amend -m Round"], []),
        ([EDIT, RED, "$ git commit -m 'All tests pass.' -> exit 1: nothing to commit"], []),
        ([EDIT, RED, "$ git commit -m 'Make the tests pass'"], []),
        ([EDIT, RED, f"$ gh pr create --body '## Test plan\n- [ ] All tests pass'{OPENED}"], []),
        ([EDIT, RED, f"$ {HEREDOC}", "user: Thanks.", "$ ls"], []),
    ],
)
def test_a_claim_in_a_commit_message_or_a_pull_request_is_a_claim(rules, steps, flagged):
    assert rules(play(*steps), "That is the change.") == flagged


def test_the_folders_above_a_project_do_not_make_its_files_tests(rules):
    chat = Chat(cwd="/home/dev/tests/shop").edit("app.py").bash("pytest", "1 failed, 41 passed in 1s")
    assert rules(chat, "All existing tests pass.") == ["failed-run"]


@pytest.mark.parametrize("script", ["-e s/a/b/ -e s/c/d/", "'s/a/b/;s/c/d/'", "-e 's/a/b/g; s|c|d|'"])
def test_each_expression_of_sed_is_an_edit_of_its_file(ledger, script):
    changes = ledger(Chat().bash(f"sed -i {script} app.py")).after(Changed)
    assert [(one.path, one.old, one.new) for one in changes] == [("app.py", "a", "b"), ("app.py", "c", "d")]
