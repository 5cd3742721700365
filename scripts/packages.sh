# shellcheck shell=bash disable=SC2034
# Finds and installs the packages that a command needs. Names are Debian's.

library_packages=(cmake make gcc libc6-dev libcglm-dev)
level_packages=("${library_packages[@]}" g++ libassimp-dev libstb-dev libtiff-dev libtinygltf-dev)
playground_packages=("${level_packages[@]}" libsdl2-dev libgl-dev)
crowd_packages=("${level_packages[@]}" librecast-dev)
test_packages=("${level_packages[@]}" libcmocka-dev git pkg-config python3)

have() {
    command -v "$1" >/dev/null
}

# have_header FILE [LANGUAGE]
have_header() {
    echo "#include <$1>" |
        ${CC:-cc} -E -I/usr/local/include -I/opt/homebrew/include -x "${2:-c}" - >/dev/null 2>&1
}

have_debian_package() {
    [ "$(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

# Looks for the thing itself, so that a copy from another source counts.
have_package() {
    case $1 in
    gcc) have "${CC:-cc}" || have gcc ;;
    g++) have "${CXX:-c++}" ;;
    libc6-dev) have_header stdlib.h ;;
    libcglm-dev) have_header cglm/version.h ;;
    libcmocka-dev) have_header cmocka.h ;;
    libassimp-dev) have_header assimp/version.h ;;
    libstb-dev) have_header stb/stb_image.h || have_header stb_image.h ;;
    libtiff-dev) have_header tiffio.h ;;
    libtinygltf-dev) have_header tiny_gltf.h c++ ;;
    librecast-dev) have_header recastnavigation/Recast.h c++ || have_header Recast.h c++ ;;
    libsdl2-dev) have sdl2-config ;;
    libgl-dev) have_header GL/gl.h || have_header OpenGL/gl.h ;;
    libgl1-mesa-dri) ! have dpkg-query || have_debian_package "$1" ;;
    libclang-rt-dev) compgen -G "$(clang -print-runtime-dir 2>/dev/null)/*fuzzer*" >/dev/null ;;
    gcc-aarch64-linux-gnu) have aarch64-linux-gnu-gcc ;;
    libc6-dev-arm64-cross) CC=aarch64-linux-gnu-gcc have_header stdlib.h ;;
    gcc-mingw-w64-x86-64) have x86_64-w64-mingw32-gcc ;;
    qemu-user) have qemu-aarch64 ;;
    emscripten) have emcmake ;;
    nodejs) have node ;;
    lld) have ld.lld ;;
    xvfb) have xvfb-run ;;
    *) have "$1" || have_debian_package "$1" ;;
    esac
}

apt_get() {
    local command=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=120 "$@")
    if [ "$(id -u)" -ne 0 ]; then
        command=(sudo "${command[@]}")
    fi
    "${command[@]}" </dev/null >&2
}

# need PACKAGE...
need() {
    local package missing=()
    for package; do
        [[ " ${missing[*]-} " == *" $package "* ]] || have_package "$package" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    say "missing packages: ${missing[*]}"
    if ! have apt-get; then
        die "those are Debian's names: install this system's equivalents, then run this again"
    elif [ "$(id -u)" -ne 0 ] && ! have sudo; then
        die "there is no sudo here, so run this as root first: apt-get install ${missing[*]}"
    fi
    say "installing them with apt-get"
    # One unreachable source makes the update fail, though the others may be enough.
    apt_get update || say "apt-get update failed; trying the package lists at hand"
    apt_get install --yes --no-install-recommends "${missing[@]}" ||
        die "could not install them; try by hand: sudo apt-get install ${missing[*]}"
}

# In two steps: on older releases the runtime comes with clang, and has no package of its own.
need_sanitizers() {
    need clang
    need libclang-rt-dev
}
