"""Which commands are checks, and what their output looks like. These are tables: a new tool is a new row."""

from typing import NamedTuple

KINDS = ("tests", "build", "lint", "types", "format", "ci")


def _table(rows: dict[str, str]) -> dict[tuple[str, ...], list[str]]:
    return {tuple(name.split()): kinds.split() for kinds, names in rows.items() for name in names.split(",")}


#: A program, perhaps with its subcommand, and the kinds of check that it performs. The first kind is its purpose.
TOOLS = _table(
    {
        "tests": """pytest, py.test, unittest, nose2, jest, vitest, mocha, ava, playwright test, cypress run, bun test,
            node --test, tsx --test, deno test, rspec, rails test, phpunit, pest, artisan test, invoke-pester, ctest, bats,
            manage.py test, prove, karma, behave, cucumber, ng test, flutter test, dart test, busted""",
        "tests build types": """go test, gotestsum, ginkgo, cargo test, cargo nextest, cargo llvm-cov, dotnet test, swift test,
            mix test, sbt test, bazel test, zig test, stack test, cabal test""",
        "build types": """go build, go install, go run, cargo build, cargo check, cargo run, cargo install, cargo publish,
            dotnet build, dotnet run, dotnet publish, msbuild, javac, swift build, xcodebuild, next build, mix compile,
            bazel build, zig build, ng build, nest build, flutter build, rustc""",
        "build": """vite build, webpack, esbuild, rollup, tsup, bun build, docker build, docker compose build, cmake, ninja,
            gcc, g++, clang, clang++, cc, uv build, poetry build, hatch build, astro build, nuxt build, py_compile,
            compileall, mkdocs build, sphinx-build, hugo, node --check""",
        "types build": "tsc, vue-tsc, tsgo",
        "types": "mypy, pyright, basedpyright, ty check, pyrefly, svelte-check, deno check, astro check, phpstan, srb",
        "lint format": "ruff, eslint, biome, rubocop, oxlint, standardrb, deno lint, pre-commit run",
        "lint": """flake8, pylint, shellcheck, stylelint, markdownlint, markdownlint-cli2, yamllint, actionlint, hadolint,
            ktlint, swiftlint, next lint, invoke-scriptanalyzer, phpcs, bandit""",
        "lint build types format": "golangci-lint, go vet, staticcheck, cargo clippy, flutter analyze, dart analyze",
        "format lint": "ruff format, gofmt, gofumpt, goimports, go fmt, cargo fmt, rustfmt, prettier, black, dotnet format",
        "ci": "gh pr checks, gh run, gh pr view, gh pr status, gh pr list, gh api, gh workflow, glab ci, glab mr",
    }
)
#: Programs that run a task named in the project's own files.
TASK_RUNNERS = frozenset(
    {
        *(
            "make",
            "gmake",
            "just",
            "mise",
            "task",
            "npm",
            "pnpm",
            "yarn",
            "bun",
            "deno",
            "turbo",
            "nx",
            "lerna",
            "rake",
        ),
        *("mvn", "mvnw", "gradle", "gradlew", "tox", "nox", "hatch", "poe", "pdm", "composer", "invoke", "mage", "sbt"),
    }
)
#: Words in the name of a task or a script.
TASK_WORDS = {
    **dict.fromkeys(("test", "tests", "spec", "e2e", "coverage", "cov", "unit", "t"), "tests"),
    **dict.fromkeys(("build", "compile", "assemble", "bundle", "package"), "build"),
    **dict.fromkeys(("lint", "clippy", "vet", "checkstyle"), "lint"),
    **dict.fromkeys(("typecheck", "types", "type", "tsc", "mypy"), "types"),
    **dict.fromkeys(("fmt", "format", "prettier"), "format"),
}
#: Subcommands of task runners that check nothing.
CHORES = frozenset(
    {
        "add",
        "remove",
        "view",
        "info",
        "ls",
        "list",
        "outdated",
        "why",
        "init",
        "config",
        "audit",
        "trust",
        "use",
        "tasks",
    }
)
#: Programs that only look at things, or move them. No word after one of them is a check.
INERT = frozenset(
    """: cd pushd popd ls ll tree cat head tail less wc grep egrep rg ag find fd sed awk sort uniq cut tr jq yq echo printf
    pwd which type whereis file stat du df diff cmp date sleep true false test [ [[ export set unset source . mkdir rm
    rmdir mv cp touch ln chmod tee git jj gh glab curl wget kill pkill ps pgrep lsof open code pip pip3 brew apt apt-get
    basename dirname realpath printenv nl bat column xxd od tar unzip for while done fi } wait read exit man
    write-host write-output get-content get-childitem select-string select-object set-location test-path out-string
    where-object foreach-object measure-object remove-item new-item set-content out-file""".split()
)
#: Flags that choose some of the tests.
FILTERS = frozenset(
    {"-k", "-run", "--run", "-t", "-m", "--filter", "--grep", "-g", "--testnamepattern", "--tests", "--lf"}
)


class Summary(NamedTuple):
    """A line by which a tool reports. It is looked for only in output that holds `cue` ("|" separates several).

    It tells of a failure if a group named `bad` matched, or one named `failed` holds a number above 0.
    Groups named `passed` and `total` hold counts; so do the words in a group named `tally` ("2 failed, 40 passed").
    """

    tool: str
    kind: str
    cue: str
    pattern: str
    #: Each package or project prints its own line, so one failure stands whatever follows it.
    repeats: bool = False
    #: It tells the kind of check even when the command does not, as with a project's own script.
    telling: bool = True


SUMMARIES = (
    Summary(
        "pytest",
        "tests",
        " passed| failed| error",
        r"^[= ]*(?P<tally>\d+ (?:passed|failed|(?:\w+, \d+ )?errors?(?=,| in [\d.]+s))(?:, \d+ \w+){0,8})(?: in [\d.]+ ?s|[ =]*$)",
    ),
    Summary("unittest", "tests", "Ran ", r"^Ran (?P<total>\d+) tests? in [\d.]+s\s+(?:OK|(?P<bad>FAILED.*))"),
    Summary("unittest", "tests", "FAILED (", r"^(?P<bad>FAILED \((?:failures|errors)=\d+.*)"),
    Summary("jest", "tests", "Tests:", r"Tests: +(?P<tally>(?:\d+ \w+, ){1,5}\d+ total)", True),
    Summary("jest", "tests", "Test Suites:", r"Test Suites: +(?P<failed>\d+) failed", True),
    Summary("vitest", "tests", " Tests ", r" Tests +(?P<tally>(?:\d+ \w+(?: \| )?){1,5}) \((?P<total>\d+)\)", True),
    Summary("vitest", "tests", "Test Files ", r"Test Files +(?P<failed>\d+) failed", True),
    Summary(
        "mocha",
        "tests",
        " passing",
        r"^ *(?P<passed>\d+) passing \(.*(?:\s+\d+ pending)?(?:\s+(?P<failed>\d+) failing)?",
    ),
    Summary("playwright", "tests", " passed (", r"^ *(?P<passed>\d+) passed \([\d.]+m?s?\)"),
    Summary(
        "bun", "tests", " pass", r"^ *(?P<passed>\d+) pass\n(?: *\d+ (?:skip|todo).*\n){0,2} *(?P<failed>\d+) fail"
    ),
    Summary("bun", "tests", " across ", r"^Ran (?P<total>\d+) tests? across"),
    Summary("node", "tests", " pass ", r"^[#ℹ] pass (?P<passed>\d+)\s+[#ℹ] fail (?P<failed>\d+)"),
    Summary("go", "tests", "ok ", r"^ok +\t?\S+\s+(?:[\d.]+s|\(cached\))", True),
    Summary("go", "tests", "FAIL", r"^(?P<bad>FAIL\s+\S+\s+(?:[\d.]+s|\[\w+ failed\])| *--- FAIL: .*|FAIL$)", True),
    Summary(
        "cargo", "tests", "test result:", r"test result: \w+\. (?P<tally>\d+ passed; \d+ failed; \d+ ignored)", True
    ),
    Summary("nextest", "tests", " run: ", r"(?P<total>\d+) tests? run: (?P<tally>.*)"),
    Summary(
        "maven",
        "tests",
        "Tests run:",
        r"Tests run: (?P<total>\d+), Failures: (?P<failed>\d+), Errors: (?:0|(?P<bad>\d+))",
        True,
    ),
    Summary("gradle", "tests", " completed, ", r"(?P<total>\d+) tests? completed, (?P<failed>\d+) failed", True),
    Summary(
        "dotnet",
        "tests",
        "Failed: ",
        r"(?:Passed|Failed)! +- Failed: +(?P<failed>\d+), Passed: +(?P<passed>\d+), Skipped: +\d+, Total: +(?P<total>\d+)",
        True,
    ),
    Summary(
        "dotnet",
        "tests",
        "Test summary:",
        r"Test summary: total: (?P<total>\d+), failed: (?P<failed>\d+), succeeded: (?P<passed>\d+)",
    ),
    Summary(
        "rspec",
        "tests",
        " example",
        r"^(?P<total>\d+) examples?, (?P<failed>\d+) failures?(?:, \d+ pending)?(?P<bad>, \d+ errors? occurred)?",
    ),
    Summary("minitest", "tests", " assertions, ", r"^(?P<total>\d+) runs, \d+ assertions, (?P<tally>.*)"),
    Summary("pester", "tests", "Tests Passed:", r"Tests Passed: (?P<passed>\d+),\s+Failed: (?P<failed>\d+)"),
    Summary(
        "phpunit",
        "tests",
        "ssertions",
        r"^(?:OK \((?P<passed>\d+) tests?,|Tests: (?P<total>\d+), Assertions: \d+, (?P<bad>(?:Errors|Failures).*))",
    ),
    Summary(
        "ctest", "tests", "tests passed,", r"\d+% tests passed, (?P<failed>\d+) tests? failed out of (?P<total>\d+)"
    ),
    Summary("go", "build", ".go:", r"^(?P<bad># \S+.*\n\S+\.go:\d+:\d+: .*)", True, False),
    Summary("cargo", "build", "could not compile", r"^(?P<bad>error: could not compile .*)", True),
    Summary("cargo", "build", "Finished ", r"^ +Finished .{1,80} target\(s\)", True),
    Summary("maven", "build", "BUILD ", r"BUILD (?:SUCCESS|(?P<bad>FAILURE|FAILED))"),
    Summary("dotnet", "build", "Build ", r"^Build (?:succeeded|(?P<bad>FAILED|failed))"),
    Summary("bundler", "build", "o compile", r"^(?P<bad>Failed to compile)"),
    Summary("bundler", "build", "during build", r"^(?P<bad>error during build:)"),
    Summary("bundler", "build", "built in", r"✓ built in"),
    Summary("tsc", "build", "error TS", r"(?P<bad>error TS\d+: .*)", True, False),
    Summary("tsc", "types", "error TS", r"(?P<bad>error TS\d+: .*)", True),
    Summary(
        "mypy", "types", "source file", r"^(?:Success: no issues found|Found (?P<failed>\d+) errors? in \d+ files? \()"
    ),
    Summary("pyright", "types", " informations", r"^(?P<failed>\d+) errors?, \d+ warnings?, \d+ informations"),
    Summary("ruff", "lint", "All checks passed", r"^All checks passed!"),
    Summary(
        "ruff",
        "lint",
        "Found ",
        r"^Found (?:(?P<bad>\d+ errors?\.$)|\d+ errors? \(\d+ fixed, (?P<failed>\d+) remaining)",
        False,
        False,
    ),
    Summary("eslint", "lint", " problem", r"✖ \d+ problems? \((?P<failed>\d+) errors?", True),
    Summary("golangci-lint", "lint", " issues", r"^(?P<failed>\d+) issues[.:]$"),
    Summary("clippy", "lint", "could not compile", r"^(?P<bad>error: could not compile .*)", True, False),
    Summary("rubocop", "lint", " inspected, ", r"files? inspected, (?:no|(?P<failed>\d+)) offenses? detected$"),
    Summary("ruff", "format", "would be reformatted", r"^(?P<failed>\d+) files? would be reformatted", False, False),
    Summary("prettier", "format", "Code style issues", r"(?P<bad>Code style issues found.*)", False, False),
    Summary("gh", "ci", "\t", r"^[^\t\n]{1,200}\t(?:pass|(?P<bad>fail|pending))\t.*", True, False),
    Summary(
        "gh",
        "ci",
        " checks ",
        r"^(?:All checks were successful|(?P<bad>Some checks (?:were not successful|are still pending)))",
    ),
)
#: A task runner's own report that a named task failed.
TASK_FAILED = (
    ("*** [", r"make(?:\[\d+\])?: \*\*\* \[(?:[^\]\n]{0,200}: )?([\w:.-]+)\] Error.*"),
    ("error: Recipe", r"error: Recipe `([\w:.-]+)` failed.*"),
    ("ERROR task failed", r"\[([\w:.-]+)\] ERROR task failed"),
    ("error: script", r'error: script "([\w:.-]+)" exited with code.*'),
    ("Lifecycle script", r"Lifecycle script `([\w:.-]+)` failed.*"),
    ("> Task ", r"> Task ([\w:.-]+) FAILED"),
)
