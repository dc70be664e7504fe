"""One spelling for the usual ways to write the same command, so that two of them can be compared."""

import posixpath
import re
from itertools import pairwise

from jev_hooks.claims.programs.identify import FOLDER_FLAGS
from jev_hooks.text.shell import program_name

#: Words before a program that only start it, and their flags that take a value.
_LAUNCHERS = frozenset("run exec uv uvx poetry pipenv npx bunx bundle sh bash python".split())
_LAUNCHER_OPTIONS = frozenset("--with --extra --group --python --from --package".split())
_PROGRAMS = {"gmake": "make", "gradlew": "gradle", "mvnw": "mvn", "py.test": "pytest"}
#: For a program, the other names of its subcommands and flags.
_SYNONYMS = {
    "npm": {"t": "test", "tst": "test"},
    "pnpm": {"t": "test", "tst": "test"},
    "cargo": {"t": "test", "b": "build", "c": "check", "--all": "--workspace", "-r": "--release"},
    "make": {
        **dict.fromkeys(("--just-print", "--recon", "--question", "-q", "--touch", "-t"), "-n"),
        **dict.fromkeys(("--file", "--makefile"), "-f"),
    },
}
#: A flag of these programs is a word behind one dash, as in `go test -race`.
_ONE_DASH = frozenset({"go", "mvn", "gradle", "dotnet", "xcodebuild", "terraform", "sbt"})
#: Flags that cannot turn a failure into a pass: they set the amount of output, the speed, or where a failure stops.
_INCIDENTAL = frozenset(
    """-q -v -s -j --quiet --verbose --silent --color --no-color --no-header --no-print-directory --nocapture --tb
    --reporter --durations --jobs --exitfirst --fail-fast --bail --keep-going --""".split()
)
_INCIDENTAL_FOR = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "mise", "composer"), ("run", "run-script")),
    "bun": ("run",),
    "pytest": ("-x", "-r", "-n", "tests"),
    "make": ("-k",),
    "mvn": ("-B",),
}
#: The flags among those, and those that name a folder, whose value may be the next word.
_WITH_VALUE = frozenset({"--tb", "--reporter", "--durations", *FOLDER_FLAGS})
#: For a program, the letters whose value may be joined to them, as in `-j4`.
_JOINED_VALUE = {"make": "Cfj", "pytest": "kmnprW"}
_MAKEFILES = ("Makefile", "makefile", "GNUmakefile")


def program_of(word: str) -> str:
    name = program_name(word)
    return "python" if re.fullmatch(r"python[\d.]*", name) else _PROGRAMS.get(name, name)


def without_launcher(words: list[str]) -> list[str]:
    """The words from the program that does the work: `pytest -q` for `uv run pytest -q`."""
    if words[1:2] in (["exec"], ["dlx"]) and words[0] in ("npm", "pnpm", "yarn"):
        words = words[2:] or words
    for at, (before, word) in enumerate(pairwise(["", *words])):
        if not (program_of(word) in _LAUNCHERS or word.startswith("-") or before in _LAUNCHER_OPTIONS):
            return words[at:]
    return words


def _separated(program: str, word: str) -> list[str]:
    """A word as single flags and values: `-xq` is `-x -q`, and `--tb=short` is `--tb short`."""
    if word.startswith("-") and "=" in word:
        return word.split("=", 1)
    if program in _ONE_DASH or not re.match(r"-[A-Za-z]", word):
        return [word]
    joined = re.fullmatch(rf"-([A-Za-z]*?[{_JOINED_VALUE.get(program, 'j')}]|[A-Za-z]+)(.*)", word, re.S)
    letters, value = joined.groups() if joined else ("", word)
    return [*(f"-{letter}" for letter in letters), *filter(None, [value])]


def _respelled(program: str, words: list[str]) -> list[str]:
    synonyms = _SYNONYMS.get(program, {})
    return [synonyms.get(part, part) for word in words for part in _separated(program, word)]


def essentials(program: str, words: list[str]) -> set[str]:
    """The words that say what a program checks, each in one spelling. `./tests/` is `tests`, and `.` says nothing."""
    incidental = _INCIDENTAL.union(_INCIDENTAL_FOR.get(program, ()))
    kept = set()
    for before, word in pairwise(["", *_respelled(program, words)]):
        is_value = before in _WITH_VALUE or (
            before in incidental and (before == "-r" or word.isdecimal() or word in ("auto", "yes", "no", "always"))
        )
        is_usual_makefile = program == "make" and (word == "-f" or (before == "-f" and _is_usual_makefile(word)))
        if not (is_value or is_usual_makefile):
            kept.add(posixpath.normpath(word))
    return kept - incidental - _WITH_VALUE - {"."}


def _is_usual_makefile(path: str) -> bool:
    folder, name = posixpath.split(posixpath.normpath(path))
    return name in _MAKEFILES and (not folder or folder.startswith(("/", "$")))


def diversions(program: str, words: list[str]) -> set[str]:
    """The words with which make does nothing, or reads another Makefile."""
    pairs = pairwise(["", *_respelled(program, words)]) if program == "make" else ()
    return {word for before, word in pairs if word == "-n" or (before == "-f" and not _is_usual_makefile(word))}
