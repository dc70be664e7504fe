"""Install what the tests need: Python packages, wheels for offline installs, and the real Claude Code client."""

import shutil
import subprocess
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / "tests" / ".tools"
CLIENT = "@anthropic-ai/claude-code@2.1.358"


def once(name, commands):
    """Run the commands, unless these very ones have already succeeded."""
    stamp = name / "set-up"
    if not stamp.exists() or stamp.read_text() != repr(commands):
        print(f"Setting up {name.relative_to(ROOT)}", flush=True)
        name.mkdir(parents=True, exist_ok=True)
        for command in commands:
            done = subprocess.run(command, cwd=name, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
            if done.returncode:
                raise SystemExit(done.stdout)
        stamp.write_text(repr(commands))


def main():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    extras = project["project"]["optional-dependencies"].values()
    needed = [*project["project"]["dependencies"], *(package for extra in extras for package in extra)]
    python = ROOT / ".venv" / "bin" / "python"
    if not python.exists():
        venv.create(ROOT / ".venv", clear=True, symlinks=True, with_pip=True)
    pip = [str(python), "-m", "pip", "--disable-pip-version-check"]
    once(ROOT / ".venv", [[*pip, "install", *needed, *project["dependency-groups"]["dev"]]])
    # The installer is tested with an emptied environment and no network, so it installs from these.
    once(TOOLS / "wheels", [[*pip, "download", *needed, *project["build-system"]["requires"]]])
    if shutil.which("npm"):
        once(
            TOOLS / "client",
            [["npm", "install", "--prefix", ".", "--no-audit", "--no-fund", "--ignore-scripts", CLIENT]],
        )


if __name__ == "__main__":
    main()
