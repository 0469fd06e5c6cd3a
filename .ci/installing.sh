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
