#!/usr/bin/env python3
"""UserPromptSubmit, PostToolUse and SessionEnd hook: deliver what other hooks left, and call off a late wake."""

from jev_hooks.runtime.process import main

if __name__ == "__main__":
    main("jev_hooks.runtime.prompt_hook")
