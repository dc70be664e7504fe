#!/usr/bin/env python3
"""Background Stop hook: a reader checks the answer, and rates a review, while the prompt is free."""

import time

#: Seconds for which the exact checks have the processor to themselves. The user is waiting for those.
HEAD_START = 0.5

if __name__ == "__main__":
    time.sleep(HEAD_START)
    from jev_hooks.runtime.process import main_in_background

    main_in_background("jev_hooks.claims.hook", beside="jev_hooks.review.hook")
