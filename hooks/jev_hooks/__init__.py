"""Claude Code hooks that give the agent a second judge."""

__version__ = "0.3.0"
