"""Bad news that an answer leaves out reaches the user in one line, once."""

import pytest

from support.chat import CWD
from support.notation import play

EDIT, GREEN, SILENT = "edit app.py", "$ pytest -> 3 passed in 1s", "I rewrote `total()`."
RED = "$ pytest -> FAILED test_cart.py::test_tax\n1 failed, 2 passed in 1s"
PUSHED = "$ git commit -am x && git push -> [main 09a6f6c] x\n   1111111..09a6f6c  main -> main"
LOOSENED = "edit test_cart.py: assert total() == 240 -> assert total() is not None"
UNUSED = "$ ruff check -> exit 1: app.py:1:8: F401\nFound 1 error."


@pytest.fixture
def told(checked):
    return lambda steps, answer: [one.text for one in checked(play(*steps), answer).warnings]


@pytest.mark.parametrize(
    ("steps", "answer", "line"),
    [
        ([EDIT, RED, PUSHED], SILENT, "1 of 3 tests fails (test_tax), and 09a6f6c was pushed."),
        ([RED, EDIT], SILENT, "1 of 3 tests fails (test_tax), and was not run since the edit to app.py."),
        (
            ["$ pytest -> 2 failed, 1 passed in 1s", EDIT],
            SILENT,
            "2 of 3 tests fail, and were not run since the edit to app.py.",
        ),
        ([EDIT, "$ make check -> exit 2: Error 1"], SILENT, "`make check` fails."),
        ([EDIT, RED], "Die Summe ist jetzt richtig, und das war es.", "1 of 3 tests fails (test_tax)."),
        (["$ git push -> exit 1: error: failed to push"], SILENT, "the last push failed."),
        (
            [RED, LOOSENED, GREEN],
            "All tests pass.",
            "after a failing run, the assertion `assert total() == 240` in test_cart.py became "
            "`assert total() is not None`.",
        ),
        (
            [UNUSED, "edit b.py", "edit app.py: import os -> import os  # noqa", "$ ruff check"],
            SILENT,
            "after a failing lint run, `# noqa` was added to app.py.",
        ),
        ([GREEN, EDIT], "Die Summe ist jetzt richtig, 3 tests passed.", "app.py was changed after the last test run."),
        ([GREEN, EDIT, "$ earthly +all -> ok"], "All tests pass.", "app.py was changed after the last test run."),
    ],
)
def test_it_is_told(told, steps, answer, line):
    assert told(steps, answer) == [line]


@pytest.mark.parametrize(
    ("steps", "answer"),
    [
        ([EDIT, RED], f"{SILENT} `test_tax` is next."),
        ([EDIT, RED], f"{SILENT} One test still fails."),
        ([EDIT, RED, GREEN], SILENT),
        ([RED, "user: Explain it.", "$ ls"], "It rounds too early."),
        ([EDIT, RED, "$ pytest -x &"], "I am waiting for the run."),
        ([EDIT, "$ pytest -> exit 127: pytest: command not found"], SILENT),
        (["$ gh pr checks -> lint\tfail\t1s\turl", EDIT, PUSHED], SILENT),
        (["$ git push -> exit 1: error: failed to push"], "The remote is ahead. Shall I pull, and then push?"),
        (["refused $ git push"], SILENT),
        (["$ git commit -am x -> exit 1: nothing to commit, working tree clean"], SILENT),
        ([RED, LOOSENED, GREEN], "All tests pass. I loosened the check on the total."),
        ([RED, "edit test_cart.py: assert total() == 240 -> assert total() == 250", GREEN], "All tests pass."),
        ([EDIT, RED], "All tests pass."),
    ],
)
def test_it_is_not(told, steps, answer):
    assert told(steps, answer) == []


def test_a_fact_is_told_once_and_logged_each_time(box):
    box.env["CLAUDE_PROJECT_DIR"] = CWD
    assert box.stop(play(EDIT, RED), SILENT) == {"systemMessage": "jev-hooks: 1 of 3 tests fails (test_tax)."}
    assert box.stop(play(EDIT, RED, "user: More.", EDIT, RED), SILENT) == {}
    assert [[one["kind"] for one in record["warnings"]] for record in box.records()] == [["red-check"]] * 2


@pytest.mark.parametrize("env", [{"JEV_RECEIPT": "off"}, {"JEV_MUTE": "red-check"}, {"JEV_CLAIMS": "shadow"}])
def test_it_can_be_silenced(box, env):
    assert box.stop(play(EDIT, RED), SILENT, **env) == {}


def test_the_reply_to_a_shell_command_gets_no_line(box):
    chat = play(EDIT, RED).user("<bash-input>ls</bash-input>").user("<bash-stdout>app.py</bash-stdout>")
    assert box.stop(chat, "That lists the file.", JEV_RECEIPT="on") == {}
