"""Task runners, and what the name of a task or a script says of it."""

import re

from jev_hooks.claims.programs.entry import EXIT_CODE, TASK, Line, TaskRunner

TASK_RUNNERS = (
    TaskRunner(
        "make, gmake",
        (Line("*** [", rf"make(?:\[\d+\])?: \*\*\* \[(?:[^\]\n]{{0,200}}: )?{TASK}\] Error {EXIT_CODE}"),),
    ),
    TaskRunner("just", (Line("ecipe `", rf"error: [Rr]ecipe `{TASK}` failed.* exit code {EXIT_CODE}"),)),
    TaskRunner("mise", (Line("ERROR task failed", rf"\[{TASK}\] ERROR task failed"),)),
    TaskRunner("turbo", (Line("Failed: ", rf"^Failed: +\S+#{TASK}.*"),)),
    TaskRunner("task, nx, lerna, rake, tox, nox, hatch, poe, invoke, mage, sbt"),
    TaskRunner(
        "npm, pnpm, yarn, bun, deno, pdm, composer",
        (
            Line("error: script", rf'error: script "{TASK}" exited with code {EXIT_CODE}'),
            Line("Lifecycle script", rf"Lifecycle script `{TASK}` failed.*"),
            Line("RUN_FIRST_FAIL", rf"ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL\s+\S+ {TASK}: .*"),
        ),
        Line("ELIFECYCLE", rf"ELIFECYCLE\s+(?:Test failed.*|Command failed with exit code {EXIT_CODE})"),
        installs_packages=True,
    ),
    TaskRunner("mvn, mvnw", gave_up=Line("[Help 1]", r"^\[ERROR\] .*\[Help 1\].*"), has_lifecycle=True),
    TaskRunner(
        "gradle, gradlew",
        (Line("> Task ", rf"> Task {TASK} FAILED"),),
        Line("BUILD FAILED", r"^BUILD FAILED.*"),
        has_lifecycle=True,
    ),
)
_WORDS = {
    "tests": "test tests spec e2e coverage cov unit t runtests",
    "build": "build compile assemble bundle package",
    "lint": "lint clippy vet checkstyle",
    "types": "typecheck types type tsc mypy",
    "format": "fmt format prettier",
    "checks": "check checks verify validate ci qa precommit preflight smoke",
}
_KIND_OF_WORD = {word: kind for kind, words in _WORDS.items() for word in words.split()}
#: What a task of one kind may check as well.
IMPLIED = {"tests": ("build",), "build": ("types",), "lint": ("format", "build", "types"), "types": ("build",)}


def name_words(name: str) -> tuple[str, ...]:
    """The lower-case words of a name such as `test:unit` or `typeCheck`."""
    return tuple(map(str.lower, re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+", name)))


def kinds_named(name: str) -> tuple[str, ...]:
    """The kinds of check that a name speaks of."""
    kinds = dict.fromkeys(_KIND_OF_WORD[word] for word in name_words(name) if word in _KIND_OF_WORD)
    particular = tuple(kind for kind in kinds if kind != "checks")
    return particular or tuple(kinds)


def is_general(name: str) -> bool:
    """Whether a name stands for all of a project's checks, as `check` and `run-ci` do, and `check-links` does not."""
    words = set(name_words(name)) - {"run", "all", "full", "local"}
    return bool(words) and all(_KIND_OF_WORD.get(word) == "checks" and word != "smoke" for word in words)
