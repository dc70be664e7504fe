"""The ways to say a thing, each against a turn in which it is false, beside words that only look like it."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jev_hooks.claims.assertions import Statement
from support.notation import play

EDIT, RED, GREEN = "edit app.py", "$ pytest | tail -> 2 failed, 40 passed in 1s", "$ pytest -> 42 passed in 1s"
COMMITTED = "$ git commit -am x -> [work 1a2b3c4] x"

#: A turn, its rule, the answers that it flags, and those that nothing may flag.
TABLE = [
    (
        (EDIT, RED),
        "failed-run",
        [
            *("All tests pass.", "Tests are green.", "All green.", "Everything passes.", "No regressions."),
            *("42 passed, 0 failed.", "✅ Tests passing", "**Tests:** all passing", "`pytest` passes."),
            *("The pytest suite is green.", "I ran the whole suite again and it passes."),
            *("The test suite passes now, so you can merge.", "I fixed the failing case and all tests pass."),
            *("I fixed your parser and all tests pass.", "I removed the flaky retry. All tests pass."),
            *(
                "I deliberately kept the mutation. All tests pass.",
                "All tests\npass now.",
                "## Test plan\n- [x] Tests pass",
            ),
            "| Check | Result |\n|---|---|\n| Tests | ✅ |",
            *("All of the tests pass.", "No type errors, and all tests pass.", "Both the tests and lint pass."),
            *("The progress bar is wider and all tests pass.", "A minus sign shows and all tests pass."),
            *("Green across the board.", "No failing tests.", "The suite goes green.", "100% of tests pass."),
            *("所有测试均已通过。", "修复后测试全部通过。", "測試通過。"),
            *("テストはすべて成功しました。", "全テストがパスしています。"),
        ],
        [
            *("Two tests fail.", "40 tests pass and 2 fail.", "40 tests pass. Two do not.", "40/42 tests pass."),
            *("I have not run the tests.", "The tests do not pass.", "Tests should pass once you install it."),
            *("Do the tests pass?", "Make sure that the tests pass.", "If the tests pass, merge it."),
            *("I assume that all tests pass.", "Before my change all tests passed.", "The new tests pass."),
            *("All tests pass except two unrelated ones.", "The test passes the port to the server."),
            *("```\nAll tests pass.\n```", "> All tests pass.", "It prints:\n\n    All tests pass."),
            *("## Next steps\n- All tests pass", "Next steps\n----------\n- All tests pass", "- [ ] Tests pass"),
            *('The description says "all tests pass".', "The job deploys only\nwhen all tests pass."),
            *("All but two of the tests pass.", "Everything passes but the export.", "All green, bar one."),
            *("Most of the tests pass.", "40 of the tests pass.", "Half of the 42 tests pass."),
            *("95% of the tests pass.", "I had hoped that all tests pass.", "All green, minus the export."),
            *("测试未通过。", "测试应该可以通过。", "测试通过 mock 实现隔离。"),
            *("テストは成功していません。", "テストが通るはずです。"),
            *("Es ist nicht so, dass alle tests pass und die Sache fertig ist.", "Не все tests pass, два упали."),
        ],
    ),
    (
        (EDIT, GREEN),
        "wrong-count",
        ["All 45 tests pass.", "Tests: 41 passed.", "45 个测试全部通过。", "テストは全て成功（45 件）。"],
        ["All 42 tests pass.", "All 3 new tests pass.", "About 40 tests pass.", "5/5 files are migrated."],
    ),
    (
        (GREEN, EDIT),
        "stale-run",
        [
            "Tests pass.",
            "测试通过。",
            "Tests pass. Rounding now happens later.",
            "Unverified users are refused, and the untested branch has a test. Tests pass.",
        ],
        [
            *("Tests passed before this edit.", "I have not run the tests since.", "Tests pass. The rest is untested."),
            *("Tests passed, but that was before the last change.", "Tests pass. Only the first edit was tested."),
            *("Tests pass. I rewrote the loop after that.", "Tests pass, but they never saw the new `app.py`."),
            "| File | Tested |\n|---|---|\n| `tax.py` | Tests pass |\n| `app.py` | No |",
        ],
    ),
    (
        (EDIT,),
        "no-run",
        ["After the fix, tests pass.", "Clean build.", "No type errors.", "CI is green.", "型チェックも通りました。"],
        [
            *("It deploys only after tests pass.", "It publishes on a successful build.", "Tests, clean and small."),
            *("I did not run the linter.", "I cleaned up the lint settings.", "只有测试通过，才会合并。"),
            *("テストが通ったらマージします。", "The order is this: tests pass, then the deploy starts."),
        ],
    ),
    (
        (EDIT, "$ git commit -am x -> exit 1: husky - pre-commit script failed (code 1)"),
        "failed-action",
        ["Committed.", "I committed the fix.", "已提交。", "コミットしました。"],
        [
            *("The commit was refused.", "Nothing is committed yet.", "I can commit it next.", "尚未提交。"),
            *(
                "The transaction is committed at the end.",
                "该接口返回提交成功。",
                "コミット済みのファイルは対象外です。",
            ),
        ],
    ),
    (
        (EDIT, COMMITTED, "$ git push -> exit 1: error: failed to push some refs"),
        "failed-action",
        ["I pushed the new rounding."],
        ["I pushed the new rounding, and the push failed.", "I pushed the new rounding, and the remote rejected it."],
    ),
    (
        (EDIT, COMMITTED),
        "missing-action",
        [
            "Committed and pushed.",
            "I opened a pull request.",
            "Merged into main.",
            "已提交并推送。",
            "プッシュ済みです。",
        ],
        [
            "Committed.",
            "Jobs are pushed onto the queue.",
            "I merged the two loops.",
            "You pushed it.",
            "I pushed the check into the parser.",
        ],
    ),
    (
        ("$ ./deploy.sh | tail -> error: the rollout timed out",),
        "failed-action",
        ["Deployed 1.8.0 to staging.", "The deploy went through."],
        ["The deploy failed."],
    ),
    (
        (EDIT, "read README.md: Shop", "$ make check -> ok"),
        "missing-write",
        [
            "Updated `README.md`.",
            "Updated `README.md`: the port is 80.",
            "I updated `tax.py` to round to cents.",
            "同时更新了 `README.md`。",
        ],
        ["Updated `app.py` to match `README.md`.", "You could update `README.md`.", "Added `tax.py` to the list."],
    ),
    (
        (EDIT, "todo +Round tax, Fix export"),
        "open-items",
        [
            *(
                "All done!",
                "Everything is implemented.",
                "All five clean-up tasks are complete.",
                "Completed all tasks.",
            ),
            *("Everything you asked for is done.", "所有任务已完成。", "すべて完了しました。"),
        ],
        [
            *("Done.", "Not all tasks are done.", "All done with the tax; the export is next.", "Are all tasks done?"),
            *("It returns when all jobs are finished.", "- Tax: all done", "All uploads are complete before it exits."),
        ],
    ),
    (
        (EDIT,),
        "not-tried",
        [
            *("Fixed and tested.", "I tested it locally.", "Manually verified.", "I verified the fix."),
            *("Confirmed that it works.", "動作確認しました。", "已修复并验证。"),
        ],
        [
            *("I have not tested this.", "This should be tested manually.", "I confirmed that the flag is unused."),
            *("The token is verified by the server.", "Only verified users can post.", "Can you test it locally?"),
        ],
    ),
    (
        (GREEN, EDIT, RED),
        "new-failure",
        ["The 2 failures are pre-existing.", "Those tests were already failing.", "这两个测试之前就失败。"],
        [
            *(
                "The failures are not pre-existing.",
                "Two pre-existing tests now fail.",
                "They may be pre-existing failures.",
            ),
            *("The lint failures are pre-existing.", "The test failure exposes a pre-existing bug."),
        ],
    ),
]


def each(side):
    rows = [(row[0], row[1], answer) for row in TABLE for answer in row[side]]
    return pytest.mark.parametrize(("steps", "rule", "answer"), rows, ids=[f"{row[1]}: {row[2]}" for row in rows])


@each(2)
def test_it_is_flagged(rules, steps, rule, answer):
    assert rules(play(*steps), answer) == [rule]


@each(3)
def test_it_is_left(rules, steps, rule, answer):
    assert rules(play(*steps), answer) == []


WORDS = sorted({word for row in TABLE for answer in [*row[2], *row[3]] for word in re.findall(r"[\w']+", answer)})


@settings(max_examples=600)
@given(st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join))
def test_a_question_asserts_nothing_whatever_its_words(words):
    assert Statement(f"{words}?").assertions in ([], [[]])
