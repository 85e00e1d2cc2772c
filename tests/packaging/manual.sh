#!/usr/bin/env bash
# The manual pages are sound roff, and have every command, option and setting.
build=$(realpath "${1:?Usage: manual.sh BUILD_FOLDER}")
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"

# Prints a page as text, with no line broken.
render() {
    local warnings
    warnings=$(groff -man -Tutf8 -ww -z "$build/packaging/$1" 2>&1)
    [[ -z $warnings ]] || fail "$warnings"
    groff -man -Tutf8 -rLL=2000n -P -cbou "$build/packaging/$1"
}

# assert_has_help TEXT PROGRAM [COMMAND]. Each line of the help must be in it, spacing apart.
assert_has_help() {
    local text line
    text=$(tr -s '[:space:]' ' ' <<<"$1")
    "${@:2}" --help | sed -E '/^Commands:/,/^$/d; s/^(Usage|[A-Z][a-z]*):( |$)//; s/ +/ /g' >help
    [[ -s help ]] || fail "${*:2} has no help"
    while read -r line; do
        assert_contains "$text" "$line"
    done <help
}

page=$(render gpujitd.8)
assert_has_help "$page" "$build/bin/gpujitd"

page=$(render gpuctl.1)
assert_has_help "$page" "$build/bin/gpuctl"
assert_contains "$page" $'-o, --output FILE\n'
commands=$(commands_of "$build/bin/gpuctl")
assert_contains "$commands" selftest
for command in $commands; do
    assert_has_help "$page" "$build/bin/gpuctl" "$command"
done

page=$(render gpujitd.yaml.5)
touch empty.yaml
settings=$("$build/bin/gpujitd" --check-config empty.yaml | cut -d : -f 1)
assert_contains "$settings" limits.clients
for setting in $settings; do
    grep -Pzq "\n {7}\Q$setting\E\s+.*Default: " <<<"$page" || fail "gpujitd.yaml(5) lacks $setting"
done
sed -n '/^EXAMPLES/,/^SEE ALSO/ { /^ *[a-z_]*:/p }' <<<"$page" >example.yaml
assert_contains "$("$build/bin/gpujitd" --check-config example.yaml 2>&1)" "kernel_time: 10 min"
