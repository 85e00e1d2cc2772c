#!/usr/bin/env bash
# Runs conformance cases on Java 17 and 25, against the shaded jar, with classes from each one's javac,
# with and without debug information, and in either kind of class loader. A JVM that warns fails.
set -euo pipefail

if [[ $# != 4 || $1 != @(short|long) ]]; then
    echo "Usage: $0 short|long JAVA17_HOME JAVA25_HOME FOLDER_OF_JUNIT_AND_ASM_JARS" >&2
    exit 2
fi
form=$1
homes=([17]="$(realpath "$2")" [25]="$(realpath "$3")")
jars=("$(realpath "$4")"/*.jar)
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
libraries=$(IFS=: && echo "${jars[*]}")
results=build/conformance-jdks
# These JVMs are too short-lived for the second compiler to pay for itself.
quick=(-XX:TieredStopAtLevel=1 -XX:+UseSerialGC)
# A JVM announces each of these on stderr.
unset JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS

# compile JAVAC RELEASE DEBUG_OPTION SOURCE...
compile() {
    classes=$results/javac$1-release$2$3
    classes=${classes/:/-}
    local sources=("${@:4}" clients/java/examples/RayTracer.java)
    (($2 < 25)) || sources+=(tests/conformance/java25)
    find "${sources[@]}" -name '*.java' -print0 |
        xargs -0 "${homes[$1]}/bin/javac" "${quick[@]/#/-J}" --release "$2" "$3" -proc:none -nowarn \
            -encoding UTF-8 -d "$classes" -cp "build/gpujit.jar:$libraries" \
            -sourcepath tests/conformance/java:clients/java/examples
}

# Runs the tests that were compiled last. JUnit gives what it is to scan a class loader of its own,
# whose parent, the system's, has first refusal.
# run JAVA system|own
run() {
    echo "Java $1, ${classes##*/}, $2 class loader"
    local log=$classes-java$1-$2 system_path=build/gpujit.jar:$libraries
    [[ $2 == own ]] || system_path+=:$classes
    local status=0
    PATH=$PWD/build/bin:$PATH GPUJIT_CHECK=1 "${homes[$1]}/bin/java" "${quick[@]}" -ea \
        -XX:-OmitStackTraceInFastThrow -Xlog:disable -Xlog:all=warning:stderr \
        -XX:+DisplayVMOutputToStderr -Dconformance.devices=cpu -Dconformance.scaleDown=100 \
        -Dconformance.count=20 -Dconformance.library=compiler/library \
        -cp "$system_path" org.junit.platform.console.ConsoleLauncher execute \
        --class-path "$classes" --scan-class-path "$classes" --fail-if-no-tests \
        --disable-banner --disable-ansi-colors --details=summary >"$log.out" 2>"$log.err" || status=$?
    if ((status != 0)) || [[ -s $log.err ]]; then
        cat "$log.out" "$log.err" >&2
        echo "$0: a case failed, or the JVM warned" >&2
        exit 1
    fi
    grep 'tests successful' "$log.out"
}

rm -rf "$results"
cases=tests/conformance/java/conformance
if [[ $form == short ]]; then
    # Maven has run every case with Java 17 throughout, debug information and the system's loader.
    compile 25 25 -g:none "$cases"/objects "$cases"/{Exception,UnsupportedCode}Test.java
    run 25 own
    compile 17 17 -g "$cases"/objects/{Failure,Field,Lambda,String}Test.java
    run 25 system
    compile 25 17 -g "$cases"/objects/{Dispatch,Recursion}Test.java "$cases"/CallTest.java
    run 17 own
    exit
fi
for debug in -g -g:none; do
    for compiler in "17 17" "25 17" "25 25"; do
        read -r javac release <<<"$compiler"
        compile "$javac" "$release" "$debug" "$cases"
        for java in 17 25; do
            if ((java >= release)); then
                run "$java" system
                run "$java" own
            fi
        done
    done
done
