# shellcheck shell=bash
# Completion for seaway and seawayd. The words come from each one's --help, so they stay current.
_seaway() {
    local word=${COMP_WORDS[COMP_CWORD]} asked=("$1") words=
    if [[ ${1##*/} == seaway ]] && ((COMP_CWORD > 1)); then
        asked+=("${COMP_WORDS[1]}")
    fi
    if [[ $word == -* ]]; then
        words=$("${asked[@]}" --help 2>/dev/null | grep -oE -- '--[a-z][a-z-]+' | sort -u)
    elif [[ ${1##*/} == seaway ]] && ((COMP_CWORD <= 2)); then
        words=$("${asked[@]}" --help 2>/dev/null | sed -nE 's/^  ([a-z][a-z-]+) .*/\1/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
complete -o default -F _seaway seaway seawayd
