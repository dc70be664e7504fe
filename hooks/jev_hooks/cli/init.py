"""Write a commented .claude/jev-hooks.toml for this project, with suggestions from its Makefile and the like.

Every line starts as a comment, so nothing changes until you choose. It runs nothing, and overwrites nothing.
"""

import argparse
import json
from pathlib import Path

from jev_hooks.claims import project_file, suggestions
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
# require = [{first}]
{others}
# Rules in plain words, for the judge. With no judge they do nothing.
# rules = ["Never call a migration safe unless it was run on a copy."]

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
FAILED = "# failed = '[1-9][0-9]* problems? found'\n"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--print", action="store_true", help="print the file, and write nothing")


def _text(project: Path) -> str:
    first, *others = map(json.dumps, suggestions.commands(project)[:MOST_SUGGESTED] or ["make check"])
    scripts = suggestions.scripts(project)[:MOST_SUGGESTED]
    checks = [CHECK.format(command=json.dumps(script), kind=kind) for script, kind in scripts]
    return TEMPLATE.format(
        first=first,
        others=f"# Also found here: {', '.join(others)}\n" if others else "",
        kinds=", ".join(KINDS),
        checks="\n".join(checks) or CHECK.format(command='"./scripts/verify"', kind="tests") + FAILED,
    )


def run(args: argparse.Namespace, settings: Layers) -> int:
    project, path = settings.project, settings.project / project_file.NAME
    if args.print:
        print(_text(project), end="")
        return 0
    if project == Path(settings.config.user_home):
        raise Refusal("This is your home folder. Run it in a project.")
    if path.exists() or path.is_symlink():
        raise Refusal(f"{path} is there already, and was left as it is. --print shows the suggestions.")
    files.refuse_link_out(str(path), str(project))
    path.parent.mkdir(exist_ok=True)
    files.replace(str(path), _text(project).encode(), 0o644)
    say(f"Wrote {path}. Every line is a comment: remove the # before those that you want, and commit it.")
    return 0
