"""Which commands are checks, and what their output looks like. These are tables: a new tool is a new row."""

from typing import NamedTuple

KINDS = ("tests", "build", "lint", "types", "format", "ci")


def _table(rows: dict[str, str]) -> dict[tuple[str, ...], list[str]]:
    return {tuple(name.split()): kinds.split() for kinds, names in rows.items() for name in names.split(",")}


#: A program, perhaps with its subcommand, and the kinds of check that it performs. The first kind is its purpose.
TOOLS = _table(
    {
        "tests": """pytest, py.test, unittest, nose2, jest, vitest, mocha, ava, playwright test, cypress run, bun test,
            node --test, tsx --test, deno test, rspec, rails test, phpunit, pest, artisan test, invoke-pester, ctest,
            bats, manage.py test, prove, karma, behave, cucumber, ng test, flutter test, dart test, busted""",
        "tests build types": """go test, gotestsum, ginkgo, cargo test, cargo nextest, cargo llvm-cov, dotnet test,
            swift test, mix test, sbt test, bazel test, zig test, stack test, cabal test""",
        "build types": """go build, go install, go run, cargo build, cargo check, cargo run, cargo install,
            cargo publish, dotnet build, dotnet run, dotnet publish, msbuild, javac, swift build, xcodebuild,
            next build, mix compile, bazel build, zig build, ng build, nest build, flutter build, rustc""",
        "build": """vite build, webpack, esbuild, rollup, tsup, bun build, docker build, docker compose build, cmake,
            ninja, gcc, g++, clang, clang++, cc, uv build, poetry build, hatch build, astro build, nuxt build,
            py_compile, compileall, mkdocs build, sphinx-build, hugo, node --check""",
        "types build": "tsc, vue-tsc, tsgo",
        "types": "mypy, pyright, basedpyright, ty check, pyrefly, svelte-check, deno check, astro check, phpstan, srb",
        "lint format": "ruff, eslint, biome, rubocop, oxlint, standardrb, deno lint, pre-commit run",
        "lint": """flake8, pylint, shellcheck, stylelint, markdownlint, markdownlint-cli2, yamllint, actionlint,
            hadolint, ktlint, swiftlint, next lint, invoke-scriptanalyzer, phpcs, bandit""",
        "lint build types format": "golangci-lint, go vet, staticcheck, cargo clippy, flutter analyze, dart analyze",
        "format lint": """ruff format, gofmt, gofumpt, goimports, go fmt, cargo fmt, rustfmt, prettier, black,
            dotnet format""",
        "ci": "gh pr checks, gh run, gh pr view, gh pr status, gh pr list, gh api, gh workflow, glab ci, glab mr",
    }
)
#: Subcommands that do something more after the build, so that their failure need not be the build's.
AFTER_BUILD = frozenset({"run", "install", "publish"})
#: Flags with which a tool checks nothing.
IDLE_FLAGS = frozenset("--version --help --init --collect-only --co --list --listTests --no-run --dry-run".split())
#: Words after which a tool's name is that of a package.
PACKAGE_VERBS = frozenset("install uninstall add i remove update upgrade show view info ls list why".split())

PACKAGE_MANAGERS = frozenset("npm pnpm yarn bun deno pdm composer".split())
#: Their tasks depend on one another, so any task may have run any check.
LIFECYCLE_RUNNERS = frozenset("mvn mvnw gradle gradlew".split())
#: Programs that run a task named in the project's own files.
TASK_RUNNERS = (
    frozenset("make gmake just mise task turbo nx lerna rake tox nox hatch poe invoke mage sbt".split())
    | PACKAGE_MANAGERS
    | LIFECYCLE_RUNNERS
)
#: Flags of task runners whose value is not a task to run.
VALUE_FLAGS = frozenset("-C -x -F -pl --filter --workspace --prefix --cwd --dir".split())
#: Words in the name of a task or a script.
TASK_WORDS = {
    **dict.fromkeys(("test", "tests", "spec", "e2e", "coverage", "cov", "unit", "t"), "tests"),
    **dict.fromkeys(("build", "compile", "assemble", "bundle", "package"), "build"),
    **dict.fromkeys(("lint", "clippy", "vet", "checkstyle"), "lint"),
    **dict.fromkeys(("typecheck", "types", "type", "tsc", "mypy"), "types"),
    **dict.fromkeys(("fmt", "format", "prettier"), "format"),
}
#: What a task of one kind may check as well.
IMPLIED = {"tests": ("build",), "build": ("types",), "lint": ("format", "build"), "types": ("build",), "format": ()}
#: Subcommands of task runners that check nothing.
CHORES = frozenset("add remove view info ls list outdated why init config audit trust use tasks".split())
#: Programs that only look at things, or move them. No word after one of them is a check.
INERT = frozenset(
    """: cd pushd popd ls ll tree cat head tail less wc grep egrep rg ag find fd sed awk sort uniq cut tr jq yq echo
    printf pwd which type whereis file stat du df diff cmp date sleep true false test [ [[ export set unset source .
    mkdir rm rmdir mv cp touch ln chmod tee git jj gh glab curl wget kill pkill ps pgrep lsof open code pip pip3 brew
    apt apt-get basename dirname realpath printenv nl bat column xxd od tar unzip for while done fi } wait read exit man
    write-host write-output get-content get-childitem select-string select-object set-location test-path out-string
    where-object foreach-object measure-object remove-item new-item set-content out-file""".split()
)
#: Flags that choose some of the tests.
FILTERS = frozenset("-k -run --run -t -m --filter --grep -g --testnamepattern --tests --lf".split())


class Summary(NamedTuple):
    """A line by which a tool reports. It is looked for only in output that holds `cue` ("|" separates several).

    It tells of a failure if a group named `bad` matched, or one named `failed` holds a number above 0.
    Groups named in COUNTS hold counts; so do the words in a group named `tally` ("2 failed, 40 passed").
    A line replaces an earlier one with the same text in a group named `job`.
    """

    tool: str
    kind: str
    cue: str
    pattern: str
    #: Each package or project prints its own line, so one failure stands whatever follows it.
    repeats: bool = False
    #: It tells the kind of check even when the command does not, as with a project's own script.
    telling: bool = True
    #: Another kind of check that prints the same line. Where one was run, the line is taken to be that one's.
    rival: str = ""


COUNTS = ("passed", "failed", "skipped", "xfailed", "total")

_N = r"\d{1,9}"
_PASSED, _FAILED, _SKIPPED, _XFAILED, _TOTAL = (rf"(?P<{name}>{_N})" for name in COUNTS)
_COUNTED = rf"{_N} [a-z]+(?: [a-z]+)?"
_PYTEST = rf"^[= ]*+(?=.*\d (?:passed|failed|error))(?P<tally>{_N} [a-z]+(?:, {_COUNTED}){{0,9}}) in [\d.]+ ?s"
_BARE_TALLY = rf"^[= ]*+(?P<tally>{_N} (?:passed|failed)(?:, {_COUNTED}){{0,9}})[ =]*$"
_UNITTEST_OK = rf"OK(?: \((?:skipped={_SKIPPED})?(?:, )?(?:expected failures={_XFAILED})?\))?"
_UNITTEST = rf"^Ran {_TOTAL} tests? in [\d.]+s\s+(?:{_UNITTEST_OK}|(?P<bad>FAILED.*))"
_VITEST = rf" Tests +(?P<tally>{_COUNTED}(?: \| {_COUNTED}){{0,5}}) \({_TOTAL}\)"
_MOCHA = rf"^ *{_PASSED} passing \(.*(?:\s+{_SKIPPED} pending)?(?:\s+{_FAILED} failing)?"
_BUN = rf"^ *{_PASSED} pass\n(?: *{_N} (?:skip|todo|filtered).*\n){{0,3}} *{_FAILED} fail"
_NODE = rf"^[#ℹ] pass {_PASSED}\s+[#ℹ] fail {_FAILED}(?:\s+[#ℹ] (?P<bad>cancelled [1-9]))?"
_GO_FAILED = r"^(?P<bad>FAIL\s+\S+\s+(?:[\d.]+s|\[\w+ failed\])| *--- FAIL: .*|FAIL$)"
_GO_PLACE = r"\S+\.go:\d+:\d+: "
_CARGO_TEST = rf"test result: \w+\. (?P<tally>{_N} passed; {_N} failed; {_N} ignored)"
_CARGO_ERROR = r"^(?P<bad>error: could not compile .*)"
# Only a module's totals: the line for a class also counts failures that a rerun then made good.
_MAVEN = (
    rf"Tests run: {_TOTAL}, Failures: {_FAILED}, Errors: (?:0|(?P<bad>{_N})), Skipped: {_SKIPPED}(?:, Flakes: {_N})?$"
)
_VSTEST = rf"(?:Passed|Failed)! +- Failed: +{_FAILED}, Passed: +{_PASSED}, Skipped: +{_N}, Total: +{_TOTAL}"
_DOTNET = rf"Test summary: total: {_TOTAL}, failed: {_FAILED}, succeeded: {_PASSED}"
_RSPEC = rf"^{_TOTAL} examples?, {_FAILED} failures?(?:, {_SKIPPED} pending)?(?P<bad>, {_N} errors? occurred)?"
_PHPUNIT = rf"^(?:OK \({_PASSED} tests?,|Tests: {_TOTAL}, Assertions: {_N}, (?P<bad>(?:Errors|Failures).*))"
_TSC = r"(?P<bad>error TS\d+: .*)"
_MYPY = rf"^(?:Success: no issues found|Found {_FAILED} errors? in {_N} files? \()"
_RUFF = rf"^Found (?:{_N} errors? \({_N} fixed, )?{_FAILED} (?:errors?\.$|remaining)"
_GH_ROW = r"^(?P<job>[^\t\n]{1,200})\t(?:pass|(?P<bad>fail|pending))\t.*"
_GH_HEADING = r"^(?:All checks were successful|(?P<bad>Some checks (?:were not successful|are still pending)))"

SUMMARIES = (
    Summary("pytest", "tests", " passed| failed| error", _PYTEST),
    Summary("pytest", "tests", " passed| failed", _BARE_TALLY),
    Summary("unittest", "tests", "Ran ", _UNITTEST),
    Summary("unittest", "tests", "FAILED (", r"^(?P<bad>FAILED \((?:failures|errors)=\d+.*)"),
    Summary("jest", "tests", "Tests:", rf"Tests: +(?P<tally>(?:{_N} [a-z]+, ){{1,5}}{_N} total)", repeats=True),
    Summary("jest", "tests", "Test Suites:", rf"Test Suites: +{_FAILED} failed", repeats=True),
    Summary("vitest", "tests", " Tests ", _VITEST, repeats=True),
    Summary("vitest", "tests", "Test Files ", rf"Test Files +{_FAILED} failed", repeats=True),
    Summary("vitest", "tests", "Start at ", rf"^ +(?P<bad>Errors  {_N} errors?)$", repeats=True),
    Summary("mocha", "tests", " passing", _MOCHA),
    Summary("playwright", "tests", " passed (", rf"^ *{_PASSED} passed \([\d.]+m?s?\)"),
    Summary("bun", "tests", " pass", _BUN),
    Summary("bun", "tests", " across ", rf"^Ran {_TOTAL} tests? across"),
    Summary("node", "tests", " pass ", _NODE),
    Summary("go", "tests", "ok ", r"^ok +\t?\S+\s+(?:[\d.]+s|\(cached\))", repeats=True),
    Summary("go", "tests", "FAIL", _GO_FAILED, repeats=True),
    Summary("cargo", "tests", "test result:", _CARGO_TEST, repeats=True),
    Summary("nextest", "tests", " run: ", rf"\b{_TOTAL} tests? run: (?P<tally>.*)"),
    Summary("maven", "tests", "Tests run:", _MAVEN, repeats=True),
    Summary("gradle", "tests", " completed, ", rf"\b{_TOTAL} tests? completed, {_FAILED} failed", repeats=True),
    Summary("dotnet", "tests", "Failed: ", _VSTEST, repeats=True),
    Summary("dotnet", "tests", "Test summary:", _DOTNET),
    Summary("rspec", "tests", " example", _RSPEC),
    Summary("minitest", "tests", " assertions, ", rf"^{_TOTAL} runs, {_N} assertions, (?P<tally>.*)"),
    Summary("pester", "tests", "Tests Passed:", rf"Tests Passed: {_PASSED},\s+Failed: {_FAILED}"),
    Summary("phpunit", "tests", "ssertions", _PHPUNIT),
    Summary("ctest", "tests", "tests passed,", rf"% tests passed, {_FAILED} tests? failed out of {_TOTAL}"),
    Summary("go", "build", ".go:", rf"^(?P<bad># \S.*\n{_GO_PLACE}.*)", repeats=True, telling=False, rival="lint"),
    Summary("cargo", "build", "could not compile", _CARGO_ERROR, repeats=True, rival="lint"),
    Summary("cargo", "build", "Finished ", r"^ +Finished .{1,80} target\(s\)", repeats=True),
    Summary("maven", "build", "BUILD ", r"BUILD (?:SUCCESS|(?P<bad>FAILURE|FAILED))", rival="lint"),
    Summary("dotnet", "build", "Build ", r"^Build (?:succeeded|(?P<bad>FAILED|failed))"),
    Summary("bundler", "build", "o compile", r"^(?P<bad>Failed to compile)"),
    Summary("bundler", "build", "during build", r"^(?P<bad>error during build:)"),
    Summary("bundler", "build", "built in", r"✓ built in"),
    Summary("tsc", "build", "error TS", _TSC, repeats=True, telling=False, rival="types"),
    Summary("tsc", "types", "error TS", _TSC, repeats=True),
    Summary("mypy", "types", "source file|errors prevented", _MYPY),
    Summary("pyright", "types", " informations", rf"^{_FAILED} errors?, {_N} warnings?, {_N} informations"),
    Summary("ruff", "lint", "All checks passed", r"^All checks passed!"),
    Summary("ruff", "lint", "Found ", _RUFF, telling=False),
    Summary("eslint", "lint", " problem", rf"✖ {_N} problems? \({_FAILED} errors?", repeats=True),
    Summary("eslint", "lint", "too many warnings", r"^(?P<bad>ESLint found too many warnings)", repeats=True),
    Summary("golangci-lint", "lint", " issues", rf"^{_FAILED} issues[.:]$"),
    Summary("clippy", "lint", "could not compile", _CARGO_ERROR, repeats=True, telling=False),
    Summary("rubocop", "lint", " inspected, ", rf"files? inspected, (?:no|{_FAILED}) offenses? detected$"),
    Summary("ruff", "format", "would be reformatted", rf"^{_FAILED} files? would be reformatted", telling=False),
    Summary("prettier", "format", "Code style issues", r"(?P<bad>Code style issues found.*)", telling=False),
    Summary("gh", "ci", "\t", _GH_ROW, repeats=True, telling=False),
    Summary("gh", "ci", " checks ", _GH_HEADING),
)

_TASK = r"([\w:.-]+)"
# 141 is a broken pipe: `| head` ended the task.
_EXIT_CODE = r"(?!141)\d+"
# What `-gcflags=-m` prints in the form of an error.
_GO_REMARK = r"can inline|inlining call|leaking|moved to heap|.* escape"
#: A task runner's own report that a named task failed, after its cue.
TASK_FAILED = (
    ("*** [", rf"make(?:\[\d+\])?: \*\*\* \[(?:[^\]\n]{{0,200}}: )?{_TASK}\] Error {_EXIT_CODE}"),
    ("ecipe `", rf"error: [Rr]ecipe `{_TASK}` failed.* exit code {_EXIT_CODE}"),
    ("ERROR task failed", rf"\[{_TASK}\] ERROR task failed"),
    ("error: script", rf'error: script "{_TASK}" exited with code {_EXIT_CODE}'),
    ("Lifecycle script", rf"Lifecycle script `{_TASK}` failed.*"),
    ("RUN_FIRST_FAIL", rf"ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL\s+\S+ {_TASK}: .*"),
    ("> Task ", rf"> Task {_TASK} FAILED"),
)
#: Lines that tell of a failure but not whose, after their cues. They count where only one program can have failed.
GAVE_UP = (
    ("ELIFECYCLE", rf"ELIFECYCLE\s+(?:Test failed.*|Command failed with exit code {_EXIT_CODE})"),
    ("could not compile", _CARGO_ERROR),
    ("Diff in ", r"^Diff in \S+\.rs\b.*"),
    (".go:", rf"^(?:vet: )?{_GO_PLACE}(?!{_GO_REMARK}).*"),
    ("[Help 1]", r"^\[ERROR\] .*\[Help 1\].*"),
    ("BUILD FAILED", r"^BUILD FAILED.*"),
    ("failing tests:", r"^✖ failing tests:"),
    ("Failed examples:", r"^Failed examples:"),
)
