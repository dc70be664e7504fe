"""Where things are installed."""

from pathlib import Path
from typing import NamedTuple

from jev_hooks.settings import folders
from jev_hooks.settings.config import Config
from jev_hooks.state import files, stored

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
        """The settings file. A project's local one is at the top of its repository's main checkout."""
        if not self.project or self.shared:
            return self.folder / "settings.json"
        return Path(folders.local_folder(str(self.project), self.config.user_home), folders.LOCAL)

    @property
    def is_in_project(self) -> bool:
        """Whether its folder may have come with a clone. In the home folder it is the user's own."""
        return self.folder != Path(self.config.claude_dir)

    def refuse_links_out(self) -> None:
        """Raises Refusal if the project's settings would be written through a link that leads out of it."""
        if self.is_in_project:
            files.refuse_link_out(str(self.settings), str(self.settings.parents[1]))

    @property
    def backups(self) -> Path:
        """The folder for backups. A project's stay out of its repository."""
        return backups(self.config) if self.project else self.folder

    @property
    def servers(self) -> Path:
        """The file that lists MCP servers, for every scope."""
        return Path(self.config.env.get("CLAUDE_CONFIG_DIR") or self.config.user_home, ".claude.json")
