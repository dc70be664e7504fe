#!/bin/sh
# Exits 0 if the hook script named in $1 may have work to do, so that most turns start no Python for it.
# In doubt it says yes: the script itself decides. It runs no other program.

reads_in_background() {
    [ "${CLAUDE_CODE_SESSION_ATTENDED-}" = 1 ] || return 1
    case ${JEV_WAIT-} in
    [Oo][Nn] | 1 | [Tt][Rr][Uu][Ee] | [Yy][Ee][Ss]) return 1 ;;
    esac
    names_a_reader
}

names_a_reader() {
    case ${JEV_JUDGE-}${CLAUDE_PLUGIN_OPTION_JUDGE-} in
    *[Cc][Ll][Aa][Uu][Dd][Ee]* | *[Cc][Hh][Aa][Tt]*) return 0 ;;
    esac
    return 1
}

# A review in the main thread is rated by a judge, or held against what the user has dismissed.
may_rate_a_review() {
    [ -n "${TYPESAFE_API_KEY-}${TYPESAFE_BASE_URL-}${CLAUDE_PLUGIN_OPTION_API_KEY-}" ] && return
    names_a_reader && return
    for state in "${CLAUDE_CONFIG_DIR:-${HOME-}/.claude}/jev-hooks" ${JEV_HOOKS_HOME:+"$JEV_HOOKS_HOME"}; do
        case $state in
        /*) if [ -e "$state/key.json" ] || [ -e "$state/dismissals.json" ]; then return 0; fi ;;
        *) return 0 ;;
        esac
    done
    return 1
}

has_note_for_parent() {
    state=${JEV_HOOKS_HOME:-${CLAUDE_CONFIG_DIR:-${HOME-}/.claude}/jev-hooks}
    case $state in /*) ;; *) return 0 ;; esac
    [ -r "$state/for-parent.json" ] || return 1
    read -r notes <"$state/for-parent.json"
    case $notes in *'"note"'*) return 0 ;; esac
    return 1
}

# Python exits 2 for a script that is missing, and that would wake the agent.
[ -r "${0%/*}/../$1" ] || exit 1
case $1 in
review_filter.py) ! reads_in_background && may_rate_a_review ;;
background_tell.py) reads_in_background || has_note_for_parent ;;
*) reads_in_background ;;
esac
