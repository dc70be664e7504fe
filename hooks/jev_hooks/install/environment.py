"""The installed copy of the code, its private Python environment, and the command on PATH."""

import compileall
import fcntl
import os
import re
import shlex
import shutil
import subprocess
import time
import venv
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from jev_hooks.install import shared
from jev_hooks.install.paths import PACKAGE, interpreter
from jev_hooks.install.registration import MARKER, SCRIPTS
from jev_hooks.settings.config import REGISTERED_TIMEOUT
from jev_hooks.state import files

# The same as in pyproject.toml, which an installed copy does not have. A test keeps them equal.
REQUIREMENTS = (
    "httpx>=0.28,<1",
    "tenacity>=9,<10",
    "markdown-it-py>=3,<5",
    "truststore>=0.10; sys_platform == 'darwin'",
)
EXTRAS = ("mcp>=2.4,<3", "pillow>=11")


@contextmanager
def locked(root: Path) -> Iterator[None]:
    """Wait for any other installer of this copy, and keep the next one waiting."""
    while True:
        root.mkdir(parents=True, exist_ok=True)
        with (root / "install.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if os.fstat(lock.fileno()).st_nlink:  # A purge that we waited for has deleted the file that we locked.
                yield
                return


def _new_version(root: Path) -> Path:
    return root / f"hooks.{os.urandom(4).hex()}"


def _versions(root: Path) -> list[Path]:
    """The folders of the installed versions, with the leftovers of an installer that was killed."""
    return [path for path in root.glob("hooks.*") if re.fullmatch(r"hooks\.([0-9a-f]{8}|new|old)", path.name)]


def _write_shared_executables(version: Path) -> None:
    """Write the same hooks under a second path, for a team's registration.

    Of two hooks that get one event, the second stands back only if its package has another path than the first.
    """
    folder = version / shared.FOLDER
    folder.mkdir(exist_ok=True)
    if not (folder / PACKAGE.name).is_symlink():
        (folder / PACKAGE.name).symlink_to(Path("..", PACKAGE.name))
    for script in SCRIPTS:
        files.replace(str(folder / script), (version / script).read_bytes(), 0o755)


def _write_version(version: Path) -> None:
    unwanted = shutil.ignore_patterns("__pycache__", "executables")
    shutil.copytree(PACKAGE, version / PACKAGE.name, ignore=unwanted, copy_function=shutil.copyfile)
    # A wheel carries the executables inside the package; a checkout has them beside it.
    scripts = PACKAGE / "executables" if (PACKAGE / "executables").is_dir() else PACKAGE.parent
    for script in SCRIPTS:
        shutil.copyfile(scripts / script, version / script)
        (version / script).chmod(0o755)
    _write_shared_executables(version)
    compileall.compile_dir(version / PACKAGE.name, quiet=2)


def copy_code(root: Path) -> None:
    """Put this code in a folder of its own, and point the link `root/hooks` at it in one step.

    The version before it stays until the next upgrade, for servers that are still running from it. An older one stays
    for as long as a hook that started from it can live.
    """
    target, link = root / "hooks", root / "hooks.link"
    # The installed command never copies itself: while it waited for the lock, a newer version may have come.
    if PACKAGE.parent in (target.resolve(), *_versions(root.resolve())) and target.is_dir():
        _write_shared_executables(target)
        compileall.compile_dir(target.resolve() / PACKAGE.name, quiet=2)
        return
    version = _new_version(root)
    _write_version(version)
    link.unlink(missing_ok=True)
    link.symlink_to(version.name)
    # A link cannot replace a folder, which is what the first release installed.
    is_folder = target.is_dir() and not target.is_symlink()
    previous = target.rename(_new_version(root)) if is_folder else target.resolve()
    link.replace(target)
    with suppress(FileNotFoundError):
        os.utime(previous)  # A version's time is when it went out of use.
    for older in _versions(root):
        may_be_in_use = time.time() - older.lstat().st_mtime < REGISTERED_TIMEOUT
        if older.name not in (version.name, previous.name) and not may_be_in_use:
            shutil.rmtree(older, ignore_errors=True)


def delete(root: Path) -> None:
    """Delete what was installed. If the folder is also a checkout, its code is the user's and stays."""
    is_checkout = (root / "pyproject.toml").exists()
    code = [shared.folder(root)] if is_checkout else [root / "hooks", root / "hooks.link", *_versions(root)]
    for path in (root / ".venv", *code, root / "install.json", root / "install.lock"):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    with suppress(OSError):
        root.rmdir()


def runs(python: Path, code: str = "import sys; sys.exit(sys.version_info < (3, 11))") -> bool:
    try:
        return subprocess.run([python, "-I", "-c", code], capture_output=True, check=False).returncode == 0
    except OSError:
        return False


def build(root: Path, extras: bool, again: bool = False) -> str:
    """Make `root/.venv` and install the dependencies. Returns what went wrong with those, if anything.

    The exact checks need no package, so the environment is of use even then.
    """
    python = interpreter(root)
    if not runs(python):
        venv.create(root / ".venv", clear=True, symlinks=True)
    packages = [*REQUIREMENTS, *(EXTRAS if extras else ())]
    # What is installed stays until its replacement has been fetched, so a repair that fails breaks nothing.
    if again:
        packages.append("--force-reinstall")
    if uv := shutil.which("uv"):
        steps = [[uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", str(python), *packages]]
    else:
        steps = [] if runs(python, "import pip") else [[str(python), "-I", "-m", "ensurepip"]]
        steps.append([str(python), "-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *packages])
    for step in steps:
        done = subprocess.run(
            step, cwd=root, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", check=False
        )
        if done.returncode:
            return "\n".join((done.stderr or done.stdout).strip().splitlines()[-4:]) or f"exit code {done.returncode}"
    return ""


def cli(root: Path) -> list[str]:
    """The command line of the installed copy."""
    return ["/bin/sh", str(root / "hooks" / PACKAGE.name / "run.sh")]


def is_our_launcher(path: Path) -> bool:
    return path.is_file() and not path.is_symlink() and f"\n{MARKER}\n".encode() in path.read_bytes()


def write_launcher(path: Path, root: Path) -> bool:
    """Write the command, unless another one (pipx's, say) is there. Returns whether it was written."""
    if (path.exists() or path.is_symlink()) and not is_our_launcher(path):
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    files.replace(
        str(path), f'#!/bin/sh\n{MARKER}\nexec {shlex.join(cli(root))} "$@"\n'.encode("utf-8", "surrogateescape"), 0o755
    )
    return True
