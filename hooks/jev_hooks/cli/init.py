"""Write a commented .claude/jev-hooks.toml for this project, from its CLAUDE.md, CI files, Makefile and the like.

Every line starts as a comment, so nothing changes until you choose. It runs nothing, and overwrites nothing.
"""

import argparse
import json
from pathlib import Path

from jev_hooks.claims import policy, project_file, suggestions
from jev_hooks.claims.programs.entry import KINDS
from jev_hooks.cli.output import say
from jev_hooks.errors import Refusal
from jev_hooks.settings.layers import Layers
from jev_hooks.state import files

MOST_SUGGESTED = 8
TEMPLATE = """\
# What jev-hooks should know about this project. Commit it. It is data: it runs nothing, and chooses no judge.
# Remove the # before a line to use it. `jev-hooks doctor` names any mistake.

# A turn that changed code and reports it done needs a fresh, passing run of each of these.
# An entry is a command, a kind of check such as "tests", or a table with `command` or `one_of`, and `paths`.
{require}
# Rules in plain words about what an answer may say, for the judge. With no judge they do nothing.
{rules}
# Rules that never block here.
# mute = ["stale-run"]

# Names that are never suspects, though they appear nowhere in the project.
# known = ["MAX_SAFE_INTEGER"]

# Your own checks. `kind` is one of {kinds}.
# `failed` is a pattern that the output of a failure holds. Without it, the exit code decides.
{checks}"""
CHECK = """\
# [[check]]
# command = {command}
# kind = "{kind}"
"""
NO_CHECK = "No check was found in this project"
PLACEHOLDER = f"# {NO_CHECK}, so this line is a placeholder. Put your command in the brackets.\n# require = []\n"
EXAMPLE_RULE = '# rules = ["Never call a migration safe unless it was run on a copy."]\n'
FAILED = "# failed = '[1-9][0-9]* problems? found'\n"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--print", action="store_true", help="print the file, and write nothing")


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _require(commands: list[str]) -> str:
    if not commands:
        return PLACEHOLDER
    first, *others = map(_quoted, commands[:MOST_SUGGESTED])
    return f"# require = [{first}]\n" + (f"# Also found here: {', '.join(others)}\n" if others else "")


def _rules(orders: list[str]) -> str:
    if not orders:
        return EXAMPLE_RULE
    lines = "".join(f"#   {_quoted(order)},\n" for order in orders[: project_file.MOST_RULES])
    return f"# These are orders from the project's instructions.\n# rules = [\n{lines}# ]\n"


def _text(project: Path) -> str:
    scripts = suggestions.scripts(project)[:MOST_SUGGESTED]
    checks = [CHECK.format(command=_quoted(script), kind=kind) for script, kind in scripts]
    return TEMPLATE.format(
        require=_require(suggestions.commands(project) or [script for script, _ in scripts]),
        rules=_rules(suggestions.orders(project)),
        kinds=", ".join(KINDS),
        checks="\n".join(checks) or CHECK.format(command='"./scripts/verify"', kind="tests") + FAILED,
    )


def run(args: argparse.Namespace, settings: Layers) -> int:
    project, path = settings.project, settings.project / policy.PROJECT_FILE
    if args.print:
        print(_text(project), end="")
        return 0
    if project == Path(settings.config.user_home):
        raise Refusal("This is your home folder. Run it in a project.")
    if path.is_symlink() and not path.exists():
        raise Refusal(f"{path} is a link that leads nowhere. Mend or remove it, and run this again.")
    if path.exists():
        raise Refusal(f"{path} is there already, and was left as it is. --print shows the suggestions.")
    files.refuse_link_out(str(path), str(project))
    path.parent.mkdir(exist_ok=True)
    text = _text(project)
    files.replace(str(path), text.encode(), 0o644)
    say(f"Wrote {path}. Every line is a comment: remove the # before those that you want, and commit it.")
    if PLACEHOLDER in text:
        say(f"{NO_CHECK}, so `require` is only a placeholder.")
    return 0
