"""Ask git about a project, without letting the project's own configuration run anything."""

import os
import subprocess
import time

#: Each of these settings can name a program. The signature check starts `gpg.program`.
_SETTINGS = {"core.fsmonitor": "", "core.hooksPath": os.devnull, "log.showSignature": "false"}
#: A transport for fetching missing objects is a program too.
_VARIABLES = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"}
#: These subcommands compare files on disk with the index, and pass them through the configured filters to do so.
_FILTERING = ("status", "diff", "diff-files", "diff-index", "blame")
_NO_DIFF_PROGRAMS = ["--no-ext-diff", "--no-textconv"]
#: A submodule has a configuration of its own.
_FLAGS = {
    "status": ["--ignore-submodules=all"],
    "diff": [*_NO_DIFF_PROGRAMS, "--ignore-submodules=all"],
    "show": _NO_DIFF_PROGRAMS,
    "log": _NO_DIFF_PROGRAMS,
    "blame": ["--no-textconv"],
}


def _run(
    root: str, arguments: list[str], settings: dict[str, str], deadline: float, given: bytes = b""
) -> bytes | None:
    # Unlike `-c`, these variables can carry a name with "=" in it.
    variables = _VARIABLES | {"GIT_CONFIG_COUNT": str(len(settings))}
    for number, (name, value) in enumerate(settings.items()):
        variables |= {f"GIT_CONFIG_KEY_{number}": name, f"GIT_CONFIG_VALUE_{number}": value}
    options = [word for name, value in settings.items() if "=" not in name for word in ("-c", f"{name}={value}")]
    try:
        done = subprocess.run(
            ["git", "-C", root, "--no-pager", *options, *arguments],
            input=given,
            capture_output=True,
            env=os.environ | variables,
            timeout=deadline - time.monotonic(),
        )
    except subprocess.TimeoutExpired as error:
        raise TimeoutError from error
    except OSError:
        return None
    return None if done.returncode else done.stdout


def _filters_off(root: str, deadline: float) -> dict[str, str]:
    listed = _run(root, ["config", "--null", "--name-only", "--get-regexp", r"^filter\."], _SETTINGS, deadline)
    return {name: "" for name in os.fsdecode(listed or b"").split("\0") if name}


def output(root: str, arguments: list[str], deadline: float, given: bytes = b"") -> bytes | None:
    """What a command that only reads prints, with `given` as its input; None if it fails. Raises TimeoutError."""
    subcommand, *rest = arguments
    settings = _SETTINGS | _filters_off(root, deadline) if subcommand in _FILTERING else _SETTINGS
    return _run(root, [subcommand, *_FLAGS.get(subcommand, []), *rest], settings, deadline, given)
