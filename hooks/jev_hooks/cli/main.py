"""Parse the command line, run one subcommand, and sort its failures into exit codes."""

import argparse
import io
import os
import shutil
import sys
import textwrap
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from jev_hooks import __version__
from jev_hooks.all_settings import SETTINGS
from jev_hooks.cli.output import warn
from jev_hooks.errors import Refusal
from jev_hooks.judges.choice import choose
from jev_hooks.judges.failures import explain
from jev_hooks.settings import layers
from jev_hooks.settings.config import problems
from jev_hooks.state import stored
from jev_hooks.text.display import printable
from jev_hooks.typesafe.errors import JudgeError

#: Each command is the module of that name in this package, with `configure(parser)` and `run(args, settings)`.
GROUPS = {
    "In a conversation": {
        "why": "explain the last block, warning or answer",
        "mute": "end a wrong block or an unwanted warning; list and undo mutes",
        "off": "switch the hooks off in this project",
        "warn": "only warn of false claims in this project",
        "on": "switch the hooks on again",
        "remember": "make an answer to a question standing; list and undo those",
        "dismiss": "mark a review finding as unwanted; list and undo dismissals",
    },
    "Looking back": {
        "audit": "count what the agent did in past transcripts, and check their answers",
        "stats": "count what the agent did and what the hooks did, from the log",
        "report": "write the same as one HTML page",
        "log": "list recent decisions",
        "label": "mark decisions right or wrong",
        "tune": "try other thresholds on the labelled decisions",
        "export": "write a small case that reproduces a decision, for a bug report",
    },
    "Setting up": {
        "install": "install or upgrade, and register with Claude Code",
        "doctor": "check the install, and show the settings that you have changed",
        "judge": "choose the judge: jev, claude, chat or off",
        "key": "verify and store a TypeSafe key",
        "init": "write this project's .claude/jev-hooks.toml",
        "uninstall": "remove the registration, or everything",
    },
    "In scripts": {
        "check": "check the last answer of one transcript",
        "review": "rate a JSON list of review findings",
        "yes": "ask the judge a yes/no question",
        "pick": "ask the judge to choose among options",
        "ask": "ask the judge any questions, as JSON",
        "box": "ask Jev where something is in a picture",
        "mcp": "serve the MCP tools on stdio",
    },
}
COMMANDS = [name for group in GROUPS.values() for name in group]
#: The extra of the distribution that brings each optional package.
EXTRAS = {"mcp": "mcp", "PIL": "images"}
EXIT_CODES = {"off": 2, "bad_key": 3, "no_login": 3, "no_balance": 4, "plan_used_up": 4}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """The message quotes the user's words, which may hold anything."""
        super().error(printable(message))


def _missing_package(name: str) -> str:
    """What to do about a package that this copy's Python lacks."""
    if name not in EXTRAS:
        return f"This Python lacks {name}. Run `jev-hooks install`, and then use the `jev-hooks` that it installs."
    return (
        f"This copy lacks the extra `{EXTRAS[name]}`. With pip or uv, install `jev-hooks[{EXTRAS[name]}]`. "
        "The copy that `jev-hooks install` makes has it, unless --hooks-only was given."
    )


def _refilled(description: str) -> str:
    """Prose is wrapped to the terminal. An indented paragraph is an example, and stays as it is."""
    width = min(100, shutil.get_terminal_size().columns - 2)
    return "\n\n".join(
        part if part.startswith(" ") else textwrap.fill(part, width) for part in description.split("\n\n")
    )


def build_parser(command: str) -> argparse.ArgumentParser:
    """The parser of one subcommand. Only that one's module is imported."""
    module = import_module(f"jev_hooks.cli.{command}")
    parser = _Parser(
        prog=f"jev-hooks {command}",
        description=_refilled(module.__doc__ or ""),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    module.configure(parser)
    parser.epilog = parser.epilog and _refilled(parser.epilog)
    parser.set_defaults(run=module.run)
    return parser


def _overview() -> argparse.ArgumentParser:
    lines = ["A second judge for Claude Code."]
    for title, group in GROUPS.items():
        lines += ["", f"{title}:", *(f"  {name:10} {text}" for name, text in group.items())]
    parser = _Parser(
        prog="jev-hooks",
        description="\n".join(lines),
        epilog="`jev-hooks COMMAND --help` explains each.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"jev-hooks {__version__}")
    parser.add_argument("command", choices=COMMANDS, metavar="COMMAND", nargs="?", help="one of the above")
    return parser


def _run(argv: Sequence[str]) -> int:
    overview = _overview()
    if (command := overview.parse_args(argv[:1]).command) is None:
        overview.print_help()
        return 2
    # Flags and words may come in any order. `--` is split off here, since argparse drops it in that mode.
    cut = argv.index("--") if "--" in argv else len(argv)
    parser = build_parser(command)
    stand_ins = {f"\0{number}": word for number, word in enumerate(argv[cut + 1 :])}
    args = parser.parse_intermixed_args([*argv[1:cut], *stand_ins])
    for name, value in vars(args).items():
        if isinstance(value, str | list):
            words = [stand_ins.get(word, word) for word in ([value] if isinstance(value, str) else value)]
            setattr(args, name, words[0] if isinstance(value, str) else words)
    settings = layers.load(os.environ, Path(os.environ.get("CLAUDE_PROJECT_DIR") or Path.cwd()))
    known_damage = stored.set_aside(settings.config)
    try:
        return int(args.run(args, settings))
    except JudgeError as error:
        warn(explain(error, "jev" if command == "key" else choose(settings.config).kind))
        return EXIT_CODES.get(error.cause, 1)
    finally:
        if command not in ("doctor", "install", "uninstall"):
            for problem in [
                *problems(settings.config, SETTINGS).values(),
                *map(stored.damage_notice, sorted(stored.set_aside(settings.config) - known_damage)),
                *(f"Nothing is sent: {text}" for text in settings.unreadable),
            ]:
                warn(problem)


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        code = _run(sys.argv[1:] if argv is None else argv)
        sys.stdout.flush()
    except Refusal as error:
        warn(str(error))
        return 2
    except BrokenPipeError:  # The reader, such as `head`, has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        warn(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")
        return 1
    except ModuleNotFoundError as error:
        warn(_missing_package(str(error.name)))
        return 1
    except KeyboardInterrupt:
        return 130
    return code
