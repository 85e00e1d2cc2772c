#!/usr/bin/env bash
# Runs our own C under the address and undefined-behaviour sanitizers: see usage, and docs/trust.md.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
# Optimising makes the targets three times as fast, but takes longer than the quick tests do.
level=O1
[[ $* != quick ]] || level=O0
build=${GPUJIT_BUILD:-$root/build}/sanitized-$level

usage() {
    cat >&2 <<END
Usage: $0 quick                The unit tests, then the same few inputs to each fuzz target
       $0 MINUTES [TARGET...]  Each target for that long: classes, heap, rpc or cache

The inputs worth keeping stay in $build/corpus for the next time.
One that fails is left in $build/failures. To repeat it: $build/tests/fuzz_TARGET FILE
END
    exit 2
}

# The suites that are left out mostly run other programs.
suites=(amdgcn classfile compiler device graphs protocol ptx safety worker)
declare -A quick_runs=([classes]=150 [heap]=4000 [rpc]=300 [cache]=4000)

flags=("-$level" -gline-tables-only '-fsanitize=address,undefined,fuzzer-no-link' -fno-sanitize-recover=all
    -w                               # warnings are for the ordinary build
    -fno-sanitize=function           # it reads the bytes before a function, which generated code lacks
    -fno-sanitize-coverage=trace-cmp # it doubles the time, and the mutators know the formats
    -D__SANITIZE_ADDRESS__)          # as GCC does: the arena then gives each allocation its own bounds
export ASAN_OPTIONS=${ASAN_OPTIONS:-malloc_context_size=0:quarantine_size_mb=32:detect_stack_use_after_return=0}
export UBSAN_OPTIONS=print_stacktrace=1

make_programs() {
    cmake -S "$root" -B "$build" -G Ninja -DCMAKE_BUILD_TYPE=Sanitized \
        -DCMAKE_C_COMPILER=clang-19 -DCMAKE_C_FLAGS="${flags[*]}" --log-level=WARNING >/dev/null
    cmake --build "$build" --target "$@" -- --quiet
}

# fuzz TARGET CORPUS LIBFUZZER_OPTION...
fuzz() {
    local log=$build/fuzz_$1.log TIMEFORMAT="$1: %0R s, of which %0U + %0S s on a core"
    mkdir -p "$2" "$build/failures"
    if ! time GPUJIT_SEED_FOLDER=$2 "$build/tests/fuzz_$1" -max_len=16384 -print_funcs=0 \
        -artifact_prefix="$build/failures/$1-" "${@:3}" "$2" >"$log" 2>&1; then
        tail -n 80 "$log"
        exit 1
    fi
    sed -n -e "s/^#\([0-9]*\)\s*DONE *cov: \([0-9]*\).*/$1: clean after \1 inputs, which reach \2 edges/p" \
        -e "s/^outcome::/$1:   /p" "$log"
}

if [[ $* == quick ]]; then
    targets=("${!quick_runs[@]}")
    make_programs "${suites[@]/#/test_}" "${targets[@]/#/fuzz_}"
    for suite in "${suites[@]}"; do
        # Each test is a process of its own, and many leave their memory to its end.
        ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0 "$build/tests/test_$suite"
    done
    rm -rf "$build/quick"
    for target in "${targets[@]}"; do
        fuzz "$target" "$build/quick/$target" -seed=1 -runs="${quick_runs[$target]}"
    done
elif [[ ${1:-} == [1-9]*([0-9]) ]]; then
    targets=("${@:2}")
    (($# > 1)) || targets=("${!quick_runs[@]}")
    for target in "${targets[@]}"; do
        [[ -v quick_runs[$target] ]] || usage
    done
    make_programs "${targets[@]/#/fuzz_}"
    for target in "${targets[@]}"; do
        fuzz "$target" "$build/corpus/$target" -max_total_time=$(($1 * 60))
    done
else
    usage
fi
