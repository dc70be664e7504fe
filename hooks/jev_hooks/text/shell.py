"""A command line split into its simple commands. It is read, never run."""

import re
from typing import NamedTuple

#: The characters of a command line that are read, without its here-documents.
LONGEST = 100_000
DEEPEST = 2

#: A comment, or a backslash that continues the line.
_IGNORED = r"#[^\n]*|\\\n"
_OPERATOR = r"&&|\|\||\|&|[|;\n()]|&(?![>\d])"
_QUOTED = r""""(?:[^"\\]|\\.)*+"|'[^']*+'"""
_PIECE = rf"""[^ \t\r\n"'|;&()<>\\]|\\.?|{_QUOTED}"""
_REDIRECTION = r"[\d&*]?[<>]++&?"
_TOKEN = rf"(?s){_IGNORED}|({_OPERATOR})|({_REDIRECTION}(?:{_PIECE})*+|(?:{_PIECE})++)"
_HEREDOC = r"""(?<!<)<<-?\s*+['"\\]?([A-Za-z_]\w*)"""
#: What quoting hides. Before a letter, a dot or the like a backslash stays, as it must in a Windows path.
_QUOTING = r"""(?xs) ' (?P<single> [^']*+ ) '
    | " (?P<double> (?:[^"\\]|\\.)*+ ) "
    | \\ \n? (?P<escaped> (?<=\n) | [^\w./-] )"""
#: PowerShell's opening of a here-string. A line that ends in `"$@"` has none.
_HERE_STRING = r"""(?<![^\s=(])@['"]$"""
#: Operators that mean, for our purposes, the same as another.
_SAME_AS = {"(": ";", ")": ";", "\n": ";", "|&": "|"}

#: Words that stand before the real command.
PREFIXES = frozenset("env time sudo command exec nice nohup timeout then do else if ! { xargs".split())
SHELLS = frozenset({"sh", "bash", "zsh", "pwsh", "powershell"})
SCRIPT_FLAGS = frozenset({"-c", "-lc", "-ec", "-command"})


class Command(NamedTuple):
    #: Without leading assignments, prefixes and redirections. The first is a bare, lower-case program name.
    words: list[str]
    #: The operator that follows it; empty at the end.
    then: str
    #: Files that its output is redirected to.
    writes: list[str]
    #: The program was named by a path, as a project's own scripts are.
    local: bool = False
    #: The assignments before the program, as in `CI=1`.
    variables: tuple[str, ...] = ()
    #: The text of the here-documents that it opens.
    document: str = ""


def program_name(word: str) -> str:
    name = word.replace("\\", "/").rsplit("/", 1)[-1].lower()
    return name.removesuffix(".exe").removesuffix(".cmd")


def _heredoc_end(line: str, all_lines: set[str]) -> str:
    """The word that closes the here-document that this line opens, if it opens one."""
    opened = re.search(_HEREDOC, line)
    if not opened:
        return ""
    # In `python -c "print(1 << n)"` it is a shift, and no line closes it.
    maybe_quoted = any(quote in line[: opened.start()] for quote in "\"'")
    return "" if maybe_quoted and opened[1] not in all_lines else opened[1]


def split_documents(text: str) -> tuple[str, list[tuple[str, list[str]]]]:
    """The text without the bodies of here-documents and PowerShell here-strings; and each one's opening and lines."""
    if not any(mark in text for mark in ("<<", "@'\n", '@"\n')):
        return text, []
    lines = text.split("\n")
    all_lines, starts = {line.strip() for line in lines}, {line[:2] for line in lines}
    bodies: list[tuple[str, list[str]]] = []
    kept, closing = [], ""
    for line in lines:
        if closing:
            if line.strip() == closing or (closing.endswith("@") and line.startswith(closing)):
                kept.append(line.strip().removeprefix(closing))
                closing = ""
            else:
                bodies[-1][1].append(line)
        elif f"{line[-1:]}@" in starts and re.search(_HERE_STRING, line[-3:]):
            closing = line[-1] + "@"
            kept.append(line[:-2])
            bodies.append((line, []))
        else:
            if closing := _heredoc_end(line, all_lines):
                bodies.append((line, []))
            kept.append(line)
    return "\n".join(kept), bodies


def _quoted_text(found: re.Match[str]) -> str:
    text = found[found.lastindex or 0]
    return re.sub(r'\\(?:\n|([\\"$`]))', r"\1", text) if found.lastgroup == "double" and "\\" in text else text


def _unquoted(word: str) -> str:
    """A word as the program gets it: `--message="a b"` is `--message=a b`."""
    return re.sub(_QUOTING, _quoted_text, word) if "'" in word or '"' in word or "\\" in word else word


def _split_redirections(tokens: list[str]) -> tuple[list[str], list[str]]:
    """The words that are no part of a redirection, and the files that are written."""
    words, writes = [], []
    remaining = iter(tokens)
    for token in remaining:
        redirection = token.lstrip("0123456789&*")
        if not redirection.startswith((">", "<")):
            words.append(token)
            continue
        target = redirection.lstrip("<>") or next(remaining, "")
        if redirection[0] == ">" and target and not target.startswith(("&", "/dev/", "$null")):
            writes.append(_unquoted(target))
    return words, writes


def _from_program(words: list[str]) -> list[str]:
    """The words from the program's name on, past assignments, prefixes and the prefixes' own arguments."""
    for at, word in enumerate(words):
        if word == "command" and words[at + 1 : at + 2] in (["-v"], ["-V"]):
            return ["which", *words[at + 2 :]]
        if not (word in PREFIXES or "=" in word or word[0] in "-0123456789$"):
            return words[at:]
    return []


def _ending_with(commands: list[Command], then: str) -> list[Command]:
    return [*commands[:-1], commands[-1]._replace(then=then)] if commands else []


def _commands(tokens: list[str], then: str, depth: int) -> list[Command]:
    """One simple command, or those of the script that it hands to a shell."""
    words, writes = _split_redirections(tokens)
    own = _from_program(words)
    variables = tuple(word for word in words[: len(words) - len(own)] if "=" in word)
    words = [_unquoted(word) for word in own]
    if not words:
        return [Command([":"], then, writes)] if writes else []
    program = program_name(words[0])
    if program in SHELLS and depth < DEEPEST and len(words) > 2 and words[-2].lower() in SCRIPT_FLAGS:
        inner = _ending_with(parse(words[-1], depth + 1), then)
        return [command._replace(writes=command.writes + writes) for command in inner]
    local = words[0].startswith(".") or "/" in words[0][1:]
    return [Command([program, *words[1:]], then, writes, local, variables)]


def parse(line: str, depth: int = 0) -> list[Command]:
    text, bodies = split_documents(line.replace("\r\n", "\n"))
    text = text[:LONGEST]
    documents = [lines for opening, lines in reversed(bodies) if "<<" in opening]
    commands: list[Command] = []
    tokens: list[str] = []
    for operator, token in [*re.findall(_TOKEN, text), (";", "")]:
        if token:
            tokens.append(token)
        elif operator:
            then = _SAME_AS.get(operator, operator)
            found = _commands(tokens, then, depth) if tokens else []
            if documents and any("<<" in token and "<<<" not in token for token in tokens):
                document = "\n".join(documents.pop())
                found[-1:] = [command._replace(document=document) for command in found[-1:]]
            if not found and commands and then != ";" and commands[-1].then == ";":  # After a closing bracket.
                commands[-1] = commands[-1]._replace(then=then)
            commands += found
            tokens = []
    return _ending_with(commands, "") if commands and commands[-1].then == ";" else commands
