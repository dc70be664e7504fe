#!/usr/bin/env python3
"""AskUserQuestion hook: answer what is already settled, and never an approval."""

from jev_hooks.runtime.process import main

if __name__ == "__main__":
    main("jev_hooks.ask.hook")
