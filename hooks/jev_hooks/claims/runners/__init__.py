"""The tools that check code, an entry each. Everything else here reads commands and output by those entries."""

from jev_hooks.claims.runners import compiled, javascript, others, python

RUNNERS = (*python.RUNNERS, *javascript.RUNNERS, *compiled.RUNNERS, *others.RUNNERS)
