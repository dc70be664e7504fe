#!/usr/bin/env python3
"""AskUserQuestion hook: answer for the user where there is a ground for it, and never an approval."""

from jev_hooks.runtime.process import main

if __name__ == "__main__":
    main("jev_hooks.ask.hook")
