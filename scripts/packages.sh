# shellcheck shell=bash
# Sourced by the other scripts.

# Installs those of the named Debian packages that are missing. Other systems are left alone.
install_missing() {
    command -v dpkg-query >/dev/null && command -v apt-get >/dev/null || return 0
    local -a missing=() as_root=()
    local package
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ "${#missing[@]}" -gt 0 ] || return 0
    echo "Installing system packages: ${missing[*]}" >&2
    [ "$(id -u)" -eq 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Adds the standard library of another system, unless it is there.
add_rust_target() {
    [ -d "$(rustc --print target-libdir --target "$1")" ] || rustup target add "$1" >&2
}

declare -ra BUILD_PACKAGES=(gcc g++ libc6-dev)
declare -ra RENDER_PACKAGES=(libvulkan1 mesa-vulkan-drivers)
declare -ra WINDOW_PACKAGES=(libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 libfontconfig1)
declare -ra BLENDER_PACKAGES=(libgl1 libsm6 libx11-6 libxfixes3 libxi6 libxkbcommon0 libxrender1)

# Makes an environment of a Python in a folder, with a file's requirements, unless it already has them.
make_python() {
    local -r python=$1 folder=$2 wanted=$3
    cmp -s "$wanted" "$folder/requirements.txt" && return
    "$python" -c 'import ensurepip' 2>/dev/null || install_missing "$python" "$python-venv"
    "$python" -m venv --clear "$folder"
    "$folder/bin/pip" install --quiet --requirement "$wanted" >&2
    cp "$wanted" "$folder/requirements.txt"
}

# Puts a Python with the tools of scripts/requirements.txt first on the PATH.
use_python_tools() {
    PYTHON_TOOLS="${XDG_CACHE_HOME:-$HOME/.cache}/footlock-python"
    make_python python3 "$PYTHON_TOOLS" scripts/requirements.txt
    PATH="$PYTHON_TOOLS/bin:$PATH"
}

# Makes the Python of scripts/requirements-package.txt, whose Zig is too large to fetch for every test run.
use_package_tools() {
    PACKAGE_TOOLS="${XDG_CACHE_HOME:-$HOME/.cache}/footlock-package"
    make_python python3 "$PACKAGE_TOOLS" scripts/requirements-package.txt
}

# Runs one check of the programs and files of earlier releases, if FOOTLOCK_RELEASED names their folder.
check_released() {
    if [ -n "${FOOTLOCK_RELEASED:-}" ]; then
        python3 "$FOOTLOCK_RELEASED/check" "$@"
    else
        echo "Skipped the $1 check against earlier releases: FOOTLOCK_RELEASED is not set" >&2
    fi
}
