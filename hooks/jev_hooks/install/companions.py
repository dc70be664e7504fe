"""What comes with the hooks: the MCP server, the skill and the slash commands."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from jev_hooks.install.environment import cli
from jev_hooks.install.paths import PACKAGE, Scope
from jev_hooks.install.settings_file import SettingsFile
from jev_hooks.state import files
from jev_hooks.text.json_values import as_list, as_object, as_text

SERVER = "jev-hooks"
PROMPTS = PACKAGE / "prompts"
MARKER = b"\n<!-- Installed by jev-hooks, which replaces or removes this file as long as this line is in it. -->\n"


def _server_keys(scope: Scope) -> tuple[str, ...]:
    return ("projects", str(scope.project), "mcpServers") if scope.project else ("mcpServers",)


def has_server(file: SettingsFile, scope: Scope) -> bool:
    section = file.data
    for key in (*_server_keys(scope), SERVER):
        section = as_object(section.get(key))
    return any(as_text(argument).endswith(f"/{PACKAGE.name}/run.sh") for argument in as_list(section.get("args")))


def add_server(file: SettingsFile, scope: Scope, root: Path) -> None:
    program, *arguments = cli(root)
    servers = file.section(*_server_keys(scope))
    if SERVER in servers and not has_server(file, scope):
        return
    servers[SERVER] = as_object(servers.get(SERVER)) | {
        "type": "stdio",
        "command": program,
        "args": [*arguments, "mcp"],
    }


def remove_server(file: SettingsFile, scope: Scope) -> None:
    if has_server(file, scope):
        del file.section(*_server_keys(scope))[SERVER]


def slash_commands() -> list[str]:
    """The slash commands' names. Each file in `prompts/commands` is one, for the installer and for the plugin."""
    return sorted(f"/{path.stem}" for path in PROMPTS.glob("commands/*.md"))


def _prompts(scope: Scope) -> Iterator[tuple[Path, Path]]:
    return ((source, scope.folder / source.relative_to(PROMPTS)) for source in sorted(PROMPTS.rglob("*.md")))


def _leads_out(path: Path, scope: Scope) -> bool:
    return scope.is_in_project and files.leads_out(str(path), str(scope.project))


def _is_ours(path: Path) -> bool:
    return path.is_file() and MARKER.strip() in path.read_bytes()


def add_prompts(scope: Scope) -> list[Path]:
    """Copy the skill and the commands. Returns the user's own files that were in the way, and were kept."""
    kept = []
    for source, target in _prompts(scope):
        if _leads_out(target, scope) or (target.exists() and not _is_ours(target)):
            kept.append(target)
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            with files.writing(str(target)):
                target.write_bytes(source.read_bytes() + MARKER)
    return kept


def remove_prompts(scope: Scope) -> None:
    for _, target in _prompts(scope):
        if _is_ours(target) and not _leads_out(target, scope):
            target.unlink()
            with suppress(OSError):  # A folder that holds anything else stays.
                for folder in target.relative_to(scope.folder).parents[:-1]:
                    (scope.folder / folder).rmdir()
