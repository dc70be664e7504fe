#!/usr/bin/env python3
"""AskUserQuestion hook: answer what is already settled, and never an approval."""

from jev_hooks.process import main

if __name__ == "__main__":
    main("ask")
