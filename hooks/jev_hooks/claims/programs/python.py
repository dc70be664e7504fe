"""Python's tools."""

from jev_hooks.claims.programs.entry import COUNTED, FAILED, SKIPPED, TOTAL, XFAILED, Line, N, Runner, summary

SOURCES = "py pyi pyx c h cpp rs"
_PYTEST = rf"^[= ]*+(?=.*\d (?:passed|failed|error))(?P<tally>{N} [a-z]+(?:, {COUNTED}){{0,9}}) in [\d.]+ ?s"
_PYTEST_EMPTY = rf"^[= ]*+(?P<empty>no tests ran|(?:(?:, )?{N} (?:deselected|skipped|warnings?)){{1,3}}) in [\d.]+ ?s"
_PYTEST_STOPPED = r"^!{3,} (?P<bad>.*(?:Exit|Interrupt).*) !{3,}$"
_UNITTEST_OK = rf"OK(?: \((?:skipped={SKIPPED})?(?:, )?(?:expected failures={XFAILED})?\))?"
_UNITTEST_FAILED = rf"FAILED \((?:failures={FAILED})?.*"

RUNNERS = (
    Runner(
        "pytest",
        "tests",
        "pytest, py.test",
        (
            summary(" passed| failed| error", _PYTEST),
            summary("no tests ran| deselected| skipped in| skipped, ", _PYTEST_EMPTY),
            summary("!!! ", _PYTEST_STOPPED, repeats=True),
            summary(" FAILED ", r"^(?P<bad>\S+\.py::\S+ FAILED) +\[ *\d+%\]"),
            # With `-qq` there is no tally after the list of failures.
            summary(".py::", r"^(?P<bad>(?:FAILED|ERROR) \S+\.py::.*)\s*\Z"),
        ),
        suffixes=SOURCES,
        spoken="pytest",
        failing=Line("FAILED|ERROR ", r"^(?:FAILED|ERROR) (\S+\.py\S*)|^(\S+\.py::\S+) FAILED"),
    ),
    Runner(
        "unittest",
        "tests",
        "unittest, nose2, manage.py test",
        (
            summary("Ran ", rf"^Ran {TOTAL} tests? in [\d.]+s\s+(?:{_UNITTEST_OK}|(?P<bad>{_UNITTEST_FAILED}))"),
            summary("FAILED (", r"^(?P<bad>FAILED \((?:failures|errors)=\d+.*)"),
        ),
        suffixes=SOURCES,
        spoken="unittest",
        failing=Line("FAIL: |ERROR: ", r"^(?:FAIL|ERROR): (\w+ \([\w.]+\))"),
    ),
    Runner("python build", "build", "uv build, poetry build, hatch build, py_compile, compileall", suffixes=SOURCES),
    Runner(
        "mypy",
        "types",
        "mypy",
        (
            summary(
                "source file|errors prevented", rf"^(?:Success: no issues found|Found {FAILED} errors? in {N} file)"
            ),
        ),
        suffixes="py pyi",
        spoken="mypy",
    ),
    Runner(
        "pyright",
        "types",
        "pyright, basedpyright, ty check, pyrefly",
        (summary(" informations", rf"^{FAILED} errors?, {N} warnings?, {N} informations"),),
        suffixes="py pyi",
        spoken="pyright",
    ),
    Runner(
        "ruff",
        "lint",
        "ruff",
        (
            summary("All checks passed", r"^All checks passed!"),
            summary(
                "Found ", rf"^Found (?:{N} errors? \({N} fixed, )?{FAILED} (?:errors?\.$|remaining)", telling=False
            ),
        ),
        also="format",
        suffixes="py pyi",
        spoken="ruff",
    ),
    Runner("flake8", "lint", "flake8, pylint, bandit", suffixes="py pyi", spoken="flake8, pylint"),
    Runner(
        "ruff format",
        "format",
        "ruff format, black",
        (summary("would be reformatted", rf"^{FAILED} files? would be reformatted", telling=False),),
        also="lint",
        suffixes="py pyi",
    ),
)
