"""Putting jev-hooks on a machine and into Claude Code's settings. It runs before any dependency is installed."""
