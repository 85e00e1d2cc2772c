#!/usr/bin/env bash
# Bash completes the commands, options and values of gpuctl and gpujitd.
build=$(realpath "${1:?Usage: completion.sh BUILD_FOLDER}")
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"
PATH=$build/bin:$PATH

# Prints what is offered for the last of these words, which are split as bash splits them.
offered() (
    set +e +o pipefail
    # shellcheck source=packaging/completion.bash
    source "$checkout/packaging/completion.bash"
    # The real one works only inside readline.
    # shellcheck disable=SC2317
    compopt() { :; }
    COMP_WORDS=("$@")
    COMP_CWORD=$(($# - 1))
    read -r _ _ function _ < <(complete -p "$1")
    "$function" "$1" "${COMP_WORDS[-1]#[=:]}" "${COMP_WORDS[-2]}"
    printf '%s\n' "${COMPREPLY[@]}" | sort
)

# expect LINES WORD...
expect() {
    local found
    found=$(offered "${@:2}")
    [[ $found == "$(sort <<<"$1")" ]] || fail "'${*:2}' offers '$found', not '$1'"
}

mkdir run classes
touch 'my settings.yaml' cl.txt

expect "$(commands_of gpuctl)" gpuctl ''
expect $'selftest\nshow\nstatus' gpuctl --json --socket top s
expect "$(options_of gpuctl)" gpuctl -
expect "$(options_of gpujitd)" gpujitd ''
for command in $(commands_of gpuctl); do
    expect "$(options_of gpuctl "$command")" gpuctl "$command" --
done
expect --kill gpuctl cancel 7 --k
expect clear gpuctl cache ''
expect $'asm\nir' gpuctl show --emit ''
expect dot gpuctl compile --emit = d
expect $'asm\nir' gpuctl show --emit =
expect $'gfx90a\ngfx942' gpuctl compile --target gfx9
expect classes gpuctl compile --class-path cl
expect classes gpuctl compile --class-path lib : cl
expect --target gpuctl compile --class-path lib : classes --t
expect $'classes\ncl.txt' gpuctl compile -o cl
expect '' gpuctl kernels --limit ''
expect 'my settings.yaml' gpujitd --config my
expect 'my settings.yaml' gpujitd --check-config my

# Numbers come from the daemon that the line names, and one that is absent is no error.
expect '' gpuctl cancel ''
start_daemon gpujitd --socket run/named.sock
coproc {
    python3 -c 'import socket, sys
with socket.socket(socket.AF_UNIX) as client:
    client.connect("run/named.sock")
    sys.stdin.read()'
}
until grep -q connected daemon.log; do
    sleep 0.05
done
expect 1 gpuctl --socket run/named.sock cancel ''
expect 1 gpuctl kernels --socket = run/named.sock --client ''
