# Shared by the benchmarks. Source it from the top of the tree: it builds, and puts the programs on PATH.

# shellcheck source=scripts/common.bash
source scripts/common.bash
need_packages "${build_packages[@]}" "${mpi_packages[@]}" hyperfine jq time
configure_in build/bench --disable-shared
make_in build/bench
make_in build/bench bench/{empty,reference,serve}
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

describe_machine() {
    echo "$(sed -n 's/^model name[[:space:]]*: //p' /proc/cpuinfo | head -n 1), $(env -u OMP_NUM_THREADS nproc) cores;" \
        "$(ktour --version | paste -sd' ')"
    echo
}
