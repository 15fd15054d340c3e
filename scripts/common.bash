# Set-up shared by the scripts. Source it from the top of the tree. It writes only to stderr.
# shellcheck disable=SC2034 # the package lists are for the scripts that source this

build_packages=(gcc libc6-dev make autoconf automake libtool libgmp-dev libjansson-dev zlib1g-dev)
mpi_packages=(libopenmpi-dev openmpi-bin)
test_packages=(libcmocka-dev bats jq libxml2-utils time procps)
python_packages=(python3-pytest python3-networkx python3-tqdm)
# Debian's packages serve only Debian's Python, which may not be the first on PATH.
python=${PYTHON:-/usr/bin/python3}

# need_packages PACKAGE...: installs the Debian packages that are missing. Scripts that run side by
# side take turns.
need_packages() {
    {
        ! command -v flock >/dev/null || flock 9
        install_missing "$@"
    } 9<"${BASH_SOURCE[0]}"
}

install_missing() {
    if ! command -v dpkg-query >/dev/null; then
        return 0 # not Debian: configure will name what is missing
    fi
    local package installed missing=() as_root=()
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n' "$@" 2>/dev/null) || true
    for package; do
        grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            explain_packages "${missing[@]}"
            return 4
        fi
        as_root=(sudo)
    fi
    echo "Installing Debian packages${as_root:+ with sudo}: ${missing[*]}" >&2
    # A broken third-party source fails the update, but need not stop the installation.
    "${as_root[@]}" apt-get update -qq </dev/null >&2 || true
    if ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2; then
        explain_packages "${missing[@]}"
        return 4
    fi
}

explain_packages() {
    echo "Packages are missing. Have root run:  apt-get install $*" >&2
    echo "docs/install.md tells how to build without root." >&2
}

# quietly LOG COMMAND...: shows the command's output only if it fails.
quietly() {
    local log=$1
    shift
    if ! "$@" </dev/null >"$log" 2>&1; then
        tail -n 40 "$log" >&2
        echo "The build failed; $log has the whole story." >&2
        return 4
    fi
}

# Autoconf builds nowhere else from a tree that was configured in place, so take a copy of the
# sources, without what was built among them.
copy_sources() {
    mkdir -p build/source
    quietly build/source.log make distdir distdir=build/source.new || return
    cp -a build/source.new/. build/source
    rm -rf build/source.new
}

# configure_in DIRECTORY [OPTION...]: configures a build there, unless it is configured already.
configure_in() {
    local directory=$1 source=.
    shift
    mkdir -p "$directory"
    if [[ ! -x configure || ! -f Makefile.in ]]; then
        quietly "$directory/autoreconf.log" autoreconf -fi || return
    fi
    if [[ -f config.status ]]; then
        copy_sources || return
        source=build/source
    fi
    # Relative, because Autoconf refuses a source path with a blank in it.
    source=$(realpath --relative-to="$directory" "$source")
    if ! grep -qsxF "$source $*" "$directory/configured" || [[ ! -f $directory/Makefile ]]; then
        echo "Building in $directory ..." >&2
        find "$directory" -mindepth 1 ! -name lock -delete
        quietly "$directory/configure.log" env -C "$directory" "$source/configure" "$@" || return
        echo "$source $*" >"$directory/configured"
    fi
}

# make_in DIRECTORY [TARGET...]
make_in() {
    quietly "$1/make.log" make -C "$1" -j"$(nproc)" "${@:2}"
}
