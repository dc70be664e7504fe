#!/bin/sh
# Sets up everything that the tests need, in .venv and tests/.tools, and runs them. Arguments go to pytest.
set -eu
cd "$(dirname -- "$0")/.."
python=$(sh hooks/jev_hooks/run.sh --python)
"$python" tests/set_up.py
[ "$#" -gt 0 ] || set -- --numprocesses=2
exec .venv/bin/python -m pytest "$@"
