# fish completion for clfilter.

function __clfilter_runs
    set -l words (commandline -opc)
    test "$words[2]" = $argv[1]
end

# A filter's name or a kernel's path, or after a colon a setting.
function __clfilter_filter
    set -l typed (commandline -ct | string replace -r -- '^(--[a-z]+=|-f)' '')
    set -l parts (string split -- : "$typed")
    if test (count $parts) -eq 1
        printf '%s\n' $__clfilter_filters
        complete -C"__clfilter_any_file $typed" | string match -re -- '(\.c[lu]|/)(\t|$)'
    else if set -l index (contains -i -- $parts[1] (string replace -r '\t.*' '' $__clfilter_filters))
        printf '%s\n' (string join : -- $parts[1..-2]):(string split -n ' ' -- $__clfilter_settings[$index])
    end
end

set -g __clfilter_filters
set -g __clfilter_settings
complete -c clfilter -f
complete -c clfilter -n __fish_use_subcommand -l help -d 'List the commands'
complete -c clfilter -n __fish_use_subcommand -l version -d 'Print the version'
# @FISH@
