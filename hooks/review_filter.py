#!/usr/bin/env python3
"""Review hook: rate findings against the code before the user reads them."""

from jev_hooks.runtime.process import main

if __name__ == "__main__":
    main("jev_hooks.review.hook", on_reports="jev_hooks.claims.handback")
