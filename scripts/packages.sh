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

declare -ra BUILD_PACKAGES=(gcc g++ libc6-dev)
declare -ra RENDER_PACKAGES=(libvulkan1 mesa-vulkan-drivers)
declare -ra WINDOW_PACKAGES=(libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 libfontconfig1)

# Puts a Python with ruff, mypy, numpy and scipy first on the PATH, and makes it if need be.
use_python_tools() {
    PYTHON_TOOLS="${XDG_CACHE_HOME:-$HOME/.cache}/footlock-python"
    local -r wanted=scripts/requirements.txt
    if ! cmp -s "$wanted" "$PYTHON_TOOLS/requirements.txt"; then
        python3 -c 'import ensurepip' 2>/dev/null || install_missing python3 python3-venv
        python3 -m venv --clear "$PYTHON_TOOLS"
        "$PYTHON_TOOLS/bin/pip" install --quiet --requirement "$wanted" >&2
        cp "$wanted" "$PYTHON_TOOLS/requirements.txt"
    fi
    PATH="$PYTHON_TOOLS/bin:$PATH"
}
