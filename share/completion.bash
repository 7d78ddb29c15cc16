# bash completion for genpipe. Commands, options, devices and ids come from genpipe itself.

# Sets COMPREPLY from the words on stdin.
_genpipe_offer() {
    mapfile -t COMPREPLY < <(compgen -P "${2-}" -W "$(cat)" -- "$1")
}

_genpipe() {
    local genpipe=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} stage i
    COMPREPLY=()
    # bash splits --disable=ID at the equals sign.
    [[ $word != = ]] || word=
    [[ $previous != = ]] || previous=${COMP_WORDS[COMP_CWORD - 2]}
    for ((i = 2; i < COMP_CWORD; i++)); do
        [[ ${COMP_WORDS[i]} == -- && $command == @(run|sim) ]] || continue
        if declare -F _command_offset >/dev/null; then _command_offset $((i + 1)); fi
        return
    done

    if ((COMP_CWORD == 1)); then
        _genpipe_offer "$word" < <("$genpipe" --help | awk '/^  [a-z-]/ { print $1 }')
    elif [[ $previous == @(-d|--device) ]]; then
        _genpipe_offer "$word" < <("$genpipe" cc --list-devices)
    elif [[ $previous == --disable ]]; then
        _genpipe_offer "${word##*,}" "${word%"${word##*,}"}" < <(
            for stage in s2s printf intrin lower match emit; do "$genpipe" "$stage" --help; done |
                awk '$1 == "*" { print $2 }'
        )
    elif [[ $word == -* ]]; then
        _genpipe_offer "$word" < <("$genpipe" "$command" --help 2>/dev/null |
            sed -n -E 's/^ +(-[^ ].*)/\1/p' | sed 's/  .*//' | tr ', =' '\n' | grep -x -- '-[^*]*')
    elif [[ $command == path ]]; then
        _genpipe_offer "$word" <<<'genpipe.mk genpipe.bash'
    fi
}

complete -o default -F _genpipe genpipe
