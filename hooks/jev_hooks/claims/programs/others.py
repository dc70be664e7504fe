"""The tools of other languages, CI, and lines that any tool may print."""

from jev_hooks.claims.programs.entry import COUNTED, FAILED, PASSED, SKIPPED, TOTAL, Line, N, Runner, summary

_RSPEC = rf"^{TOTAL} examples?, {FAILED} failures?(?:, {SKIPPED} pending)?(?P<bad>, {N} errors? occurred)?"
_PHPUNIT = rf"""(?x) ^(?: OK\ \({PASSED}\ tests?, | Tests:\ {TOTAL},\ Assertions:\ {N}
    (?P<bad>,\ Errors:\ {N})? (?:,\ Failures:\ {FAILED})? (?:.*?(?:Skipped|Incomplete):\ {SKIPPED})? )"""
_EXUNIT = rf"""(?x) ^ (?P<tally>(?:{N}\ (?:doctests?|propert\w+),\ )*) {TOTAL}\ tests?,\ {FAILED}\ failures?
    (?:,\ {SKIPPED}\ (?:excluded|skipped))? (?:.*?(?P<bad>{N}\ invalid))?"""
_XCTEST = rf"Executed (?!0){TOTAL} tests?, with (?:{SKIPPED} tests? skipped and )?{FAILED} failures?"
_SWIFT_TESTING = rf"Test run with (?!0){TOTAL} tests? (?:in {N} suites? )?(?:passed|(?P<bad>failed))"
_DBT = rf"Done\. PASS={PASSED} WARN={N} ERROR={FAILED} SKIP={SKIPPED}"
_C_ERROR = r"^(?P<bad>(?:collect2|\S+\.(?:c|cc|cpp|cxx|h|hpp|m|mm|swift):\d+:\d+): (?:fatal )?error: .*)"
# Two workflows may each have a job of one name, so a job is known by its address.
_GH_JOB = r"^[^\t\n]{1,200}\t(?:pass|(?P<bad>fail)|(?P<pending>pending))\t[^\t\n]*\t?(?P<job>[^\t\n]*)"
_GH_HEADING = r"^(?:All checks were successful|(?P<bad>Some checks were not)|(?P<pending>Some checks are still))"
# `gh run list` puts the newest run first, and the older ones no longer count.
_GH_NEWEST_RUN = r"\A(?:completed\t(?:success|(?P<bad>failure|timed_out))|(?P<pending>in_progress|queued))\t.*"
_GH_RUN = r"^(?:✓|(?P<bad>X)|(?P<pending>\*)) \S.* · (?P<job>\d{6,})$"
_GH_RUN_ENDED = r"\((?P<job>\d+)\) (?:has already )?completed with '(?:success|(?P<bad>failure))'"
_GH_CONCLUSION = r'\A\{[^{}\[]*"conclusion": ?"(?:success|(?P<bad>failure))"[^{}\[]*\}\s*\Z'

RUNNERS = (
    Runner(
        "rspec",
        "tests",
        "rspec",
        (summary(" example", _RSPEC),),
        suffixes="rb",
        spoken="rspec",
        failing=Line("rspec ./", r"^rspec \./(.*)"),
        gave_up=Line("Failed examples:", r"^Failed examples:"),
    ),
    Runner(
        "minitest",
        "tests",
        "rails test",
        (summary(" assertions, ", rf"^{TOTAL} runs, {N} assertions, (?P<tally>.*)"),),
        suffixes="rb",
        spoken="minitest",
    ),
    Runner(
        "rubocop",
        "lint",
        "rubocop, standardrb",
        (summary(" inspected, ", rf"files? inspected, (?:no|{FAILED}) offenses? detected$"),),
        also="format",
        suffixes="rb",
        spoken="rubocop",
    ),
    Runner(
        "phpunit",
        "tests",
        "phpunit, pest, artisan test",
        (summary("ssertions", _PHPUNIT),),
        suffixes="php",
        spoken="phpunit",
        failing=Line("::test", r"^\d+\) (\S+::\w+)"),
    ),
    Runner(
        "phpstan",
        "types",
        "phpstan, psalm",
        (summary("[ERROR] Found", rf"\[ERROR\] Found {FAILED} errors?"),),
        suffixes="php",
        spoken="phpstan, psalm",
    ),
    Runner(
        "pester",
        "tests",
        "invoke-pester",
        (summary("Tests Passed:", rf"Tests Passed: {PASSED},\s+Failed: {FAILED}"),),
        spoken="pester",
    ),
    Runner(
        "exunit",
        "tests",
        "mix test",
        (summary(" failure", _EXUNIT, repeats=True),),
        also="build types",
        suffixes="ex exs erl",
        spoken="mix test, exunit",
        failing=Line(") test ", r"^ +\d+\) test (.*) \([\w.]+\)$"),
    ),
    Runner(
        "ctest",
        "tests",
        "ctest",
        (summary("tests passed,", rf"passed, {FAILED} tests? failed out of {TOTAL}"),),
        spoken="ctest, ctest cases",
    ),
    Runner(
        "xctest",
        "tests",
        "swift test, xcodebuild test",
        (summary("Executed ", _XCTEST), summary("Test run with ", _SWIFT_TESTING, repeats=True)),
        also="build types",
        spoken="xctest",
    ),
    Runner("dbt", "tests", "dbt test, dbt build", (summary("Done. PASS=", _DBT),), also="build", spoken="dbt"),
    Runner("other tests", "tests", "bats, prove, behave, cucumber, cypress run, flutter test, dart test, busted"),
    Runner(
        "other compiled tests",
        "tests",
        "sbt test, bazel test, zig test, stack test, cabal test",
        also="build types",
    ),
    Runner(
        "other compilers",
        "build",
        """swift build, xcodebuild, mix compile, bazel build, zig build, flutter build, cmake, ninja, gcc, g++, clang,
        clang++, cc, docker build, docker compose build, mkdocs build, sphinx-build, hugo""",
        (summary(" error: ", _C_ERROR, repeats=True, rival="lint"),),
        also="types",
    ),
    Runner("dart analyze", "lint", "flutter analyze, dart analyze", also="build types", suffixes="dart"),
    Runner("shellcheck", "lint", "shellcheck", suffixes="sh", spoken="shellcheck"),
    Runner(
        "other linters",
        "lint",
        "stylelint, markdownlint, markdownlint-cli2, yamllint, actionlint, hadolint, ktlint, swiftlint, phpcs",
        spoken="stylelint, markdownlint, yamllint, actionlint, hadolint, ktlint, swiftlint, phpcs",
    ),
    Runner(
        "pre-commit",
        "checks",
        "pre-commit run, prek run, lefthook run",
        also="lint format types",
        failing=Line("- hook id: ", r"\.Failed\n- hook id: (\S+)"),
    ),
    Runner(
        "gh",
        "ci",
        "gh pr checks, gh run, gh pr view, gh pr status, gh pr list, gh api, gh workflow, glab ci, glab mr",
        (
            summary("\t", _GH_JOB, repeats=True, telling=False),
            summary(" checks ", _GH_HEADING, telling=False),
            summary("\t", _GH_NEWEST_RUN, telling=False),
            summary(" · ", _GH_RUN, telling=False),
            summary("completed with", _GH_RUN_ENDED, telling=False),
            summary('"conclusion"', _GH_CONCLUSION, telling=False),
        ),
    ),
)

_THINGS = r"(?:(?:tests?|checks?|specs?|cases?|suites?|scenarios?|assertions?)\ )?"
_TALLY = rf"""(?ix) ^ [^\d\n]{{0,30}}                     # a label, such as "Results:"
    (?P<tally> {N}\ {_THINGS}(?:passed|failed) (?: [,;|/\ ]+ {COUNTED} ){{0,6}} ) [^a-z\n]{{0,12}} (?:$|in\ |out\ of)"""
_LABELLED = rf"(?i)\bpass(?:ed)?[:=] ?{PASSED}\W{{1,6}}fail(?:ed|ures)?[:=] ?{FAILED}"
_NO_TEST = r"(?i)^[^\d\n]{0,20}(?P<empty>no tests? (?:files? )?(?:were )?(?:collected|found|ran|executed)|Ran 0 tests)"
_COUNTS_FAILURES = rf"""(?ix) ^ .{{0,60}}? (?P<bad>
      (?<![\w.:/-]) [1-9]\d* (?:/\d+|\ of\ \d+)? \ {_THINGS}
        (?:failed|failing|failures?|(?:problems?|errors?)\ found) \b
    | (?<!expected\ ) \b (?:failed|failures|fail) (?:\ tests)? \ ?[:=]\ {{0,9}} [1-9]\d* (?![\w.:])
    | (?-i: \b (?:FAILURES|(?:TESTS?|CHECKS?|SUITE)\ FAILED) \b (?![:=\ ]*0) ) )"""
#: The same where it names tests, which tells whatever printed it.
_TESTS_FAILED = r"(?i)^[^\d\n]{0,30}(?P<bad>[1-9]\d*(?:/\d+| of \d+)? (?:tests?|specs?) (?:failed|failing))\b.{0,30}$"
_SCORE = rf"(?i)^\W*(?:total|passed|score)\W+{PASSED}/{TOTAL}\b"

#: These are read only in the last lines of an output in which no tool above reports.
UNLISTED = Runner(
    "",
    "tests",
    summaries=(
        summary("passed|failed|PASSED|FAILED", _TALLY),
        summary("ail|AIL", _LABELLED),
        summary("o test|O TEST|Ran 0", _NO_TEST, telling=False),
        summary(" failed| failing", _TESTS_FAILED, repeats=True),
        summary("ail|AIL| found", _COUNTS_FAILURES, repeats=True, telling=False),
        summary("/", _SCORE, telling=False),
    ),
)
