"""Whether a command line prints secrets, judged by its parsed words."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import pairwise

from jev_hooks.privacy.names import names_secret, strength
from jev_hooks.privacy.printers import PRINTERS, Printer
from jev_hooks.privacy.secret_files import BARE_NAMES, secret_kind
from jev_hooks.text import shell

DEEPEST = 3
#: A wrapper's own arguments end within this many words.
MOST_WRAPPER_WORDS = 40
#: Programs that run another, which may start at any later word.
WRAPPERS = frozenset(
    """env sudo doas su runuser chroot nsenter ssh sshpass docker docker-compose podman nerdctl kubectl oc k lxc incus
    vagrant multipass wsl adb gcloud aws az heroku fly flyctl railway dokku npx bunx pnpm yarn bundle uv uvx poetry
    pipenv direnv dotenv dotenvx doppler infisical op chamber aws-vault mise nix-shell watch eval busybox stdbuf
    sh bash zsh dash ash fish pwsh powershell cmd""".split()
)
#: Programs that print a file or one of its fields, and the words with which others are asked for a setting.
FILE_PRINTERS = frozenset("cat head tail jq yq get-content".split())
GETTING_WORDS = frozenset({"get", "config", "read", "--get"})
#: These have such a word among their arguments for other reasons.
NO_GETTERS = frozenset("go grep rg ls echo mkdir find npm pip".split())
INTERPRETERS = ("python", "node", "deno", "bun", "ruby", "perl", "php", "jq", "awk")
#: The flag with which each searcher leaves out the names of files.
NO_FILE_NAMES = {"grep": "h", "egrep": "h", "ack": "h", "ag": "h", "git": "h", "rg": "I"}
#: A file that a command names to leave it out, or to use it without showing it.
_NOT_SHOWN = r"""(?x)
    (?: --exclude(?:-dir)? | --ignore | --kubeconfig | KUBECONFIG | -var-file | grep\ -v | (?:-not|!)\ -(?:path|name) )
    [=\ ] [^\s;|&]++ | -path\ \S++\ -prune"""
_WORD = r"""[^\s"'<>|;&()=:,`]++"""
#: The parser drops these prefixes. Here they matter, so they are marked to get past it.
_PREFIX = r"""(?<![^\s;&|("'`])(env|sudo)(?![^\s;&|)<>"'`])"""
_MARK = "\0"
_SUBSTITUTION = r"\$\(([^()]{1,1000})\)|`([^`\n]{1,1000})`"
_WHOLE_ENVIRONMENT = r"""(?x)
      (?: print | pprint | dumps? | log | dir | table | stringify | dict | sorted | entries ) \( \s*
      (?: os\.environ | process\.env ) \s* [,)]
    | os\.environ\.items\( | (?:-p|--print)\ ["']?process\.env(?![.\[]) | \bENV\.(?:to_h|each|inspect) | %ENV
    | getenv\(\) | \$_ENV\b(?!\[) | \$ENV\b | \bENVIRON\b | \btoken_(?:hex|urlsafe)\( | randomBytes\("""
_PRINTED_VARIABLE = r"""(?:print|log|puts|echo|-p\b)[^\n;]{0,80}?(?i:environ|env)(?:\.get)?[\[(.{]\\?["']?(\w+)"""

_BY_PROGRAM: dict[str, list[Printer]] = {}
for _printer in PRINTERS:
    for _program in _printer.programs.split():
        _BY_PROGRAM.setdefault(_program, []).append(_printer)


def _has(arguments: list[str], word: str) -> bool:
    patterns = word.split("|")
    return any(
        fnmatchcase(argument, pattern) if "*" in pattern or "[" in pattern else argument == pattern
        for argument in arguments
        for pattern in patterns
    )


def _is_listed(program: str, arguments: list[str]) -> bool:
    printers = _BY_PROGRAM.get(re.sub(r"(?<=-credential-).+", "*", program))
    if not printers:
        return False
    lower = [argument.lower() for argument in arguments]
    return any(
        all(_has(lower, word) for word in needs)
        for printer in printers
        for needs in map(str.split, printer.needs.split(";"))
    )


def _lists_variables(program: str, arguments: list[str]) -> bool:
    """Whether a shell's own command shows its variables. With an operand, most set or run something instead."""
    operands = [argument for argument in arguments if not argument.startswith("-")]
    if program == "env":
        unset = {name for flag, name in pairwise(arguments) if flag in ("-u", "--unset")}
        return all("=" in operand or operand in unset for operand in operands)
    if program in ("export", "declare", "typeset"):
        return not operands or "-p" in arguments
    return program == "set" and not arguments


def _echoes_secret(program: str, arguments: list[str]) -> bool:
    if program not in ("echo", "printf", "write-output", "write-host") and not program.startswith("$env:"):
        return False
    # ${NAME:+set} and ${#NAME} show only whether it is set.
    shown = re.findall(r"\$\{?(?:env:)?(\w++)(?!:?\+)", " ".join([program, *arguments]))
    return any(map(names_secret, shown))


def _fetches_secret(program: str, arguments: list[str]) -> bool:
    """Whether it asks for one value by a secret's name, as `jq .db.password` and `git config github.token` do."""
    if program not in FILE_PRINTERS and GETTING_WORDS.isdisjoint(arguments[:3]):
        return False
    wanted = (re.split(r"[/:]", argument)[-1] for argument in arguments if not argument.startswith("-"))
    last_names = (name.rpartition(".")[2] for name in wanted if " " not in name)
    return program not in NO_GETTERS and any(strength(name) == "sure" or name == "token" for name in last_names)


def _inspects_container(program: str, arguments: list[str]) -> bool:
    """Whether it describes a container with no format, which shows the container's environment."""
    is_formatted = any(argument.startswith(("-f", "--format")) for argument in arguments)
    is_other = not {"network", "volume", "manifest", "buildx", "context"}.isdisjoint(arguments)
    return program in ("docker", "podman", "nerdctl") and "inspect" in arguments and not (is_formatted or is_other)


def _runs(line: str, depth: int = 0) -> Iterator[tuple[str, list[str]]]:
    """Each program that the line may run, with its arguments: also inside wrappers, quoted scripts and `$(…)`."""
    scripts = [dollar or backtick for dollar, backtick in re.findall(_SUBSTITUTION, line.partition("<<")[0])]
    for command in shell.parse(re.sub(_PREFIX, rf"\1{_MARK}", line)):
        words = [word.replace(_MARK, "") for word in command.words]
        is_wrapper = words[0] in WRAPPERS
        for at, word in enumerate(words[: MOST_WRAPPER_WORDS if is_wrapper else 1]):
            yield shell.program_name(word), words[at + 1 :]
        if is_wrapper:
            scripts += [word for word in words[1:] if re.search(r"[\s|;]", word)]
        if words[0] in ("ssh", "sh", "bash") and "<<" in line:
            scripts.append(line.partition("<<")[2].partition("\n")[2])
    if depth < DEEPEST:
        for script in dict.fromkeys(scripts):
            yield from _runs(script, depth + 1)


def _script_prints_environment(line: str) -> bool:
    return bool(re.search(_WHOLE_ENVIRONMENT, line)) or any(map(names_secret, re.findall(_PRINTED_VARIABLE, line)))


def prints_secrets(line: str) -> bool:
    """Whether it prints the environment, or something from a secret store."""
    tests = (_is_listed, _lists_variables, _fetches_secret, _inspects_container)
    has_script = False
    for program, arguments in _runs(line):
        if any(test(program, arguments) for test in tests):
            return True
        if _echoes_secret(program, arguments) and "-stdin" not in line:
            return True
        has_script = has_script or program.startswith(INTERPRETERS)
    return has_script and _script_prints_environment(line)


def hides_file_names(line: str) -> bool:
    """Whether it searches many files, and does not say which one a line came from."""
    return any(
        re.fullmatch(rf"-[A-Za-z]*{NO_FILE_NAMES[program]}[A-Za-z]*|--no-?filename", argument)
        for program, arguments in _runs(line)
        if program in NO_FILE_NAMES
        for argument in arguments
    )


def _is_secret_path(word: str) -> bool:
    name = word.rsplit("/", 1)[-1]
    is_pattern_for_env = name.startswith(".e") and "*" in name and fnmatchcase(".env", name)
    return is_pattern_for_env or (word != ".git" and bool(secret_kind(word.rstrip("*")) or secret_kind(word)))


def without_exclusions(line: str) -> str:
    return re.sub(_NOT_SHOWN, " ", line)


@lru_cache(maxsize=64)
def words_of(line: str) -> tuple[str, ...]:
    """The words of a command line or a script that may be the paths of files that it shows."""
    return tuple(word.rstrip(".") for word in re.findall(_WORD, without_exclusions(line)))


def names_secret_file(line: str) -> bool:
    """Whether a secret file is named anywhere in the line: a script or a redirection can read one too."""
    words = set(words_of(line))
    if any(_is_secret_path(word) for word in words if "." in word or "/" in word or "\\" in word):
        return True
    # `credentials` is a file as an argument, and a word in a commit message.
    bare = {word for word in words if word.lower().startswith(BARE_NAMES) and secret_kind(word)}
    return bool(bare) and any(not bare.isdisjoint(arguments) for _, arguments in _runs(line))
