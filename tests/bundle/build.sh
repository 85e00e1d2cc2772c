#!/usr/bin/env bash
# Packs a finished build into an archive that qualifies a host on which nothing is installed.
set -euo pipefail

if (($# != 2)); then
    echo "Usage: $0 BUILD_FOLDER JDK_HOME" >&2
    exit 2
fi
build=$(realpath "$1")
jdk=$(realpath "$2")
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
most_bytes=$((60 << 20))
version=$("$build/bin/gpujitd" --version)
name=gpujit-qualify-${version##* }-linux-x86_64
root=$build/bundle/$name
archive=$build/dist/$name.tar.gz
glibc=(ld-linux-x86-64.so.2 libc.so.6 libm.so.6 libdl.so.2 libpthread.so.0 librt.so.1 libutil.so.1)

# Debian knows a file by only one of its two paths, with or without /usr.
copy_licence() {
    local file package
    file=$(realpath "$1")
    package=$(dpkg-query --search "$file" 2>/dev/null || dpkg-query --search "${file#/usr}")
    cp "/usr/share/doc/${package%%:*}/copyright" "$root/licences/${package%%:*}"
    dpkg-query --show "${package%%: *}" >>"$root/licences/VERSIONS"
}

# Copies what the programs need from this machine, apart from glibc.
# copy_libraries FOLDER PROGRAM...
copy_libraries() {
    local library
    mkdir "$1"
    ldd "${@:2}" | awk '$2 == "=>" && $3 ~ /^\// { print $3 }' | sort -u | while read -r library; do
        if [[ $library != "$root"/* && " ${glibc[*]} " != *" ${library##*/} "* ]]; then
            cp "$library" "$1"
            copy_licence "$library"
        fi
    done
}

add_programs() {
    install --strip -D -t "$root/bin" "$build"/bin/{gpujitd,gpuctl} \
        "$build/tests/bundle/gpujitd-unconfined" "$build/tests/bench/cuda/cuda_peer"
    copy_libraries "$root/lib" "$root"/bin/*
    install -D -t "$root/glibc" "${glibc[@]/#//lib/x86_64-linux-gnu/}"
    copy_licence /lib/x86_64-linux-gnu/libc.so.6
    cp "$build/tests/bench/cuda/peers.ptx" "$root/bin"
    cp tests/bundle/qualify "$root"
}

# The classes keep their line numbers, which cases compare.
add_java() {
    local modules=(
        jdk.unsupported              # the sidecar makes objects through it, by reflection
        jdk.compiler jdk.zipfs       # some cases run javac
        java.logging java.management # for JUnit
        java.desktop                 # the ray tracer names its types. Its native code would need X11
    )
    "$jdk/bin/jlink" --add-modules "$(IFS=, && echo "${modules[*]}")" \
        --exclude-files '/java.desktop/lib/**' \
        --no-header-files --no-man-pages --strip-native-debug-symbols=exclude-debuginfo-files \
        --output "$root/java"
    copy_libraries "$root/java/system" "$root"/java/lib/{,server/}*.so
}

add_tests() {
    install -D -m 644 -t "$root/jars" "$build/gpujit.jar" "$build"/test-jars/*.jar
    find tests/conformance/java tests/bundle/java tests/bench -name '*.java' -print0 |
        xargs -0 "$jdk/bin/javac" --release 17 -g -proc:none -encoding UTF-8 -d "$root/classes" \
            -cp "$root/jars/*" -sourcepath clients/java/examples
    mkdir "$root/library"
    cp -R compiler/library/{gpujit,java} "$root/library"
}

add_papers() {
    cp -RL /usr/share/common-licenses "$root/licences"
    sort -u -o "$root/licences/VERSIONS"{,}
    cp tests/bundle/NOTICE "$root/licences"
    cp "$build"/tests/bench/cuda/toolkit/nvidia_cuda_nvrtc*/License.txt "$root/licences/cuda"
    cp docs/operating.md "$root"
}

rm -rf "$build/bundle" "$archive"
mkdir -p "$root/licences" "$build/dist"
add_programs
add_java
add_tests
add_papers
tar --create --gzip --file "$archive" --directory "$build/bundle" --owner 0 --group 0 \
    --mode u+w,a+rX,go-w "$name"
bytes=$(stat --format %s "$archive")
if ((bytes >= most_bytes)); then
    rm "$archive"
    echo "$0: the archive came to $bytes bytes, and must be under $most_bytes" >&2
    exit 1
fi
echo "$archive: $((bytes >> 20)) MiB"
