#!/bin/sh
# Removes jev-hooks from Claude Code. See ./uninstall.sh --help.
exec sh "$(dirname -- "$0")/hooks/jev_hooks/run.sh" uninstall "$@"
