"""Files that are derived from the code. Run this to rewrite them; a test fails while one is out of date."""

import argparse
import json
import sys
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "hooks"))

from jev_hooks import __version__  # noqa: E402
from jev_hooks.all_settings import GROUPS, SETTINGS  # noqa: E402
from jev_hooks.claims import rules  # noqa: E402
from jev_hooks.cli import main  # noqa: E402
from jev_hooks.install import companions, registration  # noqa: E402
from jev_hooks.settings.config import API_KEY, JUDGE, Mode, Number, Switch  # noqa: E402
from jev_hooks.state import stored  # noqa: E402

TABLES = "<!-- The tables below are written by tests/generated.py. -->\n"
STATE_FILES = "<!-- This table is written by tests/generated.py, from state/stored.py. -->\n"
RULES = "<!-- This table is written by tests/generated.py, from the rules' own files. -->\n"
REFERENCE = "<!-- The rest of this page is written by tests/generated.py, from the commands' own files. -->\n"


def as_json(value):
    return json.dumps(value, indent=2, ensure_ascii=False) + "\n"


def settings_example():
    root = Path("/path/to/jev-hooks")
    return as_json({"hooks": registration.hooks_section(lambda entry: {"command": registration.command(root, entry)})})


def plugin_hooks():
    launch = "${CLAUDE_PLUGIN_ROOT}/plugin/launch.sh"

    def handler(entry):
        guard = ["--if-named", entry.only_for] if entry.only_for else ["--if-needed" if entry.is_guarded else ""]
        words = [launch, *guard, entry.script, entry.argument]
        return {"command": "sh", "args": list(filter(None, words))}

    return as_json({"hooks": registration.hooks_section(handler)})


def plugin_option(setting):
    kind = "boolean" if isinstance(setting, Switch) else "number" if isinstance(setting, Number) else "string"
    option = {"type": kind, "title": setting.option.replace("_", " ").capitalize(), "description": setting.meaning}
    if setting is API_KEY:
        return option | {
            "title": "TypeSafe API key",
            "description": "Optional. The exact checks need none.",
            "sensitive": True,
        }
    if setting is JUDGE:
        meaning = "on: Jev, if a key is set. claude: your own Claude, which spends your plan. chat: JEV_CHAT_URL. off."
        return option | {"description": meaning, "default": "on"}
    if kind == "boolean":
        return option | {
            "description": "Read source files for the judge. Without them findings are not rated.",
            "default": True,
        }
    return option | {"default": setting.default}


def plugin_manifest():
    options = [setting for setting in SETTINGS if setting.option]
    env = {setting.variables[-1]: f"${{user_config.{setting.option}}}" for setting in options}
    server = {"command": "sh", "args": ["${CLAUDE_PLUGIN_ROOT}/plugin/launch.sh", "mcp"], "env": env}
    return as_json(
        {
            "name": "jev-hooks",
            "version": __version__,
            "description": "Checks the agent's claims, answers settled questions and filters review findings.",
            "author": {"name": "The jev-hooks contributors"},
            "license": "MIT",
            "commands": "./hooks/jev_hooks/prompts/commands",
            "skills": "./hooks/jev_hooks/prompts/skills",
            "userConfig": {setting.option: plugin_option(setting) for setting in options},
            "mcpServers": {"jev-hooks": server},
        }
    )


def settings_row(setting):
    values = ", ".join(setting.modes) if isinstance(setting, Mode) else "text"
    values = f"{setting.low:,} to {setting.high:,}" if isinstance(setting, Number) else values
    default = f"`{setting.default}`" if setting.default != "" else ""
    option = f" Plugin option: `{setting.option}`." if setting.option else ""
    return f"| `{setting.name}` | {default} | {values} | {setting.meaning}{option} |\n"


def settings_page():
    page = (ROOT / "docs/settings.md").read_text("utf-8").partition(TABLES)[0] + TABLES
    for title, group in GROUPS.items():
        page += f"\n## {title}\n\n| Variable | Default | Values | Meaning |\n|---|---|---|---|\n"
        page += "".join(map(settings_row, group))
    return page


def claims_page():
    """A rule's row is its file's docstring."""
    head, _, rest = (ROOT / "docs/claims.md").read_text("utf-8").partition(RULES)
    rows = (
        f"| `{name}` | {' '.join(import_module(rules.module_of(name)).__doc__.split())} |\n" for name in rules.NAMES
    )
    after_table = rest.lstrip().partition("\n\n")[2]
    return f"{head}{RULES}\n| Rule | Blocks when |\n|---|---|\n{''.join(rows)}\n{after_table}"


def log_page():
    head, _, rest = (ROOT / "docs/log.md").read_text("utf-8").partition(STATE_FILES)
    rows = (f"| `{file.name}` | {file.holds}{'. Safe to delete' if file.is_cache else ''} |\n" for file in stored.TABLE)
    after_table = rest.lstrip().partition("\n\n")[2]
    return f"{head}{STATE_FILES}\n| File | Holds |\n|---|---|\n{''.join(rows)}\n{after_table}"


def argument_usage(action):
    """As `--help` shows it, whose layout differs between Python versions."""
    value = action.metavar or ("|".join(action.choices) if action.choices else action.dest.upper())
    if action.option_strings:
        return f"[{action.option_strings[-1]}{'' if action.nargs == 0 else ' ' + value}]"
    return {"?": f"[{value}]", "*": f"[{value}...]", "+": f"{value}..."}.get(action.nargs, value)


def command_row(name, purpose):
    parser = argparse.ArgumentParser(add_help=False)
    import_module(f"jev_hooks.cli.{name}").configure(parser)
    arguments = sorted(parser._actions, key=lambda action: bool(action.option_strings))
    usage = " ".join(map(argument_usage, arguments)).replace("|", "\\|")
    return f"| `{name}` | {purpose[0].upper()}{purpose[1:]} | {usage and f'`{usage}`'} |\n"


def slash_command_row(path):
    fields = dict(line.split(": ", 1) for line in path.read_text("utf-8").split("---")[1].strip().splitlines())
    usage = f"/{path.stem} {json.loads(fields['argument-hint'])}".replace("|", "\\|")
    return f"| `{usage}` | {fields['description']} | {'yes' if 'disable-model-invocation' in fields else ''} |\n"


def commands_page():
    page = (ROOT / "docs/commands.md").read_text("utf-8").partition(REFERENCE)[0] + REFERENCE
    for title, group in main.GROUPS.items():
        page += f"\n### {title}\n\n| Command | Purpose | Arguments |\n|---|---|---|\n"
        page += "".join(command_row(name, purpose) for name, purpose in group.items())
    page += "\n### Slash commands\n\n| Command | Purpose | Only you can invoke it |\n|---|---|---|\n"
    return page + "".join(map(slash_command_row, sorted(companions.PROMPTS.glob("commands/*.md"))))


FILES = {
    "docs/commands.md": commands_page,
    "docs/log.md": log_page,
    "docs/claims.md": claims_page,
    "settings.example.json": settings_example,
    "hooks/hooks.json": plugin_hooks,
    ".claude-plugin/plugin.json": plugin_manifest,
    "docs/settings.md": settings_page,
}

if __name__ == "__main__":
    for name, write in FILES.items():
        (ROOT / name).write_text(write(), "utf-8")
