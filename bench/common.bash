# Shared by the benchmarks. Source it from the top of the tree: it builds, and puts the programs on PATH.

# shellcheck source=scripts/common.bash
source scripts/common.bash
need_packages "${build_packages[@]}" "${mpi_packages[@]}" hyperfine jq time
configure_in build/bench --disable-shared
make_in build/bench
make_in build/bench bench/{empty,reference,sample,serve,simulate}
PATH=$PWD/build/bench:$PWD/build/bench/bench:$PATH
export LC_ALL=C OMP_NUM_THREADS=1
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# least A B
least() {
    jq -n "[$1, $2] | min"
}

# The version, and in a git checkout the commit.
describe_source() {
    local commit
    ktour --version | sed -n 1p | tr -d '\n'
    commit=$(git log -1 --format=%h -- src include 2>/dev/null) && [[ $commit ]] || return 0
    [[ ! $(git status --porcelain -- src include) ]] || commit+=" with changes"
    echo " (sources of $commit)"
}

describe_compiler() {
    local compiler flags
    read -r compiler _ < <(sed -n 's/^CC = //p' build/bench/Makefile)
    flags=$(sed -n 's/^CFLAGS = //p' build/bench/Makefile)
    echo "$compiler $("$compiler" -dumpversion) with \`$flags\`"
}

describe_hardware() {
    echo "$(env -u OMP_NUM_THREADS nproc) cores of" \
        "$(sed -n '/^model name/ { s/^[^:]*: *//; s/ *$//; p; q }' /proc/cpuinfo)," \
        "with $(awk '/^MemTotal/ { print int($2 / 2^20) }' /proc/meminfo) GB"
}

measured_with="Measured with $(describe_source), built by $(describe_compiler),
on $(describe_hardware)."

describe_machine() {
    printf '%s\n\n' "$measured_with"
}
