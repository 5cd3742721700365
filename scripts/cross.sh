# shellcheck shell=bash disable=SC2034,SC2154
# dev cross: builds tests/platform/golden in many ways, and compares the hashes that it prints.

source_folder=$root/tests/platform/golden
expected_hashes=$source_folder/expected.txt
configurations=(gcc-O3 gcc-O0 clang-O3 clang-O0 sse2 plain-c gcc-native gcc-fast-math
    clang-fast-math old-cpu aarch64 aarch64-fast-math windows windows-dll wasm)

cross_usage() {
    cat <<END
usage: ./dev cross [--update] [CONFIGURATION...]

Checks that each configuration gives the hashes in tests/platform/golden/expected.txt.
--update first rewrites that file from gcc-O3, for a change that is meant to alter results.

configurations (all by default):
$(printf '  %s\n' "${configurations[@]}")
END
}

# describe CONFIGURATION
# Sets its packages, compiler, flags and CMake options, the runner and file name of its program,
# and what that has to report about itself: the proof that it tests what its name says.
describe() {
    local native=sse2
    grep -qw avx2 /proc/cpuinfo && native=avx2
    packages=(gcc) compiler=gcc flags=-O3 options=() runner=() program=golden
    reports="$native, keeps denormals"

    case $1 in
    clang-*) packages=(clang lld) compiler=clang options=(-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld) ;;
    sse2) options=(-DFOOTHOLD_SIMD=baseline) reports="sse2, keeps denormals" ;;
    plain-c) options=(-DFOOTHOLD_SIMD=none) reports="c, keeps denormals" ;;
    old-cpu)
        packages=(qemu-user) runner=(qemu-x86_64 -cpu qemu64) reports="sse2, keeps denormals"
        ;;
    aarch64*)
        packages=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)
        compiler=aarch64-linux-gnu-gcc runner=(qemu-aarch64) reports="neon, keeps denormals"
        options=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_EXE_LINKER_FLAGS=-static)
        ;;
    windows*)
        packages=(gcc-mingw-w64-x86-64 wine wine64) compiler=x86_64-w64-mingw32-gcc
        options=(-DCMAKE_SYSTEM_NAME=Windows) program=golden.exe
        runner=(env "WINEPREFIX=$builds/cross/wine" WINEDEBUG=-all
            "WINEDLLOVERRIDES=mscoree,mshtml=" wine)
        ;;
    wasm)
        packages=(emscripten nodejs) compiler=emcc runner=(node) program=golden.js
        reports="c, keeps denormals"
        ;;
    esac

    case $1 in
    *-O0) flags=-O0 ;;
    *-native) flags="-O3 -march=native" ;;
    *-dll) options+=(-DFOOTHOLD_SHARED=ON) ;;
    aarch64-fast-math) flags="-O3 -ffast-math -flto" ;;
    *-fast-math) flags="-O3 -march=native -ffast-math -flto" ;;
    esac
    [[ $1 != *-fast-math ]] || reports=${reports/keeps/flushes}
}

# A cross compiler must not see the rest of /usr/include, so cglm gets a folder to itself.
isolate_cglm() {
    local header
    header=$(echo '#include <cglm/version.h>' | gcc -M -x c - | grep -o '[^ ]*/cglm/version.h')
    mkdir -p "$builds/cross/include"
    ln -sfn "$(dirname "$header")" "$builds/cross/include/cglm"
}

# Leaves the hashes in build/cross/CONFIGURATION/hashes.txt.
compute_hashes() {
    local folder=$builds/cross/$1 toolchain
    describe "$1"
    if [ "$compiler" = emcc ]; then
        toolchain=$(em-config EMSCRIPTEN_ROOT)/cmake/Modules/Platform/Emscripten.cmake
        options=("-DCMAKE_TOOLCHAIN_FILE=$toolchain")
        # Debian's Emscripten keeps modules here, where only Debian's own Node would look.
        export NODE_PATH=${NODE_PATH:+$NODE_PATH:}/usr/share/nodejs
    fi
    CC=$compiler CFLAGS=$flags configure "cross/$1" -DCMAKE_BUILD_TYPE=None \
        "-DCGLM_INCLUDE_DIR=$builds/cross/include" "${options[@]}"
    build "cross/$1"
    if ! "${runner[@]}" "$folder/$program" 2>"$folder/log.txt" | tr -d '\r' >"$folder/hashes.txt" ||
        ! grep -q "^running on $reports" "$folder/log.txt"; then
        cat "$folder/log.txt" >&2
        die "$1 failed, or was not running on $reports"
    fi
}

compare_hashes() {
    local hashes=$builds/cross/$1/hashes.txt
    if cmp -s "$expected_hashes" "$hashes"; then
        printf '%-18s same (%s)\n' "$1" "$reports"
    else
        printf '%-18s DIFFERENT in: %s\n' "$1" \
            "$(grep -vxFf "$hashes" "$expected_hashes" | cut -d' ' -f1 | xargs)"
        return 1
    fi
}

cross() {
    local argument name update=false chosen=() wanted=("${library_packages[@]}") status=0
    for argument; do
        case $argument in
        -h | --help) cross_usage && return ;;
        --update) update=true ;;
        *)
            [[ " ${configurations[*]} " == *" $argument "* ]] ||
                die "there is no configuration '$argument'; see ./dev cross --help"
            chosen+=("$argument")
            ;;
        esac
    done
    [ "$(uname -sm)" = "Linux x86_64" ] || die "cross needs Linux on x86-64"
    [ ${#chosen[@]} -gt 0 ] || chosen=("${configurations[@]}")

    for name in "${chosen[@]}"; do
        describe "$name"
        wanted+=("${packages[@]}")
    done
    need "${wanted[@]}"
    isolate_cglm

    if $update; then
        compute_hashes gcc-O3
        cp "$builds/cross/gcc-O3/hashes.txt" "$expected_hashes"
    elif [ ! -f "$expected_hashes" ]; then
        say "there is no expected.txt, so gcc-O3 is the reference"
        compute_hashes gcc-O3
        expected_hashes=$builds/cross/gcc-O3/hashes.txt
    fi
    for name in "${chosen[@]}"; do
        compute_hashes "$name"
        compare_hashes "$name" || status=1
    done
    [ $status = 0 ] || say "docs/platforms.md says how to find the first value that differs"
    return $status
}
