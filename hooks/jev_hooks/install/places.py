"""Where things are installed."""

from pathlib import Path
from typing import NamedTuple

from jev_hooks.settings.config import Config
from jev_hooks.state import stored

PACKAGE = Path(__file__).resolve().parent.parent


def backups(config: Config) -> Path:
    return Path(stored.BACKUPS.path(config)).parent


def install_root(config: Config) -> Path:
    """The installed copy: `hooks/` as in a checkout, and `.venv/` beside it."""
    return Path(config.env.get("XDG_DATA_HOME") or Path(config.user_home, ".local", "share"), "jev-hooks")


def interpreter(root: Path) -> Path:
    return root / ".venv" / "bin" / "python"


def launcher(config: Config) -> Path:
    return Path(config.user_home, ".local", "bin", "jev-hooks")


class Scope(NamedTuple):
    """Whom a registration is for: this user everywhere, this user in one project, or all who share that project."""

    config: Config
    project: Path | None = None
    shared: bool = False

    @property
    def folder(self) -> Path:
        return self.project / ".claude" if self.project else Path(self.config.claude_dir)

    @property
    def settings(self) -> Path:
        return self.folder / ("settings.local.json" if self.project and not self.shared else "settings.json")

    @property
    def backups(self) -> Path:
        """A project's backups stay out of its repository."""
        return backups(self.config) if self.project else self.folder

    @property
    def servers(self) -> Path:
        """The file that lists MCP servers, for every scope."""
        return Path(self.config.env.get("CLAUDE_CONFIG_DIR") or self.config.user_home, ".claude.json")
