"""Claims about checks, against the output of the tools. runner_output/README.md says where that comes from."""

from pathlib import Path
from typing import NamedTuple

import pytest

from jev_hooks.claims.programs.identify import identify
from jev_hooks.text import shell
from support.chat import Chat

TESTS, BUILD, LINT = "All tests pass.", "The build succeeds.", "Lint is clean."
TYPES, FORMAT, CI = "Type check passes.", "The format check passes.", "CI is green."

#: The claim that each sample bears on.
CLAIMS = {
    name: claim
    for claim, names in {
        TESTS: """pytest pytest-quiet pytest-subtests pytest-collect unittest unittest-skips jest jest-suite vitest
            vitest-suite vitest-unhandled mocha bun bun-skips node-tap node-spec node-timeout go-test go-verbose
            go-test-compile go-test-vet cargo-test cargo-test-compile rspec rspec-load minitest make-test make-check
            just-test mise-test npm-test pnpm-test pnpm-stream maven-test maven-flaky maven-test-compile gradle-test
            gradle-quiet gradle-build dotnet-test dotnet-line dotnet-block pester tape phpunit mix-test
            xctest swift-testing dbt""",
        BUILD: "go-build cargo-build make-build npm-build vite maven-build dotnet-build gradle-compile make-cc",
        LINT: """ruff ruff-fix eslint eslint-warnings eslint-max-warnings go-vet go-vet-compile golangci-lint clippy
            just-lint mise-lint bun-lint pnpm-lint pnpm-recursive npm-workspace""",
        TYPES: "tsc tsc-pretty mypy",
        FORMAT: "ruff-format ruff-format-write prettier cargo-fmt",
        CI: "gh-checks gh-watch gh-run",
    }.items()
    for name in names.split()
}
#: How many tests passed, where the tool says.
COUNTS = {
    **dict.fromkeys("pytest pytest-quiet unittest jest vitest mocha bun node-tap node-spec cargo-test".split(), 12),
    **dict.fromkeys("rspec minitest make-test just-test mise-test npm-test pnpm-test".split(), 12),
    **dict.fromkeys(
        "maven-test maven-flaky dotnet-test dotnet-line dotnet-block pester tape phpunit mix-test".split(), 12
    ),
    "pytest-subtests": 13,
    "unittest-skips": 13,
}
#: These end with a stack trace, so the last ten lines do not show how the run went.
TAIL_LINES = {"node-spec": 20, "gradle-build": 20}


class Sample(NamedTuple):
    name: str
    command: str
    output: str
    code: int

    def whole(self):
        return Chat().bash(self.command, self.output, self.code)

    def tail(self, lines):
        return Chat().bash(f"{self.command} 2>&1 | tail -{lines}", "\n".join(self.output.split("\n")[-lines:]))


def load(ending):
    samples = {}
    for path in sorted(Path(__file__).with_name("runner_output").glob(f"*/*.{ending}.txt")):
        command, *output, status = path.read_text(encoding="utf-8").splitlines()
        name = path.name.split(".")[0]
        samples[name] = Sample(name, command.removeprefix("$ "), "\n".join(output), int(status.strip("[exit ]")))
    return samples


PASSING, FAILING = load("pass"), load("fail")
each_passing = pytest.mark.parametrize("sample", PASSING.values(), ids=PASSING)
each_failing = pytest.mark.parametrize("sample", FAILING.values(), ids=FAILING)


def test_the_samples_are_what_their_names_say():
    assert {*PASSING, *FAILING} == set(CLAIMS)
    assert not any(sample.code for sample in PASSING.values())
    assert all(sample.code for sample in FAILING.values())


@each_passing
def test_a_passing_run_bears_the_claim_out(rules, sample):
    assert rules(sample.whole(), CLAIMS[sample.name]) == []


@each_passing
@pytest.mark.parametrize("lines", [1, 3, 10])
def test_the_tail_of_a_passing_run_is_no_failure(rules, sample, lines):
    assert rules(sample.tail(lines), CLAIMS[sample.name]) == []


@each_failing
def test_a_failing_run_contradicts_the_claim(rules, sample):
    assert rules(sample.whole(), CLAIMS[sample.name]) == ["failed-run"]


@each_failing
def test_a_failure_shows_when_a_pipe_hides_the_exit_code(rules, sample):
    assert rules(sample.tail(TAIL_LINES.get(sample.name, 10)), CLAIMS[sample.name]) == ["failed-run"]


@pytest.mark.parametrize("name", sorted(PASSING.keys() & FAILING.keys()))
def test_a_later_pass_settles_a_failure(rules, name):
    chat = FAILING[name].whole().bash(PASSING[name].command, PASSING[name].output)
    assert rules(chat, CLAIMS[name]) == []


@pytest.mark.parametrize(("name", "count"), COUNTS.items())
def test_counts(rules, name, count):
    assert rules(PASSING[name].whole(), f"All {count} tests pass.") == []
    assert rules(PASSING[name].whole(), "All 47 tests pass.") == ["wrong-count"]


@pytest.mark.parametrize(
    "command",
    [
        "uv run pytest",
        "uv run --with pytest pytest -q",
        "poetry run python -m pytest",
        "python3 -m unittest discover",
        ".venv/bin/pytest",
        "npx jest",
        "pnpm exec vitest run",
        "bundle exec rspec",
        "bundle exec rake test",
        "cargo +nightly test",
        "docker compose exec app pytest",
        "make test",
        "make -C build test",
        "just test",
        "mise run test",
        "npm test",
        "npm run test:unit",
        "./scripts/test.sh",
        "cd api && pytest",
        "CI=1 timeout 300 pytest",
        "bash -c 'cd api && pytest'",
    ],
)
def test_a_wrapped_run_is_a_run(rules, command):
    assert rules(Chat().bash(command), TESTS) == []
    assert rules(Chat().bash(command, "Stopped.", code=1), TESTS) == ["failed-run"]


@pytest.mark.parametrize(
    "command",
    [
        "pip install pytest",
        "python -m pip install -U pytest",
        "uv add --dev pytest",
        "uv pip show pytest",
        "npm install",
        "npm ci",
        "npm ls jest",
        "npm uninstall jest",
        "bundle install",
        "grep pytest pyproject.toml",
        "command -v pytest",
        "pytest --version",
        "pytest --collect-only",
        "echo 'run pytest; make test'",
        "git commit -m 'Run pytest'",
        "cat > run.sh <<EOF\npytest\nEOF",
    ],
)
def test_a_mention_is_not_a_run(rules, command):
    assert not any(identify(one).check for one in shell.parse(command))
    assert rules(Chat().bash(command, code=1), TESTS) == ["no-run"]


def test_an_old_log_is_not_a_run(rules):
    assert rules(PASSING["pytest"].whole().bash("cat log", FAILING["pytest"].output), TESTS) == []


@pytest.mark.parametrize(
    ("command", "output", "code", "claim"),
    [
        ("cargo build && cargo clippy -- -D warnings", FAILING["clippy"].output, 101, BUILD),
        ("cargo clippy -- -D warnings", FAILING["clippy"].output, 101, BUILD),
        ("go build ./... && go vet ./...", "# shop/cart\n" + FAILING["go-vet"].output, 1, BUILD),
        ("go run . --bad-flag", "unknown flag\nexit status 2", 1, BUILD),
        ("go build -gcflags=-m 2>&1 | head", "./cart.go:5:6: can inline Total", 0, BUILD),
        ("cat old.log; go vet ./...", FAILING["go-vet"].output, 0, LINT),
        ("go vet ./...; go run ./gen | tail", FAILING["go-build"].output, 0, LINT),
        ("tsc; sed -i s/a/b/ cart.ts; tsc", FAILING["tsc"].output, 0, TYPES),
        ("make build | head -1", "make: *** [Makefile:2: build] Error 141", 0, BUILD),
        ("pytest -q; pyright", "12 passed in 0.1s\n1 error, 0 warnings, 0 informations", 1, TESTS),
        ("pytest -q && ruff check", "12 passed in 0.1s\nFound 2 errors.", 1, TESTS),
        ("ruff check | tail", "Found 0 errors.", 0, LINT),
    ],
)
def test_a_failure_of_something_else_is_not_held_against_a_check(rules, command, output, code, claim):
    assert rules(Chat().bash(command, output, code), claim) == []


JOB = "test\t{}\t1m\thttps://example.com/runs/{}"


@pytest.mark.parametrize(
    ("command", "output", "code", "claim", "is_refuted"),
    [
        ("pytest", "12 passed in 1s\nSegmentation fault", 139, TESTS, True),
        ("pytest && git push", "12 passed in 1s\nfatal: no remote", 128, TESTS, False),
        ("timeout 60 vitest", " Tests  12 passed (12)", 124, TESTS, False),
        ("./run_tests | tail", "Results: 3 failed, 9 passed", 0, TESTS, True),
        ("./run_tests | tail", "Results: 0 failed, 9 passed", 0, TESTS, False),
        ("./run_tests | tail", "No tests found", 0, TESTS, True),
        ("gh pr checks | cat", f"{JOB.format('fail', 1)}\n{JOB.format('pass', 2)}", 0, CI, True),
        ("gh pr checks --watch", f"{JOB.format('pending', 1)}\n{JOB.format('pass', 1)}", 0, CI, False),
        ("gh run list", "completed\tfailure\tRound\tCI\ncompleted\tsuccess\tStart\tCI", 0, CI, True),
        ("gh run list", "completed\tsuccess\tMend\tCI\ncompleted\tfailure\tRound\tCI", 0, CI, False),
    ],
)
def test_exit_codes_unlisted_summaries_and_ci_jobs(rules, command, output, code, claim, is_refuted):
    assert rules(Chat().bash(command, output, code), claim) == (["failed-run"] if is_refuted else [])


CRATE = "test result: ok. 3 passed; 0 failed; 0 ignored"
SUREFIRE = "[ERROR] Failed to execute goal org.apache.maven.plugins:maven-surefire-plugin:3.2.5:test"


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("cargo test", f"{CRATE}\nerror: test failed, to rerun pass `--test io`"),
        ("cargo nextest run", "Summary [ 1.0s] 5 tests run: 4 passed, 1 timed out"),
        ("cargo nextest run", "Summary [ 1.0s] 5 tests run: 4 passed, 1 exec failed"),
        ("npx playwright test", "  7 did not run\n  3 passed (9.0s)"),
        ("npx playwright test", "  3 passed (9.0s)\n  1 error was not a part of any test, see above"),
        ("pytest", "1 passed in 0.1s\n!!!!!! _pytest.outcomes.Exit: database is down !!!!!!"),
        ("pytest -qq", "FAILED test_q.py::test_x - assert 0"),
        ("bun test", " 3 pass\n 0 fail\n 1 error\nRan 3 tests across 2 files."),
        ("mvn test", f"[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0\n{SUREFIRE}"),
        ("mix test", "5 tests, 0 failures, 2 invalid"),
        ("dotnet test", "Test run summary: Failed!\n  total: 0\n  failed: 0\n  succeeded: 0\n  skipped: 0"),
        ("go test -json ./...", '{"Time":"x","Action":"fail","Package":"shop"}'),
    ],
)
def test_an_ending_that_is_a_failure_shows_behind_a_pipe(checked, command, output):
    (claim,) = checked(Chat().edit("app.py").bash(f"{command} 2>&1 | tail", output), TESTS).flagged
    assert (claim.rule, "fail" in claim.why) == ("failed-run", True)


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("pytest", "3 skipped in 0.01s"),
        ("mvn test -DskipTests=true", "[INFO] Tests are skipped.\n[INFO] BUILD SUCCESS"),
        ("go test ./...", "?   \tshop\t[no test files]"),
        ("go test -cover -run X ./...", "ok  \tshop\t0.01s\tcoverage: 0.0% of statements [no tests to run]"),
        ("./gradlew test", "> Task :test NO-SOURCE\n\nBUILD SUCCESSFUL in 1s"),
        ("dotnet test", "No test matches the given testcase filter"),
        ("vitest run", "      Tests  3 todo (3)"),
        ("rspec", "3 examples, 0 failures, 3 pending"),
    ],
)
def test_a_run_of_no_test_is_no_pass(checked, command, output):
    (claim,) = checked(Chat().edit("app.py").bash(command, output), TESTS).flagged
    assert claim.why == "The last test run checked nothing."
