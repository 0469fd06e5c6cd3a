# Sourced by the other scripts. It installs only under .venvs in the checkout, and needs no root.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venvs=$root/.venvs

fail() {
    echo "error: $*" >&2
    exit 1
}

use_uv() {
    export PATH=$venvs/uv/bin:$PATH UV_SYSTEM_CERTS=${UV_SYSTEM_CERTS:-1}
    case $(uv --version 2>/dev/null) in
    "" | "uv 0."[0-7].*)
        echo "Installing uv" >&2
        python3 -m pip install --quiet --upgrade --target "$venvs/uv" "uv==0.13.*" >&2
        hash -r
        ;;
    esac
}

# Prints the path of an installed Python of that version.
find_python() {
    uv python find --quiet --no-project --system "$1" 2>/dev/null && return
    pyenv whence --path "python$1" 2>/dev/null | tail -n 1 | grep . && return
    ls "$venvs/python$1/bin/python$1" 2>/dev/null
}

install_python() {
    echo "Installing Python $1" >&2
    UV_PYTHON_INSTALL_DIR=$venvs/pythons uv python install --no-bin "$1" >&2 && {
        ln -sfn "$(ls -d "$venvs/pythons/cpython-$1".* | tail -n 1)" "$venvs/python$1"
        return
    }
    micromamba create --yes --quiet --prefix "$venvs/python$1" --override-channels \
        --channel conda-forge "python=$1" >&2 ||
        fail "Python $1 is needed, and neither uv nor micromamba could install it"
}

# The bpy module links to X11 and OpenGL, although it opens no window.
use_system_libraries() {
    local folder=$venvs/libraries module=("$1"/lib/python*/site-packages/bpy/__init__.so)
    [ "$(uname)" = Linux ] || return 0
    is_missing() { [[ $(ldd "${module[0]}") == *"not found"* ]]; }
    is_missing || return 0
    export LD_LIBRARY_PATH=$folder/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    is_missing || return 0
    if command -v apt-get >/dev/null; then
        echo "Fetching the system libraries that Blender needs" >&2
        local apt=(apt-get -qq -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder/cache")
        mkdir -p "$folder"/{lists/partial,cache,lib}
        "${apt[@]}" update >&2 || true # One unreachable source need not matter.
        (cd "$folder/cache" && "${apt[@]}" download \
            libbsd0 libgl1 libglvnd0 libglx0 libgomp1 libice6 libmd0 libsm6 libuuid1 libx11-6 \
            libxau6 libxcb1 libxdmcp6 libxext6 libxfixes3 libxi6 libxkbcommon0 libxrender1 \
            libxxf86vm1 >&2)
        for package in "$folder"/cache/*.deb; do dpkg --extract "$package" "$folder/cache/files"; done
        find "$folder/cache/files" -name '*.so*' -exec cp -P {} "$folder/lib" \;
        rm -rf "${folder:?}"/{lists,cache}
    fi
    ! is_missing || fail "install these libraries: $(ldd "${module[0]}" | grep 'not found' | sort -u)"
}

# use_blender [GROUP...] puts on PATH an environment with bpy and those groups of the lock file.
use_blender() {
    use_uv
    local blender=${OLDBONES_BLENDER:-} python group groups=()
    if [ -z "$blender" ]; then
        blender=4.5
        find_python 3.11 >/dev/null || ! find_python 3.13 >/dev/null || blender=5.3
    fi
    case $blender in
    4.2 | 4.5) python=3.11 ;;
    5.3) python=3.13 ;;
    *) fail "OLDBONES_BLENDER is $blender. Choose 4.2, 4.5 or 5.3" ;;
    esac
    find_python $python >/dev/null || install_python $python
    for group in "bpy${blender/./}" "$@"; do groups+=(--group "$group"); done
    local venv=$venvs/$blender
    [ -d "$venv" ] || echo "Installing Blender $blender as a Python module (about 400 MB, once)" >&2
    VIRTUAL_ENV='' UV_PROJECT_ENVIRONMENT=$venv uv sync --quiet --frozen --inexact \
        --project "$root" --python "$(find_python $python)" "${groups[@]}"
    use_system_libraries "$venv"
    export PATH=$venv/bin:$PATH
}
