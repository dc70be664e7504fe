#!/usr/bin/env python3
"""Stop hook: check the answer's claims against what was read and run."""

from jev_hooks.runtime.process import main

if __name__ == "__main__":
    main("jev_hooks.claims.hook")
