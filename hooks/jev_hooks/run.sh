#!/bin/sh
# Runs the jev-hooks command of this copy: in its private environment, or else with any Python 3.11+.
# With --python it only prints the interpreter. On native Windows it exits 3.
case $(uname -s 2>/dev/null) in MINGW* | MSYS* | CYGWIN* | Windows*)
    echo "jev-hooks does not run on native Windows. It needs WSL: install Claude Code and jev-hooks there." >&2
    exit 3 ;;
esac
package=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd -P) || exit 1

new_enough() {
    "$1" -Es -c 'import sys; sys.exit(sys.version_info < (3, 11))' </dev/null >/dev/null 2>&1
}

find_python() {
    for candidate in "${JEV_HOOKS_ENVIRONMENT:-$package/../../.venv}/bin/python" \
        python3 python3.15 python3.14 python3.13 python3.12 python3.11 python \
        /opt/homebrew/bin/python3 /usr/local/bin/python3 /usr/bin/python3 \
        "${PYENV_ROOT:-$HOME/.pyenv}"/versions/3.*/bin/python3; do
        if new_enough "$candidate"; then
            command -v "$candidate"
            return
        fi
    done
    uv python find --system --no-project '>=3.11' 2>/dev/null
}

if ! python=$(find_python); then
    echo "jev-hooks needs Python 3.11 or later, and found none. Install one, for example with 'uv python install'." >&2
    exit 1
fi
if [ "${1-}" = --python ]; then
    printf '%s\n' "$python"
    exit
fi
exec "$python" -I -c 'import runpy, sys; sys.path.insert(0, sys.argv.pop(1)); runpy.run_module("jev_hooks", run_name="__main__")' \
    "$(dirname -- "$package")" "$@"
