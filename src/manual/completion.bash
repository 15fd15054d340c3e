# Bash completion for ktour's programs. It also works without the bash-completion package.
# shellcheck shell=bash

# COMMAND WORD TAKES [CHOICE...]
_ktour_words='
@WORDS@
'

_ktour() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local command word takes choices commands='' options='' wanted='' offered=''
    # Bash splits --format=json into three words.
    if [[ $current == = ]]; then
        current=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    while read -r command word takes choices; do
        [[ $word != operand ]] || commands+=" $command"
        [[ $command == "${COMP_WORDS[1]}" ]] || continue
        [[ $word == operand ]] || options+=" $word"
        # The operand comes first, and an option that awaits its value overrules it.
        if [[ $word == operand && $current != -* || $word == "$previous" && $takes != nothing ]]; then
            wanted=$takes offered=$choices
        fi
    done <<<"$_ktour_words"
    [[ ${COMP_WORDS[0]} != *-mpi ]] || commands=count

    if ((COMP_CWORD == 1)); then
        offered="$commands help --help --version"
    elif ((COMP_CWORD == 2)) && [[ $previous == help ]]; then
        offered=$commands
    elif [[ -z $wanted ]]; then
        offered=$options
    elif [[ $wanted == file ]]; then
        # With no reply, readline completes file names, and knows best how to quote them.
        compopt -o default
    fi
    mapfile -t COMPREPLY < <(compgen -W "$offered" -- "$current")
}

complete -F _ktour ktour ktour-mpi
complete -o default -W '--unit --sample --seed --memory --help' ktour-referee
