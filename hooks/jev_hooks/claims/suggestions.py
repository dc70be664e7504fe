"""The checks and rules that a project seems to have, from its own files. They are read, and nothing is run."""

import re
from collections.abc import Iterator
from pathlib import Path

from jev_hooks.claims.programs.identify import identify
from jev_hooks.claims.programs.spellings import essentials, program_of, without_launcher
from jev_hooks.claims.programs.tasks import kinds_named
from jev_hooks.text import shell
from jev_hooks.text.json_values import as_object, parse_object

LARGEST = 1 << 20
LONGEST_COMMAND = 100
LONGEST_ORDER = 200
_NAME = r"[A-Za-z][\w:.-]{0,40}"
#: Files that define tasks: the command that runs one, and the pattern of a task's name.
_TASK_FILES = {
    **dict.fromkeys(("Makefile", "makefile", "GNUmakefile"), ("make", r"^([A-Za-z][\w.-]{0,40}) *:(?!:?=)")),
    **dict.fromkeys(("justfile", "Justfile"), ("just", r"^@?([A-Za-z][\w-]{0,40})(?: [^:=\n]*)?:(?!=)")),
    **dict.fromkeys(("Taskfile.yml", "Taskfile.yaml"), ("task", rf"^  ({_NAME}):\s*$")),
    **dict.fromkeys(("mise.toml", ".mise.toml"), ("mise run", rf'^\[tasks\."?({_NAME})"?\]')),
}
_LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_PACKAGE_MANAGERS = ("npm", "pnpm", "yarn")
_TASK_PROGRAMS = ("make", "just", "task", "mise", "composer", *_PACKAGE_MANAGERS)
#: What `npm init` writes as the script for tests.
_NO_SCRIPT = "no test specified"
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
_NOT_CHECKS = r"watch|\bfix\b|write|update|clean|install|(?<!-)dev\b|^(?:pre|post)(?:test|build|lint)"
_INSTRUCTIONS = ("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md")
_CI_FILES = (".github/workflows/*.y*ml", ".gitlab-ci.yml", ".circleci/config.yml", "azure-pipelines.yml")
#: A key of a CI file under which commands stand, with its indentation and the rest of its line.
_CI_KEY = r"([ -]*)(?:run|script|command):[ ]*(.*)"
_FENCED = r"(?ms)^ *```.*?^ *```"
_LIST_MARK = r"^\s*(?:[-*+]|\d+[.)])\s+"
_ORDER = r"(?i)(?:important: )?(?:you must |you should )?(?:never|always|do not|don['’]t|must not) \w"
#: Words that forbid, or that make a command an example: the line's command is then no check to require.
_NOT_ADVISED = r"(?i)\b(?:never|do not|don['’]t|avoid|single|specific)\b"


def _text(path: Path) -> str:
    is_readable = path.is_file() and path.stat().st_size <= LARGEST
    return path.read_text("utf-8-sig", "replace") if is_readable else ""


def _tasks(project: Path) -> Iterator[tuple[str, str]]:
    for name, (program, pattern) in _TASK_FILES.items():
        yield from ((program, task) for task in re.findall(pattern, _text(project / name), re.M))
    manager = next((program for lock, program in _LOCK_FILES.items() if (project / lock).exists()), "npm")
    for name, program in (("package.json", f"{manager} run"), ("composer.json", "composer")):
        scripts = as_object(parse_object(_text(project / name).encode()).get("scripts"))
        real = (script for script, line in scripts.items() if _NO_SCRIPT not in str(line))
        yield from ((program, script) for script in real if re.fullmatch(_NAME, script))


def _instructions(project: Path) -> str:
    return "\n\n".join(_text(project / name) for name in _INSTRUCTIONS)


def _in_instructions(project: Path) -> Iterator[str]:
    """The lines of their code blocks, and their code spans."""
    text = _instructions(project)
    for block in re.findall(_FENCED, text):
        yield from (line.strip().removeprefix("$ ") for line in block.split("\n")[1:-1])
    for sentence in re.split(r"\n|(?<=[.;]) ", re.sub(_FENCED, "", text)):
        if not re.search(_NOT_ADVISED, sentence):
            yield from re.findall(r"`([^`]+)`", sentence)


def _in_ci(project: Path) -> Iterator[str]:
    """The commands on the line of a key such as `run`, and those indented below it."""
    for path in sorted(path for pattern in _CI_FILES for path in project.glob(pattern)):
        depth = None
        for line in filter(str.strip, _text(path).split("\n")):
            if key := re.fullmatch(_CI_KEY, line):
                depth, line = len(key[1]), key[2]
            elif depth is None or len(line) - len(line.lstrip(" -")) <= depth:
                depth = None
                continue
            yield re.sub(r"""^(["'])(.*)\1$""", r"\2", line.lstrip(" -").rstrip())


def _is_check_here(line: str, project: Path, tasks: list[tuple[str, str]]) -> bool:
    """Whether a line is one whole check that changes nothing, and whose task, script and paths exist."""
    commands = shell.parse(line)
    if len(commands) != 1 or len(line) > LONGEST_COMMAND or re.search(rf"[$<>{{\\]|^\w+=|{_NOT_CHECKS}", line):
        return False
    action = identify(commands[0])
    if not action.check or action.may_write or "ci" in action.check.purpose or "::" in line:
        return False
    words = [word for word in line.split() if not word.startswith("-")]
    paths = [word.removesuffix("...") for word in words if "/" in word or re.search(r"\w\.[a-z]{2,3}$", word)]
    if not all((project / path).exists() for path in paths):
        return False
    program, *arguments = without_launcher(commands[0].words)
    if action.check.runner or program not in _TASK_PROGRAMS:
        return bool(action.check.runner or paths)
    family = _PACKAGE_MANAGERS if program in _PACKAGE_MANAGERS else (program,)
    return essentials(program, arguments) <= {task for runner, task in tasks if runner.split()[0] in family}


def _spelling(line: str) -> tuple[str, frozenset[str]]:
    first, *arguments = without_launcher(shell.parse(line)[0].words)
    return program_of(first), frozenset(essentials(program_of(first), arguments))


def commands(project: Path) -> list[str]:
    """The project's checks: those in its instructions, in its CI, its own tasks, and then the tools that it sets up."""
    tasks = list(_tasks(project))
    lines = (re.sub(r"\s+#.*", "", line) for line in (*_in_instructions(project), *_in_ci(project)))
    named = [line for line in dict.fromkeys(lines) if _is_check_here(line, project, tasks)]
    checks = [(program, task) for program, task in tasks if kinds_named(task) and not re.search(_NOT_CHECKS, task)]
    checks.sort(key=lambda pair: kinds_named(pair[1]) != ("checks",))
    tools = [command for name, word, command in _TOOLS if (text := _text(project / name)) and word in text]
    by_spelling: dict[object, str] = {}
    for line in (*named, *(f"{program} {task}" for program, task in checks), *tools):
        by_spelling.setdefault(_spelling(line), line)
    return list(by_spelling.values())


def scripts(project: Path) -> list[tuple[str, str]]:
    """The scripts whose names say that they are checks, each with its kind."""
    paths = sorted(path for folder in ("scripts", "script", "bin", "ci") for path in project.glob(f"{folder}/*"))
    named = (f"./{path.relative_to(project)}" for path in paths if path.is_file() and re.fullmatch(_NAME, path.name))
    checks = (
        (script, identify(shell.parse(script)[0]).check) for script in named if not re.search(_NOT_CHECKS, script)
    )
    return [(script, check.purpose[0]) for script, check in checks if check and check.purpose]


def orders(project: Path) -> list[str]:
    """The sentences of the project's instructions that open with "Never", "Always" or "Do not"."""
    prose = re.sub(_FENCED, "", _instructions(project)).replace("**", "")
    items = re.split(rf"(?m)\n\s*\n|^#.*|{_LIST_MARK}", prose)
    sentences = (one for item in items for one in re.split(r"(?<=[.!]) (?=[A-Z])", " ".join(item.split())))
    plain = (one for one in sentences if len(one) <= LONGEST_ORDER and one.isprintable() and not one.endswith(":"))
    return list(dict.fromkeys(sentence for sentence in plain if re.match(_ORDER, sentence)))
