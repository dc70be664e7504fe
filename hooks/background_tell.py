#!/usr/bin/env python3
"""UserPromptSubmit and SessionEnd hook: show what a reader found in the background, and call off a late wake."""

from jev_hooks.runtime.process import main

if __name__ == "__main__":
    main("jev_hooks.runtime.prompt_hook")
