#!/usr/bin/env bats
# The manual pages and the completion agree with --help, which comes from the same tables.
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers

commands() {
    ktour --help | awk '/^Usage:/ { on = 1; next } on && !NF { exit } on { print $2 }'
}

# options_in: the long options that head the entries of the help or page on stdin.
options_in() {
    sed -nE 's/^ {2}( {5})?(-[a-z], )?(--[a-z-]+).*/\3/p' | sort -u
}

# page NAME: as text, on lines too long to wrap.
page() {
    LC_ALL=C MANWIDTH=2000 man -l "$KTOUR_BUILD/man/$1"
}

need_man() {
    man -l "$KTOUR_BUILD/man/ktour.3" 2>&1 | grep -q SYNOPSIS || skip "install man-db"
}

# completions WORD...: what bash offers for the last word, or FILES.
completions() {
    # shellcheck source=src/manual/completion.bash
    source "$KTOUR_BUILD/completion/ktour"
    # shellcheck disable=SC2317 # stands in for the builtin, which works only inside readline
    compopt() { [[ $* == '-o default' ]] && echo FILES; }
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _ktour
    ((${#COMPREPLY[@]} == 0)) || echo "${COMPREPLY[*]}"
}

@test "ktour.1 has a section for each command, with its options and examples" {
    need_man
    page ktour.1 >ktour.txt
    [[ $(commands | wc -l) -ge 7 ]]
    for command in $(commands); do
        awk -v name="${command^^}" '/^[A-Z]/ { on = $0 == name } on' ktour.txt >section
        ktour "$command" --help >help
        [[ -n $(options_in <help) ]]
        diff <(options_in <help) <(options_in <section)
        while read -r example; do
            contains "$(cat section)" "$example"
        done < <(grep '^  ktour ' help)
    done
}

@test "ktour-referee.1 has the options of its usage" {
    need_man
    diff <(ktour-referee --help | grep -oE -- '--[a-z]+' | sort -u) <(page ktour-referee.1 | options_in)
}

@test "ktour-mpi.1 has the options of count" {
    need_man
    [[ -x $KTOUR_BUILD/ktour-mpi ]] || skip "built without MPI"
    diff <(ktour count --help | options_in) <(page ktour-mpi.1 | options_in)
}

@test "the pages name the version, and format without a warning or an unfilled marker" {
    need_man
    for file in "$KTOUR_BUILD"/man/*; do
        exits 0 env MANWIDTH=80 man --warnings -l "$file"
        [[ -z $stderr && $output != *@* ]]
        contains "$output" "$(ktour --version | head -n 1)"
    done
}

@test "completion offers the commands" {
    prints "$(commands | xargs) help --help --version" completions ktour ''
    prints 'count check' completions ktour c
    prints estimate completions ktour help e
    prints count completions /usr/bin/ktour-mpi c
    prints '' completions ktour nonsense --
}

@test "completion offers each command its own options" {
    for command in $(commands); do
        diff <(echo '  --help' | cat - <(ktour "$command" --help) | options_in) \
            <(completions ktour "$command" -- | tr ' ' '\n' | sort)
    done
    prints --closed completions ktour count 6x6 -q --clo
}

@test "completion offers an option's choices" {
    prints 'auto backtrack sweep' completions ktour count --engine ''
    prints 'auto backtrack sweep' completions ktour count --engine =
    prints sweep completions ktour count --engine = s
    prints svg completions ktour find 8 --format s
    prints '' completions ktour list 8 --format n
}

@test "completion offers files only where a file is wanted" {
    prints FILES completions ktour check ''
    prints FILES completions ktour check --closed t
    prints FILES completions ktour merge a.jsonl ''
    prints FILES completions ktour count 6x6 --ledger ''
    prints FILES completions ktour find 8 -o ''
    prints '' completions ktour count ''
    prints '' completions ktour check --size ''
    prints '' completions ktour find --move-order -
}
