#!/bin/sh
# Starts one of the plugin's hooks, or its MCP server: launch.sh [--if-needed | --if-named PATTERN] SCRIPT [ARGUMENT] | mcp
# Until the private environment is ready, hooks run with any Python 3.11+, which is enough for the exact checks.
if [ "$1" = --if-named ]; then
    # The client runs every filtered entry for a line that it cannot parse, such as a loop.
    event=$(cat) pattern=$2
    shift 2
    case $event in *$pattern*) printf %s "$event" | sh "$0" "$@" ;; esac
    exit 0
fi
root=$(dirname -- "$0")/..
if [ "$1" = --if-needed ]; then
    shift
    /bin/sh "$root/hooks/jev_hooks/needed.sh" "$1" || exec cat >/dev/null
fi
data=${CLAUDE_PLUGIN_DATA:?}
python=$data/.venv/bin/python

tell() {
    printf '{"systemMessage": "jev-hooks %s"}\n' "$1"
}

is_first_in_session() {
    session=$(grep -o '"session_id": *"[^"]*"' | head -n 1)
    [ -n "$session" ] && [ "$session" = "$(cat "$data/told" 2>/dev/null)" ] && return 1
    { mkdir -p "$data" && printf '%s' "$session" >"$data/told"; } 2>/dev/null
    [ "${JEV_HOOK-}" != off ]
}

set_up() {
    (cd "$root/hooks" && exec "$python" -Es -m jev_hooks.install.plugin "$data" "$@") </dev/null >/dev/null 2>&1 &
}

if [ ! -x "$python" ] || ! cmp -s "$root/pyproject.toml" "$data/ready"; then
    python=$(sh "$root/hooks/jev_hooks/run.sh" --python)
    case $?:$1 in
        0:*) ;;
        *:mcp) exit 1 ;;
        *:background_*) exit 0 ;;
        3:*)
            is_first_in_session && tell "does not run on native Windows, so nothing is checked. It needs WSL."
            exit 0 ;;
        *)
            tell "needs Python 3.11 or later, and found none. Nothing was checked."
            exit 0 ;;
    esac
    if [ "$1" = mcp ]; then
        set_up --wait
        wait
    else
        set_up
    fi
fi

if [ "$1" = mcp ]; then
    JEV_HOOKS_ENVIRONMENT=$data/.venv exec sh "$root/hooks/jev_hooks/run.sh" mcp
fi
script=$1
shift
"$python" -Es "$root/hooks/$script" "$@" && exit
# The background hook exits 2 to wake the agent.
[ "$?:$script" = 2:background_read.py ] && exit 2
tell "could not start, so nothing was checked. Repair it by installing the plugin again."
