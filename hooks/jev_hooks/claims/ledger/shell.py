"""A command line split into its simple commands. It is read, never run."""

import re
from typing import NamedTuple

LONGEST = 20_000

_WORD = re.compile(
    r"""(&&|\|\||[|;\n()]|&(?![>\d]))|((?:[^\s"'|;&()\\]|\\.?|(?<=>)&|&(?=[>\d])|"(?:[^"\\]|\\.)*+"|'[^']*+')++)""",
    re.S,
)
_HEREDOC = re.compile(r"""<<-?\s*['"]?([A-Za-z_]\w*)""")
#: Words that stand before the real command.
PREFIXES = frozenset(
    {
        "env",
        "time",
        "sudo",
        "command",
        "exec",
        "nice",
        "nohup",
        "timeout",
        "then",
        "do",
        "else",
        "if",
        "!",
        "{",
        "xargs",
    }
)
SHELLS = frozenset({"sh", "bash", "zsh", "pwsh", "powershell"})


class Command(NamedTuple):
    #: Without leading assignments, prefixes and redirections. The first is a bare, lower-case program name.
    words: list[str]
    #: The operator that follows it; empty at the end.
    then: str
    #: Files that its output is redirected to.
    writes: list[str]
    #: The program was named by a path, as a project's own scripts are.
    local: bool = False


def _without_documents(line: str) -> str:
    """The line without the bodies of here-documents and PowerShell here-strings."""
    if "<<" not in line and "@'\n" not in line and '@"\n' not in line:
        return line
    kept, closing = [], ""
    for text in line.split("\n"):
        if closing:
            if text.strip() == closing or (closing[1:] == "@" and text.startswith(closing)):
                kept.append(text.strip()[len(closing) :])
                closing = ""
        elif text.endswith(("@'", '@"')):
            closing = text[-1] + "@"
            kept.append(text[:-2])
        else:
            closing = opened[1] if (opened := _HEREDOC.search(text)) else ""
            kept.append(text)
    return "\n".join(kept)


def program_name(word: str) -> str:
    return word.replace("\\", "/").rsplit("/", 1)[-1].lower().removesuffix(".exe").removesuffix(".cmd")


def _command(raw: list[str], then: str, depth: int) -> list[Command]:
    words: list[str] = []
    writes = []
    pieces = iter(raw)
    for word in pieces:
        if word.lstrip("012&*").startswith((">", "<")):
            target = word.lstrip("012&*").lstrip("<>") or next(pieces, "")
            if ">" in word and not target.startswith(("&", "/dev/", "$null")):
                writes.append(target.strip("\"'"))
        elif words or not (word in PREFIXES or "=" in word or word[0] in "-0123456789$"):
            words.append(word.strip("\"'"))
    if not words:
        return [Command([":"], then, writes)] if writes else []
    program = program_name(words[0])
    if program in SHELLS and depth < 2 and len(words) > 2 and words[-2].lower() in ("-c", "-lc", "-ec", "-command"):
        inner = parse(words[-1], depth + 1)
        return [*inner[:-1], inner[-1]._replace(then=then)] if inner else []
    return [Command([program, *words[1:]], then, writes, words[0].startswith(".") or "/" in words[0][1:])]


def parse(line: str, depth: int = 0) -> list[Command]:
    commands: list[Command] = []
    words: list[str] = []
    text = _without_documents(line.replace("\r\n", "\n"))[:LONGEST].replace("\\\n", " ")
    for operator, word in [*_WORD.findall(text), (";", "")]:
        if word:
            words.append(word)
        elif words:
            if not words[0].startswith("#"):
                commands += _command(words, operator if operator not in "()\n" else ";", depth)
            words = []
        elif commands and operator in ("&&", "||", "|", "&"):  # After a closing bracket.
            commands[-1] = commands[-1]._replace(then=operator)
    return [*commands[:-1], commands[-1]._replace(then="")] if commands and commands[-1].then == ";" else commands
