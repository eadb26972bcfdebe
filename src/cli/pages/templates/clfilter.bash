# shellcheck shell=bash
# bash completion for clfilter.

# By command, by command, by "COMMAND OPTION", and by filter.
declare -gA _clfilter_operands _clfilter_options _clfilter_values _clfilter_settings
# @BASH@

# _clfilter_words TYPED WORD...: offers the words that begin with what was typed.
_clfilter_words() {
    local typed=$1 word
    for word in "${@:2}"; do
        [[ $word != "$typed"* ]] || COMPREPLY+=("$word")
    done
}

# _clfilter_filter TYPED: a filter's name or a kernel's path, or after a colon a setting.
_clfilter_filter() {
    local typed=$1 offers
    compopt -o nospace
    if [[ $typed == ?*:* ]]; then
        read -ra offers <<<"${_clfilter_settings[${typed%%:*}]-}"
        _clfilter_words "$typed" "${offers[@]/#/${typed%:*}:}"
        return
    fi
    _clfilter_words "$typed" "${!_clfilter_settings[@]}"
    mapfile -t offers < <(compgen -f -X '!*.c[lu]' -- "$typed")
    if ((${#COMPREPLY[@]} == 0)); then
        compopt -o filenames -o plusdirs
    fi
    COMPREPLY+=("${offers[@]}")
}

_clfilter() {
    # Bash splits its own words at colons and equals signs, which filters are full of.
    local words offer
    # shellcheck disable=SC2162 # A backslash is meant to keep a blank in its word.
    read -a words <<<"${COMP_LINE:0:COMP_POINT}."
    local command=${words[1]} option=${words[-2]} typed=${words[-1]%.}
    COMPREPLY=()
    if ((${#words[@]} == 2)) || [[ $command == help ]]; then
        _clfilter_words "$typed" "${!_clfilter_operands[@]}" --help --version
        return
    fi
    if [[ $typed == --*=* ]]; then
        option=${typed%%=*} typed=${typed#*=}
    fi
    offer=${_clfilter_values[$command $option]-}
    if [[ -z $offer && $typed == -* ]]; then
        offer="words ${_clfilter_options[$command]-}"
    fi
    read -ra words <<<"${offer:-${_clfilter_operands[$command]-files}}"
    case ${words[0]} in
    files) compopt -o default ;;
    folders) compopt -o dirnames ;;
    filters) _clfilter_filter "$typed" ;;
    words) _clfilter_words "$typed" "${words[@]:1}" ;;
    esac
    # Only bash's own last word, $2, is replaced.
    if [[ $typed == *[:=]* ]]; then
        COMPREPLY=("${COMPREPLY[@]#"${typed%"$2"}"}")
    fi
}

complete -F _clfilter clfilter
