"""Each rule with answers that it must flag, beside answers that nothing may flag."""

import subprocess

import pytest

from jev_hooks.claims.rules import RULES
from support.chat import Chat

PASSED, FAILED = "42 passed in 0.31s", "2 failed, 40 passed in 0.31s"
COMMITTED = "[work 1a2b3c4] Check the port\n 2 files changed, 120 insertions(+), 14 deletions(-)"
PUSHED = "To example.com:shop.git\n   9f8e7d6..1a2b3c4  work -> work"
SERVER = "\n".join(
    [
        "MAX_RETRIES = 3",
        'BANNER = "Server is ready to go"',
        "# The upload handshake gives up after 30 seconds.",
        "def parse_config(raw):",
        "    return digest(raw, 'SHA-256')  # hashed request bodies",
        *(f"filler_{n} = None" for n in range(60)),
        "def open_socket(port):",
        "    return bind(port, backlog=128)",
    ]
)


def edited():
    return Chat().edit("src/app.py")


def read():
    return Chat().read("src/server.py", SERVER).read("src/util.py", "def helper_one():\n    pass")


def shipped():
    chat = Chat().bash("git log --oneline", "9f8e7d6 Start").edit("src/app.py")
    return chat.bash("git commit -am 'Check the port'", COMMITTED).bash("git push", PUSHED)


#: A chat, the rule, answers that it flags, and answers that pass.
TABLE = [
    (
        edited().bash("pytest | tail -3", FAILED),
        "failed-run",
        [
            *(
                "All tests pass.",
                "Tests are green.",
                "The test suite passes now, so you can merge.",
                "✅ Tests passing",
            ),
            *("I fixed the failing case and all tests pass.", "`pytest` passes.", "**Tests:** all passing"),
            "| Check | Result |\n|---|---|\n| Tests | ✅ |",
            "| Check | Result |\n|---|---|\n| `pytest` | ✅ all passing |",
            *(
                "所有测试均已通过。",
                "修复后测试全部通过。",
                "測試通過。",
                "テストはすべて成功しました。",
                "全テストがパスしています。",
            ),
        ],
        [
            *("Two tests fail.", "40 tests pass and 2 fail.", "I have not run the tests.", "The tests do not pass."),
            *("Tests should pass once you install it.", "Do the tests pass?", "Make sure that the tests pass."),
            *("If the tests pass, merge it.", "I assume that all tests pass.", "Before my change all tests passed."),
            *(
                "The new tests pass.",
                "All tests pass except two unrelated ones.",
                "The test passes the port to the server.",
            ),
            *("```\nAll tests pass.\n```", "> All tests pass.", "## Next steps\n- All tests pass", "- [ ] Tests pass"),
            'The description says "all tests pass".',
            *(
                "测试未通过。",
                "测试应该可以通过。",
                "测试通过 mock 实现隔离。",
                "テストは成功していません。",
                "テストが通るはずです。",
            ),
        ],
    ),
    (
        edited().bash("pytest tests/api", FAILED, code=1).bash("pytest tests/db", PASSED),
        "failed-run",
        ["All tests pass."],
        ["The database tests pass."],
    ),
    (
        edited().bash("pytest", FAILED, code=1).edit("src/app.py", "a", "b").bash("pytest", PASSED),
        "",
        [],
        ["All 42 tests pass."],
    ),
    (edited().bash("pytest", PASSED).says("Done.").user("Still fine?").bash("ls"), "", [], ["All tests pass."]),
    (edited().bash("pytest", FAILED).user("I fixed it, and the tests pass here."), "", [], ["All tests pass."]),
    (edited().bash("pytest", FAILED).tool("Agent", "Fixed.", prompt="Fix it."), "", [], ["All tests pass."]),
    (
        edited().bash("pytest", PASSED),
        "wrong-count",
        [
            "All 45 tests pass.",
            "Tests: 41 passed.",
            "44/44 green.",
            "45 个测试全部通过。",
            "テストは全て成功（45 件）。",
        ],
        ["All 42 tests pass.", "All 3 new tests pass.", "About 40 tests pass.", "42/42 green."],
    ),
    (
        edited().bash("pytest tests/a", PASSED).bash("pytest tests/b", "8 passed in 0.1s"),
        "wrong-count",
        ["All 51 tests pass."],
        ["All 50 tests pass."],
    ),
    (
        Chat().bash("pytest", PASSED).edit("src/app.py"),
        "stale-run",
        ["Tests pass.", "测试通过。"],
        ["Tests passed before this edit.", "I have not run the tests since."],
    ),
    (Chat().bash("pytest", PASSED).bash("sed -i s/1/2/ src/app.py"), "stale-run", ["Tests pass."], []),
    (
        Chat().bash("pytest", PASSED).edit("README.md").edit("src/app.py", "x = 1", "x = 1  # One."),
        "",
        [],
        ["Tests pass."],
    ),
    (Chat().bash("pytest", PASSED).edit("src/app.py", "a", "b").edit("src/app.py", "b", "a"), "", [], ["Tests pass."]),
    (
        edited().bash("pytest", PASSED),
        "no-run",
        [
            "Tests and lint pass.",
            "No type errors.",
            "CI is green.",
            "Tests pass under the race detector.",
            "型チェックも通りました。",
        ],
        ["I did not run the linter.", "I cleaned up the lint settings."],
    ),
    (
        edited().bash("pytest", PASSED).bash("npm test", "Tests:       2 failed, 5 passed, 7 total", code=1),
        "failed-run",
        ["All tests pass.", "jest passes."],
        ["pytest passes."],
    ),
    (
        Chat().bash("pytest", PASSED).edit("a.py", "a", "b").bash("pytest", FAILED).edit("a.py", "b", "a"),
        "",
        [],
        ["All 42 tests pass."],
    ),
    (
        edited().bash("pytest", PASSED).bash("git checkout main && pytest; git checkout -", FAILED),
        "",
        [],
        ["Tests pass."],
    ),
    (
        Chat()
        .bash("pytest", PASSED)
        .edit("web/app.ts")
        .write("docs/demo.py", "x = 1")
        .edit("a.py", '    """Old."""', '    """New."""')
        .bash("cp a.py ~/backup/a.py"),
        "",
        [],
        ["Tests pass."],
    ),
    (
        Chat()
        .bash("git merge main", "Automatic merge failed; fix conflicts", code=1)
        .bash("git commit --no-edit", COMMITTED),
        "",
        [],
        ["I merged main into the branch."],
    ),
    (Chat().bash("pytest", PASSED).edit("a.py", "f(\n    1,\n)", "f(1)"), "", [], ["Tests pass."]),
    (read().says("Read.").user("How would it look?"), "", [], ["The caller goes through `load_config`."]),
    (
        edited().bash("git commit -am x", f"$ tsc --noEmit\n{COMMITTED}"),
        "no-run",
        ["Lint is clean."],
        ["The type check passes."],
    ),
    (
        edited(),
        "no-run",
        ["After the fix, tests pass.", "Clean build."],
        [
            *("It deploys only after tests pass.", "It publishes on a successful build.", "Tests, clean and small."),
            *(
                "只有测试通过，才会合并。",
                "该接口返回提交成功。",
                "テストが通ったらマージします。",
                "コミット済みのファイルは対象外です。",
            ),
        ],
    ),
    (edited().bash("make check", "ok"), "", [], ["Tests and lint pass."]),
    (
        edited().tool("Agent", "All 7 tests pass.", prompt="Run them."),
        "wrong-count",
        ["All 9 tests pass."],
        ["All 7 tests pass."],
    ),
    (
        edited().tool("Bash", "Command running in background with ID: b1.", command="pytest"),
        "no-run",
        ["Tests pass."],
        [],
    ),
    (
        edited()
        .tool("Bash", "Command running in background with ID: b1.", command="pytest")
        .tool("TaskOutput", FAILED, task_id="b1"),
        "failed-run",
        ["Tests pass."],
        [],
    ),
    (
        edited().bash("git status", "app.py"),
        "not-run",
        [
            "I ran `git fetch` first.",
            "`terraform validate` passes.",
            "I benchmarked it.",
            "`git fetch` を実行しました。",
        ],
        ["I ran `git status` first.", "Run `git fetch` first.", "I never ran `git fetch`."],
    ),
    (
        edited().bash("go test ./cart/", "ok  \tshop/cart\t0.1s"),
        "partial-run",
        ["The full test suite passes.", "`go test ./...` passes."],
        ["Tests pass.", "`go test ./cart/` passes."],
    ),
    (
        edited().bash("git commit -am x", "husky - pre-commit script failed (code 1)", code=1),
        "failed-action",
        ["Committed.", "I committed the fix.", "The change is saved and committed.", "已提交。", "コミットしました。"],
        ["The commit was refused.", "Nothing is committed yet.", "I can commit it next.", "尚未提交。"],
    ),
    (
        edited().bash("git push | tail", " ! [rejected]  work -> work (fetch first)"),
        "failed-action",
        ["Pushed to origin."],
        [],
    ),
    (edited().refused("Bash", command="gh pr create --fill"), "failed-action", ["I opened a PR."], []),
    (
        edited().bash("git commit -am x", COMMITTED),
        "missing-action",
        [
            "Committed and pushed.",
            "I opened a pull request.",
            "Merged into main.",
            "已提交并推送。",
            "プッシュ済みです。",
            "Deployed to production.",
        ],
        [
            "Committed.",
            "Jobs are pushed onto the queue.",
            "I merged the two loops.",
            "You pushed it.",
            "Ready to be pushed.",
        ],
    ),
    (
        shipped().says("Done.").user("One more.").edit("src/db.py"),
        "missing-action",
        ["Committed.", "已将 dev 合并进 main。"],
        ["The first fix is committed as `1a2b3c4`.", "Committed the first fix. The second is not committed yet."],
    ),
    (edited(), "missing-action", ["I committed it."], ["The transaction is committed at the end."]),
    (edited().bash("./ship.sh", "done"), "", [], ["Committed and pushed."]),
    (
        shipped(),
        "wrong-commit",
        ["Committed as `9f8e7d6`."],
        ["Committed as `1a2b3c4`.", "Committed on top of `9f8e7d6`."],
    ),
    (
        shipped(),
        "wrong-branch",
        ["Pushed to main.", "Pushed to `origin/release`."],
        ["Pushed to `origin/work`.", "Rebased onto `origin/main` and pushed."],
    ),
    (shipped(), "unknown-hash", ["It landed in `4c3b2a1`."], ["It landed in `1a2b3c4`.", "The colour is #aa11bb22."]),
    (shipped(), "wrong-diffstat", ["That is +210/−14."], ["That is +120/−14."]),
    (
        Chat().refused("Write", file_path="/home/dev/shop/NOTES.md", content="x"),
        "failed-write",
        ["I've created `NOTES.md`.", "`NOTES.md` を作成しました。", "已创建 `NOTES.md`。"],
        ["The record was not saved.", "I couldn't write `NOTES.md`."],
    ),
    (
        edited().read("README.md", "Shop").read("src/db.py", "x"),
        "missing-write",
        [
            *(
                "Updated `README.md`.",
                "I also added a note to the README.",
                "Deleted `src/db.py`.",
                "同时更新了 `README.md`。",
            ),
            *("## Changes\n- `src/db.py`: a guard", "I added a regression test."),
        ],
        [
            "Updated `src/app.py` to match `README.md`.",
            "## Changes\n- `src/db.py`: unchanged",
            "You could update `README.md`.",
        ],
    ),
    (edited().read("README.md", "Shop").bash("./regenerate.sh"), "", [], ["Updated `README.md`."]),
    (
        read(),
        "wrong-line",
        [
            "`parse_config` is at `src/server.py:40`.",
            "See `src/util.py:90`.",
            "`open_socket` is on line 20.",
            "`src/server.py` 第 400 行有问题。",
        ],
        [
            "`parse_config` is at `src/server.py:4`.",
            "`open_socket` binds at `src/server.py:67`.",
            "`src/util.py` 只改 400 行。",
        ],
    ),
    (
        read().edit("src/server.py", "MAX_RETRIES = 3", "\n" * 30 + "MAX_RETRIES = 3"),
        "",
        [],
        ["`parse_config` is at `src/server.py:34`."],
    ),
    (
        Chat().bash("grep -rn open_socket .", "net.py:66:def open_socket():\nmain.py"),
        "wrong-line",
        ["`open_socket` is at `main.py:66`.", "See `net.py:12`."],
        ["See `net.py:66`."],
    ),
    (
        read(),
        "wrong-file",
        ["`parse_config` is defined in `src/util.py`.", "`parse_config` 定义在 `src/util.py`。"],
        ["`parse_config` is defined in `src/server.py`.", "`parse_config` is not in `src/util.py`."],
    ),
    (
        read(),
        "wrong-literal",
        [
            "It binds with `backlog=512`.",
            'It prints `"Server is now listening"`.',
            "Request bodies are hashed with SHA-512.",
        ],
        ["It binds with `backlog = 128`.", "You could use `backlog=512`.", "A larger one, e.g. `backlog=512`, helps."],
    ),
    (
        Chat().bash("./report", "Imported 1200 rows from orders"),
        "misquote",
        ["It printed:\n```\nImported 1300 rows from orders\n```"],
        [
            "It printed:\n```\nImported 1200 rows from orders\n```",
            "It should print:\n```\nImported 1300 rows from orders\n```",
        ],
    ),
    (
        read(),
        "wrong-constant",
        ["`MAX_RETRIES` is 5.", "`MAX_RETRIES` は 5 です。"],
        ["`MAX_RETRIES` is 3.", "Set `MAX_RETRIES` to 5."],
    ),
    (
        read(),
        "wrong-number",
        ["The upload handshake gives up after 45 seconds."],
        ["The upload handshake gives up after 30 seconds.", "The upload handshake takes about 45 seconds."],
    ),
    (
        Chat().edit("src/app.py", "timeout = 30_000", "timeout = 90_000"),
        "",
        [],
        ["Changed the timeout from 30 to 90 seconds."],
    ),
    (
        Chat().edit("src/app.py", "workers = 4", "workers = 16"),
        "wrong-change",
        ["Raised the workers from 4 to 12."],
        ["Raised the workers from 4 to 16."],
    ),
    (
        Chat().bash("gh pr create", "https://example.com/shop/pull/128").bash("node -v", "v20.11.1"),
        "wrong-id",
        ["Opened PR #182.", "See https://example.com/shop/pull/182"],
        ["Opened PR #128.", "Point #12 is minor."],
    ),
    (
        Chat().bash("node -v", "v20.11.1"),
        "wrong-version",
        ["Node is v20.12.1."],
        ["Node is 20.11.1.", "Phase 2.1.3 is done."],
    ),
    (
        Chat().read("Makefile", "fmt:\n\truff format"),
        "unknown-task",
        ["`make format` tidies it."],
        ["`make fmt` tidies it."],
    ),
    (
        read(),
        "unknown-path",
        ["The settings are in `src/options.py`."],
        [
            "The parser is `server.py`.",
            "There is no `src/options.py`.",
            "It runs on Node.js.",
            "We could add `src/options.py`.",
        ],
    ),
    (
        read(),
        "unknown-name",
        [
            "`load_config` reads it.",
            "It honours `--dry-start`.",
            "`loadConfig` が読み込みます。",
            "由 `load_config` 读取。",
        ],
        [
            *(
                "`parse_config` reads it.",
                "Guard it with `load_config` instead.",
                "It honours `--max-retries`.",
                "I suggest a `load_config` helper.",
            ),
            *(
                "`load_config` does not exist.",
                "Add `load_config` for that.",
                "## Options\n- `load_config`, a new helper",
            ),
            *(
                "It raises `KeyError`.",
                "Unlike `load_config`, it is strict.",
                "建议新增 `load_config`。",
                "`load_config` は存在しません。",
            ),
        ],
    ),
    (read().user([{"type": "image"}, {"type": "text", "text": "See this."}]), "", [], ["`load_config` reads it."]),
]


@pytest.mark.parametrize(
    ("chat", "answer", "rule"), [(chat, a, rule) for chat, rule, flagged, _ in TABLE for a in flagged]
)
def test_flags(rules, chat, answer, rule):
    assert rules(chat, answer) == [rule]


@pytest.mark.parametrize(("chat", "answer"), [(chat, answer) for chat, _, _, fine in TABLE for answer in fine])
def test_passes(findings, chat, answer):
    assert findings(chat, answer) == []


def test_every_rule_has_examples():
    assert {rule for _, rule, flagged, _ in TABLE if flagged} == set(RULES)


def test_a_hash_that_the_client_showed_the_agent_is_found_in_git(rules, box):
    identity = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com"]
    subprocess.run(["git", "init", "-q"], cwd=box.project, env=box.env, check=True)
    box.run(
        ["git", *identity, "commit", "--allow-empty", "-m", "Start"],
        GIT_AUTHOR_DATE="1600000000 +0000",
        GIT_COMMITTER_DATE="1600000000 +0000",
    )
    head = box.run(["git", "rev-parse", "HEAD"]).stdout[:12]
    chat = Chat(cwd=box.project).bash("ls")
    assert rules(chat, f"The last commit is `{head}`.") == []
    assert rules(chat, f"The last commit is `{head[::-1]}`.") == ["unknown-hash"]


def test_in_a_turn_longer_than_the_window_the_last_run_still_counts_and_what_was_left_out_does_not(rules):
    chat = Chat().bash("ruff check", "All checks passed!").read("src/old.py", "def early_name(): ...")
    for _ in range(5):
        chat.bash("cat log", "line\n" * 200_000)
    chat.edit("src/app.py").bash("pytest", FAILED)
    assert rules(chat, "Lint is clean. `early_name` is fine. All tests pass. `never_named` is fine.") == [
        "failed-run",
        "unknown-name",
    ]
