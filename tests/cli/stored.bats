#!/usr/bin/env bats
# Stored counts: every one opens, and a plan is taken only if it means the whole count.
# shellcheck disable=SC2154 # bats's `run` sets output and stderr

load helpers
load processes

records=$KTOUR_SOURCE/docs/records

@test "every published ledger gives its number" {
    local -A counts=([closed-10x10]=107102835356258748693851520 [closed-9x10]=19381952998732022416892
        [open-9x9]=14598563757059375313072 [open-9x9-classes]=912410234825299878579
        [open-9x10]=46063002572680632738230284 [square-sum-76]=57544868428665809244
        [king-12x12]=1189982894917340673096240992824080312177407327371888197016
        [wazir-19x19]=25775049972997820790022559022278657972499725537842030240
        [wazir-torus-9x9]=169224548762483784 [wazir-torus-10x10]=530817490954630012800
        [closed-wazir-torus-11x11]=330347897620835631812)
    for file in "$records"/*.jsonl; do
        local name=${file##*/} shards=("$file")
        name=${name%.jsonl}
        [[ $name != *-[0-9] ]] || shards=("$records/${name%-?}"-[0-9].jsonl)
        name=${name%-[0-9]}
        prints "${counts[${name%-recount}]}" ktour merge -q "${shards[@]}"
        [[ -z $stderr ]]
    done
}

@test "half-finished halves of a torus resume, and a new shard takes their plan as it stands" {
    grep -v '^{"unit":14,' "$records/wazir-torus-9x9.jsonl" >l
    refuses 75 "16 of 17" ktour merge l
    prints 169224548762483784 ktour count --ledger l -q
    reseal "$KTOUR_SOURCE/tests/data/ledgers/format3-torus-shard.jsonl" \
        '.plan.terms[0].units |= (.first_edges |= reverse | .first_half |= sort)' >s0
    for shard in 0 1 2; do
        ktour count 6x6 --leaper wazir --wrap both --shard "$shard/3" --ledger "s$shard"
    done
    prints 1120056192 ktour merge s? -q
}

@test "the edges of a plan may come in any order and direction, but must be edges" {
    local units='.plan.terms[0].units'
    reseal "$records/wazir-torus-9x9.jsonl" "$units"'.first_edges |= (reverse |
        map(if .[1] == "hub" then . else reverse end))' >l
    prints 169224548762483784 ktour merge l -q
    for edit in '.first_edges += [[50, 59]]' '.first_edges += [[0, 80]]' '.first_edges += [[71, 72]]' \
        '.first_edges[0] += ["even"]' '.first_half += [80]' '.separator |= reverse' '.order += [0]' \
        '.swap.compare |= reverse' '.weights = 2'; do
        reseal "$records/wazir-torus-9x9.jsonl" "$units |= ($edit)" >l
        refuses 2 "the sweep's plan has" ktour merge l
    done
}

@test "a plan must have each term once" {
    ktour count 5x6 --by-start --engine sweep --ledger whole
    refused() {
        reseal whole ".plan |= (.terms |= ($2) | .unit_count = (.terms | length))" >l
        refuses 2 "$1" ktour merge l --verify && refuses 2 "$1" ktour count 5x6 --by-start --ledger l
    }
    refused 'lacks the term "open from a5"' '[]'
    refused 'lacks the term "closed"' '.[:-1]'
    refused 'the term "open from a5" twice' '. + .[:1]'
    refused '"open from f5", which is no part' '. + [.[0] | .start = 5 | .name = "open from f5"]'
    reseal whole '.plan |= (.terms |= .[:-1] | .unit_count -= 1 | .open_only = true)' >l
    refuses 2 "leaves out the closed tours" ktour merge l
}

@test "each board of a range must be asked the range's question" {
    ktour count 3..5 --ledger whole
    ktour count 3..5 --leaper wazir --ledger other
    reseal whole ".plan.sections[1] = $(head -n 1 other | jq -c '.plan.sections[1]') |
        .plan.unit_count = ([.plan.sections[].plan.unit_count] | add)" >l
    refuses 2 "range of boards is malformed" ktour merge l
}

@test "prefixes that do not cover their term are not verified" {
    ktour count 5x6 --closed --engine backtrack --split-depth 0 --ledger whole
    ktour count 5x5 --engine backtrack --split-depth 0 --ledger open
    reseal whole '.plan |= (.terms[0].units.roots = [] | .unit_count = 0)' | head -n 1 >none
    refuses 4 "disagree" ktour merge none --verify
    reseal open '.plan |= (.terms[0].units.roots |= .[:-1] | .unit_count -= 1)' | head -n 1 >fewer
    ktour count 5x5 --ledger fewer
    refuses 2 "roots" ktour merge fewer --verify
}
