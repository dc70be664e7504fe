"""The one error that is the user's to mend."""

NEEDS_WSL = "jev-hooks does not run on native Windows. It needs WSL: install Claude Code and jev-hooks there."


class Refusal(Exception):
    """Bad input, or a limit. The message says what happened, why, and the next step."""
