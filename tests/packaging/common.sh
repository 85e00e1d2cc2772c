# What the tests of this folder share. Each runs in a scratch folder that goes when it ends.
# shellcheck shell=bash
set -euo pipefail
# shellcheck disable=SC2034
checkout=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
scratch=$(mktemp -d)
daemon=
trap 'stop_daemon; rm -rf "$scratch"' EXIT
cd "$scratch"
export GPUJIT_SOCKET=$scratch/run/gpujit.sock GPUJIT_DEVICE=cpu LC_ALL=C.UTF-8
unset DESTDIR

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

skip() {
    echo "SKIPPED: $*"
    exit 77
}

# assert_contains TEXT PART
assert_contains() {
    [[ $1 == *"$2"* ]] || fail "there is no '$2' in: $1"
}

# assert_fails PART_OF_MESSAGE COMMAND...
assert_fails() {
    local output
    ! output=$("${@:2}" 2>&1) || fail "this succeeded: ${*:2}"
    assert_contains "$output" "$1"
}

# start_daemon COMMAND...
start_daemon() {
    rm -f daemon.log
    "$@" 2>daemon.log &
    daemon=$!
    until grep -qs listening daemon.log; do
        kill -0 "$daemon" || fail "the daemon did not start: $(<daemon.log)"
        sleep 0.05
    done
}

stop_daemon() {
    if [[ $daemon ]] && kill -INT "$daemon"; then
        wait "$daemon" || true
    fi
    daemon=
}

# Prints the names of gpuctl's commands.
commands_of() {
    "$1" --help | sed -n '/^Commands:/,/^$/ s/^  \([a-z]*\).*/\1/p'
}

# options_of PROGRAM [COMMAND]
options_of() {
    "$@" --help | grep -E '^  (-., )?--' | sed -E 's/^  (-., )?([^ ]*).*/\2/'
}
