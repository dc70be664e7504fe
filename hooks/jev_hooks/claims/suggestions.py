"""The checks that a project seems to have, from its own files. They are read, and nothing is run."""

import re
from collections.abc import Iterator
from pathlib import Path

from jev_hooks.claims.programs.identify import identify
from jev_hooks.claims.programs.tasks import kinds_named
from jev_hooks.text import shell
from jev_hooks.text.json_values import as_object, parse_object

LARGEST = 1 << 20
_NAME = r"[A-Za-z][\w:.-]{0,40}"
#: Files that define tasks: the command that runs one, and the pattern of a task's name.
_TASK_FILES = {
    **dict.fromkeys(("Makefile", "makefile", "GNUmakefile"), ("make", r"^([A-Za-z][\w.-]{0,40}) *:(?!=)")),
    **dict.fromkeys(("justfile", "Justfile"), ("just", r"^@?([A-Za-z][\w-]{0,40})(?: [^:=\n]*)?:(?!=)")),
    **dict.fromkeys(("Taskfile.yml", "Taskfile.yaml"), ("task", rf"^  ({_NAME}):\s*$")),
    **dict.fromkeys(("mise.toml", ".mise.toml"), ("mise run", rf'^\[tasks\."?({_NAME})"?\]')),
}
_LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
#: A file, a word that it must hold, and the command that this tells of.
_TOOLS = (
    ("pyproject.toml", "pytest", "pytest"),
    ("pytest.ini", "", "pytest"),
    ("pyproject.toml", "[tool.ruff", "ruff check"),
    ("pyproject.toml", "[tool.mypy", "mypy"),
    ("tox.ini", "[tox]", "tox"),
    ("Cargo.toml", "", "cargo test"),
    ("go.mod", "", "go test ./..."),
    ("gradlew", "", "./gradlew check"),
    ("pom.xml", "", "mvn verify"),
    ("mix.exs", "", "mix test"),
    (".rspec", "", "bundle exec rspec"),
)
#: Tasks that change things or never end, whatever else their names say.
_NOT_CHECKS = r"watch|fix|write|update|clean|install|dev\b|^(?:pre|post)(?:test|build|lint)"


def _text(path: Path) -> str:
    is_readable = path.is_file() and path.stat().st_size <= LARGEST
    return path.read_text("utf-8-sig", "replace") if is_readable else ""


def _tasks(project: Path) -> Iterator[tuple[str, str]]:
    for name, (program, pattern) in _TASK_FILES.items():
        yield from ((program, task) for task in re.findall(pattern, _text(project / name), re.M))
    manager = next((program for lock, program in _LOCK_FILES.items() if (project / lock).exists()), "npm")
    for name, program in (("package.json", f"{manager} run"), ("composer.json", "composer")):
        scripts = as_object(parse_object(_text(project / name).encode()).get("scripts"))
        yield from ((program, script) for script in scripts if re.fullmatch(_NAME, script))


def commands(project: Path) -> list[str]:
    """The project's own tasks first, and of those the ones that may hold every check."""
    tasks = [(program, task) for program, task in _tasks(project) if kinds_named(task)]
    tasks = [(program, task) for program, task in tasks if not re.search(_NOT_CHECKS, task)]
    tasks.sort(key=lambda pair: kinds_named(pair[1]) != ("checks",))
    tools = [command for name, word, command in _TOOLS if (text := _text(project / name)) and word in text]
    return list(dict.fromkeys([*(f"{program} {task}" for program, task in tasks), *tools]))


def scripts(project: Path) -> list[tuple[str, str]]:
    """The scripts whose names say that they are checks, each with its kind."""
    paths = sorted(path for folder in ("scripts", "script", "bin", "ci") for path in project.glob(f"{folder}/*"))
    named = (f"./{path.relative_to(project)}" for path in paths if path.is_file() and re.fullmatch(_NAME, path.name))
    checks = (
        (script, identify(shell.parse(script)[0]).check) for script in named if not re.search(_NOT_CHECKS, script)
    )
    return [(script, check.purpose[0]) for script, check in checks if check and check.purpose]
