"""Ask git about a project, without letting the project's own configuration run anything."""

import os
import subprocess
import time

#: A repository can name a file-system monitor, and a transport for fetching objects that it lacks. Both are programs.
_OPTIONS = ("--no-pager", "-c", "core.fsmonitor=")
_VARIABLES = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0"}


def output(root: str, arguments: list[str], deadline: float) -> bytes | None:
    """What a command that only reads prints; None with no git or no repository. Raises TimeoutError."""
    try:
        done = subprocess.run(
            ["git", "-C", root, *_OPTIONS, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=os.environ | _VARIABLES,
            timeout=deadline - time.monotonic(),
        )
    except subprocess.TimeoutExpired as error:
        raise TimeoutError from error
    except OSError:
        return None
    return None if done.returncode else done.stdout
