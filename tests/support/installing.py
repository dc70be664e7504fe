"""Installing into a scratch home with no network, from the wheels that tests/run.sh fetched."""

import shutil
import sys
from pathlib import Path

from support.sandbox import ROOT, system_path

WHEELS = ROOT / "tests" / ".tools" / "wheels"
NOT_SHIPPED = shutil.ignore_patterns(".git", ".venv", "tests", "__pycache__", ".*_cache", ".hypothesis")


def prepare(box, uv=True):
    """Give the sandbox a Python 3.11+, the wheels, and perhaps uv."""
    tools = box.home.parent / "bin"
    tools.mkdir(exist_ok=True)
    (tools / "python3").symlink_to(Path(sys.executable).resolve())
    if uv:
        (tools / "uv").symlink_to(Path(sys.executable).with_name("uv"))
    box.env |= {
        "PATH": f"{tools}:{system_path()}",
        "PIP_CONFIG_FILE": "/dev/null",
        "PIP_NO_INDEX": "1",
        "PIP_FIND_LINKS": str(WHEELS),
        "UV_NO_CONFIG": "1",
        "UV_OFFLINE": "1",
        "UV_FIND_LINKS": str(WHEELS),
        "UV_CACHE_DIR": str(WHEELS.with_name("uv-cache")),
    }
    return box


def checkout(box):
    """A copy of the project, with none of its development files."""
    return shutil.copytree(ROOT, box.home.parent / "checkout", ignore=NOT_SHIPPED, dirs_exist_ok=True)


def install(box, *flags, **env):
    return box.run([checkout(box) / "install.sh", *flags], **env)


def command(box, *arguments, **options):
    """Run the installed `jev-hooks`."""
    return box.run([box.home / ".local" / "bin" / "jev-hooks", *arguments], **options)
