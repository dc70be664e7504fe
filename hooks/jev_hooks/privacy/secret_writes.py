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
#: Programs that write what they read, in some form, to the file that an option names.
CONVERTERS = frozenset("dd sort iconv base64 openssl gpg sops age".split())
_OUTPUT_OPTION = r" (?:of=|-o |-out |--output[= ])(\S+)"
#: A call such as `shutil.copy(".env", "backup")`, with its source and its destination.
_COPY_IN_SCRIPT = r"""(?:copy|cp|move|rename|link)\w{0,8}\(["']([^"'\n]{1,200})["'], ?["']([^"'\n]{1,200})["']"""
#: The parser leaves out such a file. With this sign removed, it is an operand.
_REDIRECTED_INPUT = r"(?<= )<(?![<(&])"
_REDIRECTED_OUTPUT = r""">\|? ?\\?["']?([^\s"'\\;|&<>()]+)"""
#: A text that may reach a file by way of a group, a variable, a here-string or a remote shell.
_LITERAL_GIVEN = r"""(?x) (?: \becho\ (?:-\w+\ )? | \bprintf\ (?:\S{0,20}%s\S{0,20}\ )? | <<<\ ? | (?<![\w-])\w++= ) \\?
    (?: '([^'\n]*+) | "([^"\\\n]*+) | ([^\s;|&<>)"']++) )"""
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
    named = secret_commands.words_of(" ".join([*arguments, command.document])) if may_write else ()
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
    """The operands and here-documents that the line writes into a secret file, and the literals that it may."""
    script = shell.split_documents(line)[0]
    if any(map(is_secret, re.findall(_REDIRECTED_OUTPUT, script))) or "<<<" in script:
        yield from filter(None, map("".join, re.findall(_LITERAL_GIVEN, script)))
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


def _is_copier(command: Command) -> bool:
    return command.words[0] in COPIERS or _operands(command)[:1] == ["cp"]  # As in `docker cp`.


def _copies_in_script(command: Command) -> list[tuple[str, str]]:
    return re.findall(_COPY_IN_SCRIPT, " ".join([*command.words, command.document])) if _runs_script(command) else []


def _destinations(command: Command) -> list[str]:
    """The files that a command may write."""
    operands = _operands(command)
    if command.words[0] in ("tee", "sponge"):
        named = operands
    elif _is_copier(command):
        named = operands[1:][-1:]
    elif command.words[0] in CONVERTERS:
        named = re.findall(_OUTPUT_OPTION, " ".join(command.words))
    else:
        named = [destination for _, destination in _copies_in_script(command)]
    return [*command.writes, *named]


def _sources(pipeline: Pipeline) -> Iterator[str]:
    for command in pipeline:
        operands = _operands(command)[:-1] if _is_copier(command) else _operands(command)
        yield from (operand.removeprefix("if=") for operand in operands)
        yield from (source for source, _ in _copies_in_script(command))


def _secret_files_matching(pattern: str, cwd: str, is_secret: IsSecret) -> list[str]:
    from glob import iglob

    return [os.path.basename(path) for path in iglob(os.path.expanduser(pattern), root_dir=cwd) if is_secret(path)]


def _copies_in_folder(command: Command, cwd: str, is_secret: IsSecret) -> Iterator[str]:
    """The secret files that a copier puts into a folder; or that folder, with a slash, if their names are unknown."""
    *sources, target = _operands(command) or [""]
    folder = os.path.normpath(os.path.join(cwd, target))
    for source in sources:
        name = os.path.basename(os.path.normpath(source))
        is_pattern = "*" in name
        if is_secret(source) and not is_pattern and (target.endswith("/") or os.path.isdir(folder)):
            yield name
        contents = source if is_pattern else os.path.join(os.path.normpath(source), "*")
        namesake = os.path.join(folder, name)
        is_copied_whole = os.path.lexists(namesake) and namesake != os.path.normpath(os.path.join(cwd, source))
        keeps_name = (is_pattern and is_secret(name)) or is_copied_whole
        if keeps_name or not is_secret(contents):
            continue
        # To withhold a folder that the conversation works in would leave the judge no evidence.
        if f"{cwd}/".startswith(f"{folder.rstrip('/')}/"):
            yield from _secret_files_matching(contents, cwd, is_secret)
        else:
            yield f"{os.path.basename(folder)}/"


def copies_in_folders(line: str, cwd: str, is_secret: IsSecret) -> Iterator[str]:
    for command in filter(_is_copier, shell.parse(secret_commands.without_exclusions(line))):
        yield from _copies_in_folder(command, cwd, is_secret)


def copies_made(line: str, cwd: str, is_secret: IsSecret) -> Iterator[str]:
    """The files into which the line puts a secret file's content or a printed secret, and the links that it makes."""
    made: set[str] = set()
    for pipeline in _pipelines(re.sub(_REDIRECTED_INPUT, " ", line)):
        destinations = [path for command in pipeline for path in _destinations(command)]
        if not destinations:
            continue
        # The parser leaves out an `env` with nothing after it.
        is_environment = pipeline[0].words in (["cat"], ["sort"], ["base64"], [":"]) and not pipeline[0].document
        spelled_out = " | ".join(shlex.join(command.words) for command in pipeline)
        has_secret_source = any(is_secret(path) or path in made for path in _sources(pipeline))
        if is_environment or has_secret_source or secret_commands.prints_secrets(spelled_out):
            copies = [path for path in destinations if not os.path.isdir(os.path.join(cwd, path))]
            made.update(copies)
            yield from copies


def drafts_of_secret_files(line: str, is_secret: IsSecret) -> Iterator[str]:
    """The files that the line moves or copies to a secret file's name."""
    for command in filter(_is_copier, shell.parse(line)):
        operands = _operands(command)
        if len(operands) == 2 and is_secret(operands[1]):
            yield operands[0]
