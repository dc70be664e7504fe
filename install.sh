#!/bin/sh
# Installs jev-hooks for this user. See ./install.sh --help.
exec sh "$(dirname -- "$0")/hooks/jev_hooks/run.sh" install "$@"
