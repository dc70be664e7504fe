"""What meets a project's `require`."""

import json

import pytest

from jev_hooks.text import globs
from support.chat import Chat
from support.notation import play
from support.repositories import commit, git

FILE, DONE = ".claude/jev-hooks.toml", "Done. The total is fixed."


@pytest.mark.parametrize(
    ("required", "run"),
    [
        ("pytest, ruff check", "pytest && ruff check ."),
        ("`pytest`, `ruff check`", "pytest && ruff check ."),
        ("pytest,mypy", "mypy; pytest"),
        ("make lint, make test", "make lint test"),
        ("tests and lint", "npm test && npm run lint"),
        ("test, typecheck", "make check"),
        ("ruff check --select E,F", "ruff check --select=E,F"),
        ("pytest -k 'tax, vat and more'", 'pytest -k "tax, vat and more"'),
        ("make\u00a0check", "make check"),
        ("make check", "make -C . check"),
        ("make check", "make -f Makefile check"),
        ("make check", "gmake --file=./Makefile -sj4 check"),
        ("make check", "make -C {cwd} check"),
        ("make check", 'make -C "$PWD" check'),
        ("make check", "cd docs && make -C .. check"),
        ("make -C api check", "cd api && make check"),
        ("cd api && make check", "make --directory=api check"),
        ("npm test", "npm t"),
        ("npm run test", "npm test --silent"),
        ("npm run-script lint", "npm run -s lint"),
        ("npx vitest run", "pnpm exec vitest run"),
        ("cargo test", "cargo t"),
        ("cargo test --all", "cargo test --workspace -- --nocapture"),
        ("pytest -x -q", "pytest -xq"),
        ("pytest -xq", "pytest -x -q"),
        ("pytest -q", "pytest --quiet"),
        ("pytest -q --tb=short -ra", "pytest"),
        ("uv run --extra dev pytest tests/", "python3.12 -m pytest"),
        ("pytest | tail", "pytest"),
        ("bundle exec rspec", "rspec"),
        ("./gradlew check", "gradle check"),
        ("go test -v -race ./...", "go test -race ./..."),
        ("python manage.py test", "./manage.py test"),
    ],
)
def test_another_spelling_meets_it(checked, required, run):
    chat = play(f"require {required}", "edit cart.py")
    assert checked(chat, DONE).flagged
    report = checked(chat.bash(run.format(cwd=chat.cwd)), DONE)
    assert (report.flagged, report.mistakes) == ([], ())


@pytest.mark.parametrize(
    ("required", "run"),
    [
        ("pytest, ruff check", "pytest"),
        ("make check", "make -Cdocs check"),
        ("make check", "make --directory=docs check"),
        ("make check", "make -C {cwd}/docs check"),
        ("make check", "make -f docs/Makefile check"),
        ("make check", "make -sn check"),
        ("make check", "make -q check"),
        ("make -C api check", "make check"),
        ("make bundle", "make test"),
        ("go test -race ./...", "go test -cover -tags=a ./..."),
        ("mypy --strict", "mypy"),
        ("pytest -W error", "pytest -q"),
    ],
)
def test_another_command_does_not(rules, required, run):
    chat = play(f"require {required}", "edit cart.py")
    assert rules(chat.bash(run.format(cwd=chat.cwd)), DONE) == ["required-check"]


def test_the_block_names_all_that_is_to_be_run(box):
    box.file(FILE, 'require = ["make check", "lint", { one_of = ["npm test", "pytest"] }, "mypy"]')
    chat = Chat(cwd=box.project).edit("cart.py").bash("mypy")
    reason = box.stop(chat, "Done. I changed the divisor. Want me to commit this?")["reason"]
    assert "\nRun `make check` and the linter and `npm test` or `pytest`.\n" in reason


def test_an_edit_outside_its_paths_leaves_a_run_fresh(rules):
    steps = ('require { command = "make check", paths = "api/" }', "edit api/cart.py", "$ make check")
    assert rules(play(*steps, "edit web/cart.py"), DONE) == []
    assert rules(play(*steps, "edit api/tax.py"), DONE) == ["required-check"]


@pytest.mark.parametrize(("path", "is_blocked"), [("src/cart.py", True), ("cart.py", False)])
def test_paths_start_at_the_file_wherever_the_conversation_does(box, path, is_blocked):
    box.file(FILE, '[[require]]\ncommand = "pytest"\npaths = ["api/src", "web/"]')
    api = box.file("api/README.md", "").parent
    assert ("decision" in box.stop(Chat(cwd=api).edit(path), DONE, {"cwd": str(api)})) == is_blocked


def test_a_worktree_from_before_the_conversation_is_another_checkout(box):
    commit(box, {FILE: 'require = ["make check"]', "cart.py": "x = 1"})
    git(box, "worktree", "add", str(tree := box.project.parent / "tax"))
    chat = Chat(cwd=box.project).edit("../tax/cart.py").bash("make check")
    assert "Run `make check`." in box.stop(chat, DONE)["reason"]
    assert box.stop(chat.bash(f"make -C {tree} check"), DONE, {"prompt_id": "p2"}) == {}


def test_an_exported_case_keeps_choices_and_paths(box):
    box.file(FILE, 'require = [{ one_of = ["npm test", "pytest"], paths = "*.py" }]')
    chat = Chat(cwd=box.project).edit("cart.py")
    box.stop(chat, DONE)
    chat.says(DONE).save(box.transcript)
    case = box.json("export", box.records()[0]["id"])["path"]
    (box.project / FILE).unlink()
    assert "`npm test` or `pytest`" in json.dumps(box.json("check", case))


@pytest.mark.parametrize(
    ("pattern", "covered", "other"),
    [
        ("*.py", "a/b/cart.py", "a/cart.pyi"),
        ("api/", "x/api/cart.py", "rapid/cart.py"),
        ("./api", "api/a/cart.py", "x/api/cart.py"),
        ("src/**/*.ts", "src/cart.ts", "lib/src/cart.ts"),
        ("src/*.ts", "src/cart.ts", "src/a/cart.ts"),
    ],
)
def test_paths_read_as_in_gitignore(pattern, covered, other):
    assert (globs.covers([pattern], covered), globs.covers([pattern], other)) == (True, False)
