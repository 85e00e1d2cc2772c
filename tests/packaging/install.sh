#!/usr/bin/env bash
# `cmake --install` works under any prefix, and spares an operator's settings.
build=$(realpath "${1:?Usage: install.sh BUILD_FOLDER}")
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"
service=lib/systemd/system/gpujitd.service

for prefix in /usr /usr/local; do
    DESTDIR=$scratch/staged cmake --install "$build" --prefix $prefix >/dev/null
    grep -qx "ExecStart=\"$prefix/bin/gpujitd\"" "staged$prefix/$service" || fail "ExecStart under $prefix"
    cmp "$checkout/config/gpujitd.yaml" staged/etc/gpujit/gpujitd.yaml
    for file in bin/{gpujitd,gpuctl} lib/systemd/system/gpujitd{,-control}.socket \
        lib/sysusers.d/gpujit.conf share/bash-completion/completions/{gpujitd,gpuctl} \
        share/man/{man1/gpuctl.1,man5/gpujitd.yaml.5,man8/gpujitd.8}; do
        [[ -s staged$prefix/$file ]] || fail "there is no $prefix/$file"
    done
    [[ $prefix == /usr/local ]] || systemd-sysusers --root "$scratch/staged" 2>/dev/null
done
grep -q '^gpujit:' staged/etc/passwd || fail "sysusers made no user"

# This prefix is relative, and has characters that mean something in a unit.
prefix='100% mine'
settings=$prefix/etc/gpujit/gpujitd.yaml
cmake --install "$build" --prefix "$prefix" >/dev/null
cmp "$checkout/config/gpujitd.yaml" "$settings"
echo 'limits.clients: 3' >"$settings"
cmake --install "$build" --prefix "$prefix" >/dev/null
[[ $(<"$settings") == 'limits.clients: 3' ]] || fail "the operator's settings were overwritten"
assert_contains "$(<"$prefix/$service")" "gpujitd\" --config \"$(pwd -P)/${settings/\%/%%}\""$'\n'

# This checks that the programs are where the service says.
problems=$(systemd-analyze verify --man=no "$prefix"/lib/systemd/system/* 2>&1) ||
    fail "$problems"
[[ $problems != *gpujit* ]] || fail "$problems"
