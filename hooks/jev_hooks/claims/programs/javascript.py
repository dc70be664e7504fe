"""The tools of JavaScript and TypeScript."""

from jev_hooks.claims.programs.entry import COUNTED, FAILED, FLAKY, PASSED, SKIPPED, TOTAL, Line, N, Runner, summary

SOURCES = "js jsx mjs cjs ts tsx mts cts vue svelte"
_TSC_ERROR = r"(?P<bad>error TS\d+: .*)"
_MOCHA = rf"^ *{PASSED} passing \(.*(?:\s+{SKIPPED} pending)?(?:\s+{FAILED} failing)?"
_PLAYWRIGHT = rf"""(?x) ^ (?: \ *{FLAKY}\ flaky\n (?:\ {{4}}.*\n){{0,50}} )? (?: \ *{SKIPPED}\ skipped\n )?
    \ *{PASSED}\ passed\ \([\d.]+m?s?\)"""
_PLAYWRIGHT_STOPPED = rf"^ +(?P<bad>{N} (?:interrupted|did not run|errors? w\w+ not a part of any test))"
_BUN = rf"""(?x) ^\ *{PASSED}\ pass\n (?:\ *{SKIPPED}\ skip\n)? (?:\ *{N}\ (?:todo|filtered).*\n){{0,2}}
    \ *{FAILED}\ fail (?: \n\ *(?P<bad>{N}\ errors?$) )? (?: (?:\n\ *{N}\ [se].*){{0,2}} \nRan\ {N}\ test )?"""
_NODE = rf"""(?x) ^[\#ℹ]\ pass\ {PASSED} \s+ [\#ℹ]\ fail\ {FAILED}
    (?: \s+ [\#ℹ]\ (?: (?P<bad>cancelled\ [1-9]) | cancelled\ 0 \s+ [\#ℹ]\ skipped\ {SKIPPED} ) )?"""

RUNNERS = (
    Runner(
        "jest",
        "tests",
        "jest",
        (
            summary("Tests:", rf"Tests: +(?P<tally>(?:{N} [a-z]+, ){{1,5}}{N} total)", repeats=True),
            summary("Test Suites:", rf"Test Suites: +(?P<bad>{N} failed)", repeats=True),
        ),
        suffixes=SOURCES,
        spoken="jest",
        failing=Line("FAIL |● ", r"^ *FAIL +(\S+\.[cm]?[jt]sx?)$|^ *● (?!Console|Test suite)(.{3,200})"),
    ),
    Runner(
        "vitest",
        "tests",
        "vitest",
        (
            summary(" Tests ", rf" Tests +(?P<tally>{COUNTED}(?: \| {COUNTED}){{0,5}}) \({TOTAL}\)", repeats=True),
            summary("Test Files ", rf"Test Files +(?P<bad>{N} failed)", repeats=True),
            summary("Start at ", rf"^ +(?P<bad>Errors  {N} errors?)$", repeats=True),
        ),
        suffixes=SOURCES,
        spoken="vitest",
        failing=Line("FAIL ", r"^ *FAIL +(\S+\.[cm]?[jt]sx? > .*)"),
    ),
    Runner("mocha", "tests", "mocha", (summary(" passing", _MOCHA),), suffixes=SOURCES, spoken="mocha"),
    Runner(
        "playwright",
        "tests",
        "playwright test",
        (
            summary(" passed (", _PLAYWRIGHT, repeats=True),
            summary(" failed", rf"^  {FAILED} failed$", repeats=True),
            summary(" interrupted| did not run| not a part of", _PLAYWRIGHT_STOPPED, repeats=True),
        ),
        spoken="playwright",
        failing=Line(".spec.", r"^ +\d+\) (.{0,60}\.spec\..*)"),
    ),
    Runner(
        "bun",
        "tests",
        "bun test",
        (summary(" pass", _BUN), summary(" across ", rf"^Ran {TOTAL} tests? across")),
        suffixes=SOURCES,
        failing=Line("(fail) ", r"^\(fail\) ([^\[\n]+)"),
    ),
    Runner(
        "node",
        "tests",
        "node --test, tsx --test",
        (summary(" pass ", _NODE),),
        suffixes=SOURCES,
        gave_up=Line("failing tests:", r"^✖ failing tests:"),
    ),
    Runner(
        "tape",
        "tests",
        "tape, tap",
        (summary("# pass  ", rf"^# pass  {PASSED}(?:\s+# fail  {FAILED})?"),),
        suffixes=SOURCES,
        failing=Line("not ok ", r"^not ok \d+ (?:- )?(.*)"),
    ),
    Runner("javascript tests", "tests", "ava, deno test, karma, ng test", suffixes=SOURCES),
    Runner(
        "bundler",
        "build",
        "vite build, webpack, esbuild, rollup, tsup, bun build, astro build, nuxt build, node --check",
        (
            summary("o compile", r"^(?P<bad>Failed to compile)"),
            summary("during build", r"^(?P<bad>error during build:)"),
            summary("built in", r"✓ built in"),
            summary("error TS", _TSC_ERROR, repeats=True, telling=False, rival="types"),
        ),
        suffixes=SOURCES,
    ),
    Runner("framework build", "build", "next build, ng build, nest build", also="types", suffixes=SOURCES),
    Runner(
        "tsc",
        "types",
        "tsc, vue-tsc, tsgo, svelte-check, deno check, astro check",
        (summary("error TS", _TSC_ERROR, repeats=True),),
        also="build",
        suffixes=SOURCES,
        spoken="tsc",
    ),
    Runner(
        "eslint",
        "lint",
        "eslint, biome, oxlint, xo, deno lint, next lint",
        (
            summary(" problem", rf"✖ {N} problems? \({FAILED} errors?", repeats=True),
            summary("too many warnings", r"^(?P<bad>ESLint found too many warnings)", repeats=True),
        ),
        also="format",
        suffixes=SOURCES,
        spoken="eslint, biome",
    ),
    Runner(
        "prettier",
        "format",
        "prettier",
        (summary("Code style issues", r"(?P<bad>Code style issues found.*)", telling=False),),
        also="lint",
        suffixes=SOURCES,
        spoken="prettier",
    ),
)
