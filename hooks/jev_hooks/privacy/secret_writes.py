"""What a command line writes into secret files, and where it copies them to."""

import os
import re
import shlex
from collections.abc import Callable, Iterator

from jev_hooks.privacy import secret_commands
from jev_hooks.privacy.values import WITHHELD
from jev_hooks.text import shell
from jev_hooks.text.shell import Command

Pipeline = list[Command]
#: Whether a path is that of a secret file.
IsSecret = Callable[[str], bool]

#: Programs that write their input or their arguments to a file that they are given.
WRITERS = frozenset("tee sponge dd crudini set-content add-content out-file".split())
#: Programs that do so with a flag such as `-i`, or after the word `set`.
EDITORS = frozenset("sed gsed perl yq dotenv dotenvx".split())
#: Programs whose last operand is a copy of those before it, or a link to one.
COPIERS = frozenset("cp mv ln install rsync scp copy-item move-item".split())
_SCRIPT_FLAGS = frozenset({"-c", "-e", "--eval", "-r"})
_REPLACEMENT = r"s([/|#,@~]).*?(?<!\\)\1(.*?)(?<!\\)\1"


def _pipelines(line: str) -> Iterator[Pipeline]:
    pipeline: Pipeline = []
    for command in shell.parse(line):
        pipeline.append(command)
        if command.then != "|":
            yield pipeline
            pipeline = []


def _operands(command: Command) -> list[str]:
    return [word for word in command.words[1:] if not word.startswith("-")]


def _runs_script(command: Command) -> bool:
    has_script = bool(command.document) or not _SCRIPT_FLAGS.isdisjoint(command.words)
    return command.words[0].startswith(secret_commands.INTERPRETERS) and has_script


def _targets(command: Command, is_secret: IsSecret) -> list[str]:
    """The secret files that a command may write. A script may write any that it names."""
    program, *arguments = command.words
    edits = program in EDITORS and any(re.fullmatch(r"-[a-zA-Z]*i.*|--in-?place.*|set", word) for word in arguments)
    may_write = program in WRITERS or edits or _runs_script(command)
    named = secret_commands.words_of(" ".join([*arguments, command.document])) if may_write else []
    return [path for path in [*command.writes, *named] if is_secret(path)]


def _writes_secret_file(pipeline: Pipeline, is_secret: IsSecret) -> bool:
    return any(_targets(command, is_secret) for command in pipeline)


def _texts_given(command: Command) -> Iterator[str]:
    for text in [*_operands(command), command.document]:
        if command.words[0] in EDITORS and (replacements := re.findall(_REPLACEMENT, text[:4000])):
            yield from (replacement for _, replacement in replacements)
        elif _runs_script(command):
            yield from (literal for _, literal in re.findall(r"""(["'])([^"'\n]{0,500})\1""", text))
        else:
            yield text


def texts_written(line: str, is_secret: IsSecret) -> Iterator[str]:
    """The operands and here-documents that the line writes into a secret file."""
    for pipeline in _pipelines(line):
        if _writes_secret_file(pipeline, is_secret):
            texts = (text for command in pipeline for text in _texts_given(command))
            yield from (text.replace("\\n", "\n") for text in texts if text and not is_secret(text))


def _spelled_out(command: Command, is_withheld: bool, is_secret: IsSecret) -> str:
    words = f"{command.words[0]} {WITHHELD}" if is_withheld else shlex.join(command.words)
    files = _targets(command, is_secret) if is_withheld else command.writes
    return " ".join([words, *(f"> {shlex.quote(file)}" for file in dict.fromkeys(files)), command.then]).strip()


def without_texts_written(line: str, is_secret: IsSecret) -> str:
    """The line with only the program's name and the file left of each command that writes into a secret file."""
    pipelines = [(pipeline, _writes_secret_file(pipeline, is_secret)) for pipeline in _pipelines(line)]
    if not any(writes for _, writes in pipelines):
        return line
    return " ".join(_spelled_out(command, writes, is_secret) for pipeline, writes in pipelines for command in pipeline)


def _destinations(command: Command) -> list[str]:
    program, operands = command.words[0], _operands(command)
    if program == "tee":
        return [*command.writes, *operands]
    copies = program in COPIERS or operands[:1] == ["cp"]  # As in `docker cp`.
    return [*command.writes, *operands[1:][-1:]] if copies else command.writes


def copies_made(line: str, cwd: str, is_secret: IsSecret) -> Iterator[str]:
    """The files into which the line puts a secret file's content or a printed secret, and the links that it makes."""
    for pipeline in _pipelines(line):
        destinations = [path for command in pipeline for path in _destinations(command)]
        sources = [word for command in pipeline for word in _operands(command) if word not in destinations]
        # The parser leaves out input that is redirected, and an `env` with nothing after it.
        if pipeline[0].words in (["cat"], ["sort"], ["base64"], [":"]) and not pipeline[0].document:
            has_secret = True
        else:
            spelled_out = " | ".join(shlex.join(command.words) for command in pipeline)
            has_secret = any(map(is_secret, sources)) or secret_commands.prints_secrets(spelled_out)
        if has_secret:
            yield from (path for path in destinations if not os.path.isdir(os.path.join(cwd, path)))
