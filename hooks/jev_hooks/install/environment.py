"""The installed copy of the code, its private Python environment, and the command on PATH."""

import compileall
import shlex
import shutil
import subprocess
import venv
from contextlib import suppress
from pathlib import Path

from jev_hooks.install.places import PACKAGE, interpreter
from jev_hooks.install.registration import MARKER, SCRIPTS
from jev_hooks.state import files

# The same as in pyproject.toml, which an installed copy does not have. A test keeps them equal.
REQUIREMENTS = ("httpx>=0.28,<1", "tenacity>=9,<10", "rich>=13")
EXTRAS = ("mcp>=2.4,<3", "pillow>=11")


def copy_code(root: Path) -> None:
    """Put this copy of the code in `root/hooks`. The old one is in use until the new one is whole."""
    target, fresh, old = root / "hooks", root / "hooks.new", root / "hooks.old"
    if PACKAGE.parent != target.resolve():
        for leftover in (fresh, old):
            shutil.rmtree(leftover, ignore_errors=True)
        shutil.copytree(
            PACKAGE,
            fresh / PACKAGE.name,
            ignore=shutil.ignore_patterns("__pycache__", "executables"),
            copy_function=shutil.copyfile,
        )
        # A wheel carries the executables inside the package; a checkout has them beside it.
        scripts = PACKAGE / "executables" if (PACKAGE / "executables").is_dir() else PACKAGE.parent
        for script in SCRIPTS:
            shutil.copyfile(scripts / script, fresh / script)
            (fresh / script).chmod(0o755)
        if target.exists():
            target.rename(old)
        fresh.rename(target)
        shutil.rmtree(old, ignore_errors=True)
    compileall.compile_dir(target / PACKAGE.name, quiet=2)


def delete(root: Path) -> None:
    """Delete what was installed. If the folder is also a checkout, its code is the user's and stays."""
    for name in (".venv", *(() if (root / "pyproject.toml").exists() else ("hooks", "hooks.new", "hooks.old"))):
        if (root / name).exists():
            shutil.rmtree(root / name)
    (root / "install.json").unlink(missing_ok=True)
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
    packages += ["--force-reinstall"] * again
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
    """Write the command, unless another one (pipx's, say) has its place."""
    if (path.exists() or path.is_symlink()) and not is_our_launcher(path):
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    files.replace(
        str(path), f'#!/bin/sh\n{MARKER}\nexec {shlex.join(cli(root))} "$@"\n'.encode("utf-8", "surrogateescape"), 0o755
    )
    return True
