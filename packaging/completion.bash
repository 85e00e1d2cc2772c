# Bash completion for gpuctl and gpujitd. Their commands and options are read from their --help.
# The helpers share the variables of _gpujit.

_gpujit_help() {
    "$program" ${command:+"$command"} --help 2>/dev/null
}

# Prints the help's rows, or those under one heading, without their meanings. A row such as
# "-o, --output FILE" becomes two.
_gpujit_rows() {
    _gpujit_help | sed -En "/^${1-}/,/^\$/ s/^  ((-., )?[^ ]+( [^ ]+)?).*/\\1/p" |
        sed -E 's/^(-.), ([^ ]+)(.*)/\1\3\n\2\3/'
}

# Prints the numbers that begin the rows of one of the daemon's tables.
_gpujit_ask() {
    timeout 2 "$program" ${socket:+--socket "$socket"} "$@" 2>/dev/null |
        awk '$1 ~ /^[0-9.]+$/ { print $1 }'
}

_gpujit_offer() {
    mapfile -t COMPREPLY < <(compgen "$@" -- "$current")
}

# Offers the values of a placeholder of the help.
_gpujit_offer_values() {
    case $1 in
    FILE | PATH) compopt -o filenames && _gpujit_offer -f ;;
    DIR) compopt -o filenames && _gpujit_offer -d ;;
    CLIENT) _gpujit_offer -W "$(_gpujit_ask clients)" ;;
    KERNEL) _gpujit_offer -W "$(_gpujit_ask kernels --limit 4096)" ;;
    TARGET)
        _gpujit_offer -W "$("$program" compile --class-path . A.b 2>&1 |
            sed -n 's/,//g; s/.*targets are://p')"
        ;;
    [[:lower:]]*) _gpujit_offer -W "${1//|/ }" ;;
    esac
}

# Reads the words before the cursor. Leaves in `argument` the placeholder of a value that is due.
_gpujit_read_line() {
    local index word option
    for ((index = 1; index < COMP_CWORD; index++)); do
        word=${COMP_WORDS[index]}
        # Bash makes three words of --emit=asm, and of classes:lib.
        if [[ $word == = || $word == : || ($argument && ${COMP_WORDS[index + 1]} == :) ]]; then
            continue
        elif [[ $argument ]]; then
            [[ $option != --socket ]] || socket=${word/#\~\//$HOME/}
            argument=
        elif [[ $word == -* ]]; then
            option=$word
            argument=$(_gpujit_rows | awk -v option="$option" '$1 == option { print $2 }')
        elif [[ -z $command && $program == *gpuctl ]]; then
            command=$word
        else
            has_operand=yes
        fi
    done
}

_gpujit() {
    local program=${1/#\~\//$HOME/} current=$2 command='' socket='' argument='' has_operand=''
    COMPREPLY=()
    _gpujit_read_line
    if [[ $argument ]]; then
        _gpujit_offer_values "$argument"
        return
    fi
    if [[ $current != -* && -z $has_operand ]]; then
        if [[ $3 == --check-config ]]; then
            _gpujit_offer_values FILE
            return
        elif [[ $program == *gpuctl && -z $command ]]; then
            _gpujit_offer -W "$(_gpujit_rows Commands | cut -d ' ' -f 1)"
            return
        fi
        argument=$(_gpujit_help | sed -n '1s/.*\[OPTIONS\] //p')
    fi
    if [[ $argument ]]; then
        _gpujit_offer_values "$argument"
    else
        _gpujit_offer -W "$(_gpujit_rows | grep -o '^--[^ ]*')"
    fi
}

complete -F _gpujit gpuctl gpujitd
