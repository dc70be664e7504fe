"""Claude Code's transcript. Only this package knows its format; features see calls and notes."""
