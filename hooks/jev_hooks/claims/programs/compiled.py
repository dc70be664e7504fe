"""The tools of Go, Rust, Java and .NET."""

from jev_hooks.claims.programs.entry import FAILED, PASSED, SKIPPED, TOTAL, Line, N, Runner, summary

GO, RUST, JVM, DOTNET = "go c h", "rs c h", "java kt kts scala groovy", "cs fs"
_GO_PLACE = r"\S+\.go:\d+:\d+: "
_GO_PASSED = r"^ok +\t?\S+\s+(?:[\d.]+s|\(cached\))(?P<empty>.* \[no tests to run\])?"
_GO_FAILED = r"^(?P<bad>FAIL\s+\S+\s+(?:[\d.]+s|\[\w+ failed\])| *--- FAIL: .*|FAIL$)"
# What `-gcflags=-m` prints in the form of an error.
_GO_REMARK = r"can inline|inlining call|leaking|moved to heap|.* escape"
_CARGO_ERROR = r"^(?P<bad>error: could not compile .*)"
# Only a module's totals: the line for a class also counts failures that a rerun then made good.
_MAVEN = rf"Tests run: {TOTAL}, Failures: {FAILED}, Errors: (?:0|(?P<bad>{N})), Skipped: {SKIPPED}(?:, Flakes: {N})?$"
_SUREFIRE_FAILED = r"(?P<bad>Failed to execute goal \S*maven-(?:surefire|failsafe)-plugin)"
_GRADLE_RAN = r"^> Task \S*:test(?: UP-TO-DATE| FROM-CACHE)?$(?=(?s:.{0,5000}?)^BUILD SUCCESSFUL)"
_VSTEST = rf"(?:Passed|Failed)! +- Failed: +{FAILED}, Passed: +{PASSED}, Skipped: +{SKIPPED}, Total: +{TOTAL}"
_DOTNET_LINE = rf"Test summary: total: {TOTAL}[,;] failed: {FAILED}[,;] succeeded: {PASSED}"
_DOTNET_BLOCK = rf"^ *total: {TOTAL}\s+failed: {FAILED}\s+succeeded: {PASSED}\s+skipped: {SKIPPED}"

RUNNERS = (
    Runner(
        "go test",
        "tests",
        "go test, gotestsum, ginkgo",
        (
            summary("ok ", _GO_PASSED, repeats=True),
            summary("[no test files]", r"^\? +\t?\S+\s+(?P<empty>\[no test files\])", repeats=True),
            summary('"Action":', r'^\{.*"Action":"(?:pass|(?P<bad>fail))"', repeats=True),
            summary("FAIL", _GO_FAILED, repeats=True),
        ),
        also="build types",
        suffixes=GO,
        spoken="go test",
        failing=Line("FAIL", r"^--- FAIL: (\S+)"),
    ),
    Runner(
        "go build",
        "build",
        "go build, go install, go run",
        (summary(".go:", rf"^(?P<bad># \S.*\n{_GO_PLACE}.*)", repeats=True, telling=False, rival="lint"),),
        also="types",
        suffixes=GO,
        spoken="go build",
        gave_up=Line(".go:", rf"^(?:vet: )?{_GO_PLACE}(?!{_GO_REMARK}).*"),
    ),
    Runner(
        "golangci-lint",
        "lint",
        "golangci-lint, go vet, staticcheck",
        (summary(" issues", rf"^{FAILED} issues[.:]$"),),
        also="build types format",
        suffixes=GO,
        spoken="golangci-lint, go vet, vet",
    ),
    Runner("gofmt", "format", "gofmt, gofumpt, goimports, go fmt", also="lint", suffixes=GO, spoken="gofmt"),
    Runner(
        "cargo test",
        "tests",
        "cargo test, cargo nextest, cargo llvm-cov",
        (
            summary(
                "test result:", rf"test result: \w+\. (?P<tally>{N} passed; {N} failed; {N} ignored)", repeats=True
            ),
            summary(" run: ", rf"\b{TOTAL} tests? run: (?P<tally>.*)"),
            summary("error: test ", r"^(?P<bad>error: test (?:failed, to rerun|run failed).*)", repeats=True),
        ),
        also="build types",
        suffixes=RUST,
        spoken="cargo test, nextest",
        failing=Line("FAILED", r"^test (\S+) \.\.\. FAILED"),
    ),
    Runner(
        "cargo build",
        "build",
        "cargo build, cargo check, cargo run, cargo install, cargo publish, rustc",
        (
            summary("could not compile", _CARGO_ERROR, repeats=True, rival="lint"),
            summary("Finished ", r"^ +Finished .{1,80} target\(s\)", repeats=True),
        ),
        also="types",
        suffixes=RUST,
        spoken="cargo build, cargo check",
        gave_up=Line("could not compile", _CARGO_ERROR),
    ),
    Runner(
        "clippy",
        "lint",
        "cargo clippy",
        (summary("could not compile", _CARGO_ERROR, repeats=True, telling=False),),
        also="build types format",
        suffixes=RUST,
        spoken="clippy",
    ),
    Runner(
        "rustfmt",
        "format",
        "cargo fmt, rustfmt",
        also="lint",
        suffixes=RUST,
        spoken="rustfmt",
        gave_up=Line("Diff in ", r"^Diff in \S+\.rs\b.*"),
    ),
    Runner(
        "surefire",
        "tests",
        "",
        (
            summary("Tests run:", _MAVEN, repeats=True),
            summary("Failed to execute goal", _SUREFIRE_FAILED, repeats=True),
            summary("Tests are skipped", r"(?P<empty>Tests are skipped\.)", repeats=True),
        ),
        suffixes=JVM,
    ),
    Runner(
        "gradle test",
        "tests",
        "",
        (
            summary(" completed, ", rf"\b{TOTAL} tests? completed, {FAILED} failed", repeats=True),
            summary("NO-SOURCE", r"^> Task \S*:test (?P<empty>NO-SOURCE)", repeats=True),
            summary("> Task ", _GRADLE_RAN, repeats=True),
        ),
        suffixes=JVM,
        failing=Line(" FAILED", r"^(\w[\w.$]* > .*) FAILED$"),
    ),
    Runner(
        "javac",
        "build",
        "javac",
        (summary("BUILD ", r"BUILD (?:SUCCESS|(?P<bad>FAILURE|FAILED))", rival="lint"),),
        also="types",
        suffixes=JVM,
    ),
    Runner(
        "dotnet test",
        "tests",
        "dotnet test",
        (
            summary("Failed: ", _VSTEST, repeats=True),
            summary("Test summary:", _DOTNET_LINE),
            summary("succeeded: ", _DOTNET_BLOCK),
            summary("Test run summary", r"^(?P<bad>Test run summary: Failed!)", repeats=True),
            summary("No test matches", r"^(?P<empty>No test matches)", repeats=True),
            summary("Test Run ", r"^(?P<bad>Test Run (?:Aborted|Failed))", repeats=True),
        ),
        also="build types",
        suffixes=DOTNET,
        spoken="dotnet test, xunit, nunit, mstest",
        failing=Line("ailed ", r"^ *[Ff]ailed ([\w.]+) [\[(]"),
    ),
    Runner(
        "dotnet build",
        "build",
        "dotnet build, dotnet run, dotnet publish, msbuild",
        (summary("Build ", r"^Build (?:succeeded|(?P<bad>FAILED|failed))"),),
        also="types",
        suffixes=DOTNET,
    ),
    Runner("dotnet format", "format", "dotnet format", also="lint", suffixes=DOTNET),
)
