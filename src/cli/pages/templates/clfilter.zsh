#compdef clfilter
# zsh completion for clfilter.

local -a commands filters specifications
local -A settings
# @ZSH@

# A filter's name or a kernel's path, or after a colon a setting.
_clfilter_filter() {
    local name=${PREFIX%%:*} missed=1
    if compset -P '*:'; then
        compadd -S '' -- ${=settings[$name]}
        return
    fi
    _describe -t filters filter filters -S '' && missed=0
    _wanted kernels expl kernel _path_files -g '*.c[lu]' -S '' && missed=0
    (( missed )) && _path_files -/ && missed=0
    return missed
}

if (( CURRENT == 2 )) || [[ $words[2] == help ]]; then
    _describe -t commands command commands
elif (( $#specifications )); then
    shift words
    (( CURRENT-- ))
    _arguments -S : $specifications
fi
