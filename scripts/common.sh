# shellcheck shell=bash disable=SC2034,SC2154
# What dev and .ci/run share. They set $root first. Only a program's own output goes to stdout.

# shellcheck source=scripts/packages.sh
. "$root/scripts/packages.sh"

builds=$root/build
test_options=(-DFOOTHOLD_BUILD_TESTS=ON -DFOOTHOLD_BUILD_TOOLS=ON)

: "${CMAKE_BUILD_PARALLEL_LEVEL:=$(getconf _NPROCESSORS_ONLN)}"
: "${CTEST_PARALLEL_LEVEL:=$CMAKE_BUILD_PARALLEL_LEVEL}"
export CMAKE_BUILD_PARALLEL_LEVEL CTEST_PARALLEL_LEVEL

say() {
    echo "dev: $*" >&2
}

die() {
    say "$@"
    exit 1
}

# Shows a command's output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1 </dev/null) && return
    echo "$output" >&2
    die "failed: $*"
}

# configure NAME CMAKE_OPTION...
# Sets up build/NAME, from $source_folder if that is set. It starts afresh when the options, the
# compiler or the checkout's place have changed, since CMake's cache would keep the old ones.
configure() {
    local folder=$builds/$1
    local settings="$root ${CC-} ${CXX-} ${CFLAGS-} ${CMAKE_PREFIX_PATH-} $*"
    shift
    if [ "$(cat "$folder/dev-settings" 2>/dev/null)" != "$settings" ]; then
        say "setting up ${folder#"$PWD/"}; the first build takes a while"
        rm -rf "$folder"
        quietly cmake -S "${source_folder:-$root}" -B "$folder" "$@"
        echo "$settings" >"$folder/dev-settings"
    fi
}

# build NAME [TARGET...]
build() {
    quietly cmake --build "$builds/$1" --config Release ${2:+--target "${@:2}"}
}

# run_tests NAME CTEST_OPTION...
run_tests() {
    (cd "$builds/$1" && ctest --build-config Release --output-on-failure --no-tests=error "${@:2}")
}

# Prints nothing until Embree and Jolt have been fetched.
peers_prefix() {
    if [ -d "$builds/peers/include/embree4" ] && [ -d "$builds/peers/include/Jolt" ]; then
        echo "$builds/peers"
    fi
}

# The benchmark runs without them too.
fetch_peers() {
    [ -z "$(peers_prefix)" ] || return 0
    local skipped="Embree and Jolt are skipped unless CMake finds them (see CMAKE_PREFIX_PATH)"
    if ! have micromamba; then
        say "no micromamba to fetch from conda-forge with: $skipped"
        return
    fi
    say "fetching Embree and Jolt from conda-forge"
    micromamba create --yes --quiet --prefix "$builds/peers" --override-channels \
        --channel conda-forge embree=4 jolt-physics=5 >&2 || say "that failed: $skipped"
}

# Tests run in other directories, so the path has to be absolute.
if [ -n "${FOOTHOLD_DATA_DIR-}" ]; then
    [ -d "$FOOTHOLD_DATA_DIR" ] || die "FOOTHOLD_DATA_DIR names no folder: $FOOTHOLD_DATA_DIR"
    FOOTHOLD_DATA_DIR=$(cd "$FOOTHOLD_DATA_DIR" && pwd)
fi
