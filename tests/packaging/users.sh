#!/usr/bin/env bash
# A package, unpacked outside the checkout, serves the users that it admits and no others. The users
# are numbers that need be no real ones'.
#
#   users.sh BUILD_FOLDER   tries the .deb of that build
#   users.sh --clone        builds a clone of HEAD, deletes it, and tries its .deb and its tarball
build=${1:?Usage: users.sh BUILD_FOLDER|--clone}
[[ $build == --clone ]] || build=$(realpath "$build")
# shellcheck source=tests/packaging/common.sh
source "$(dirname "$0")/common.sh"
((EUID == 0)) || skip "only root can act as other users"
umask 022
chmod 755 .

admitted_group=61000
as_daemon=(setpriv --reuid 61001 --regid 61001 --clear-groups)
as_member=(setpriv --reuid 61002 --regid 61002 --groups "$admitted_group")
as_stranger=(setpriv --reuid 61003 --regid 61003 --clear-groups)

# serve_users PREFIX SETTINGS
serve_users() {
    local jar=$1/share/java/gpujit.jar gpuctl=$1/bin/gpuctl output
    local demo=(java -XX:-UsePerfData -cp "$jar:classes" Demo)
    rm -rf run classes
    install -d -o 61001 run
    javac -J-XX:TieredStopAtLevel=1 -cp "$jar" -d classes "$1/share/doc/gpujit/examples/Demo.java"
    sed "s/groups: \[gpujit\]/groups: [$admitted_group]/" "$2" >settings.yaml
    start_daemon "${as_daemon[@]}" "$1/bin/gpujitd" --config settings.yaml --cache-dir "$scratch/run/cache"

    output=$("${as_member[@]}" "${demo[@]}" 2>&1) || fail "the example failed: $output"
    assert_contains "$output" "with equal results"
    assert_contains "$output" "order 4 was resumed in the JVM"
    output=$("${as_daemon[@]}" "$gpuctl" kernels)
    grep -Eq ' 61002 +cpu +6 .*Demo' <<<"$output" || fail "the daemon did not run the example: $output"

    assert_fails "user 61003 may not" "${as_stranger[@]}" "${demo[@]}"
    assert_fails "ermission denied" "${as_member[@]}" "$gpuctl" drain
    # Nor does the daemon rely on the socket's mode.
    chmod 666 "$GPUJIT_SOCKET.control"
    assert_fails "open only to root" "${as_member[@]}" "$gpuctl" drain
    stop_daemon
    echo "passed: $1"
}

try_deb() {
    local field
    field=$(dpkg-deb --field "$1" Depends)
    assert_contains "$field" libsodium23
    [[ $field != *@(hsa|criterion|llvm)* ]] || fail "it depends on $field"
    dpkg-deb --raw-extract "$1" deb
    [[ $(ls deb/usr/bin) == $'gpuctl\ngpujitd' ]] || fail "it has other programs: $(ls deb/usr/bin)"
    [[ $(readelf --sections deb/usr/bin/*) != *.symtab* ]] || fail "the programs are not stripped"
    grep -qx 'ExecStart="/usr/bin/gpujitd"' deb/usr/lib/systemd/system/gpujitd.service || fail ExecStart
    serve_users deb/usr "deb$(<deb/DEBIAN/conffiles)"
}

try_tarball() {
    mkdir tarball
    tar -xf "$1" -C tarball --strip-components 1
    [[ $(ls tarball) == $'bin\nlib\nshare' ]] || fail "it has other folders: $(ls tarball)"
    serve_users tarball tarball/share/gpujit/gpujitd.yaml
}

if [[ $build == --clone ]]; then
    git clone --quiet "file://$checkout" clone
    cmake -S clone -B clone/build -G Ninja -DBUILD_TESTING=OFF --log-level=WARNING
    clone/dev package
    mv clone/build/dist .
    rm -rf clone
    try_deb dist/*.deb
    try_tarball dist/*.tar.gz
else
    [[ -e $(sed -n 's/^GPUJIT_JAR:[A-Z]*=//p' "$build/CMakeCache.txt") ]] || skip "Maven has built no jar"
    (umask 077 && cpack --config "$build/CPackConfig.cmake" -G DEB -B "$scratch/dist")
    try_deb dist/*.deb
fi
