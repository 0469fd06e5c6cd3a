# Sourced by the jobs that install Debian's packages.

export DEBIAN_FRONTEND=noninteractive

fail() {
    echo "error: $*" >&2
    exit 1
}

quietly() {
    local log
    log=$("$@" 2>&1) || fail "$log"
}

debian_mirror() {
    apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p
}

# install_debian FOLDER puts a bare Debian 13 there. Jobs share the one in OLDBONES_DEBIAN.
install_debian() {
    local base=${OLDBONES_DEBIAN:-$1}
    if [ ! -x "$base/usr/bin/apt-get" ]; then
        quietly apt-get update
        command -v debootstrap >/dev/null || quietly apt-get install --yes debootstrap
        quietly debootstrap --variant=minbase trixie "$base" "$(debian_mirror)"
    fi
    chmod 755 "$base" # apt downloads as a user of its own.
    [ "$base" = "$1" ] || cp --archive "$base/." "$1"
}
