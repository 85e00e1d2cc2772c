#!/usr/bin/env bash
# Compares generated kernels with the JVM: see --help. The devices hsa:0 (gfx90a), hsa:1 (gfx942) and
# cuda are the software models. It needs what './dev fuzz' leaves in build/, or in $GPUJIT_BUILD.
set -euo pipefail
root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
build=$(realpath "${GPUJIT_BUILD:-$root/build}")
sources=$root/tests/conformance/java
libraries="$build/gpujit.jar:$build/test-jars/*"
classes=$build/fuzz/generator

for needed in bin/gpujitd gpujit.jar test-jars; do
    if [[ ! -e $build/$needed ]]; then
        echo "$0: there is no $build/$needed. Run './dev fuzz' first" >&2
        exit 1
    fi
done

if [[ ! -e $classes.built || -n $(find "$sources/conformance"/{generator,harness} -newer "$classes.built") ]]; then
    rm -rf "$classes"
    javac -J-XX:TieredStopAtLevel=1 -g -proc:none -encoding UTF-8 -cp "$libraries" -sourcepath "$sources" \
        -d "$classes" "$sources"/conformance/generator/{Campaign,Things}.java
    touch "$classes.built"
fi

export PATH=$build/bin:$PATH GPUJIT_MODEL_GPUS=gfx90a,gfx942
export LD_LIBRARY_PATH=$build/tests/model:$build/tests/cuda_model${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
# HotSpot drops the messages of hot exceptions, which are compared.
exec java -ea -XX:-OmitStackTraceInFastThrow -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xms256m -Xmx1g \
    -XX:ReservedCodeCacheSize=256m -Dconformance.timeoutSeconds=30 -cp "$classes:$libraries" \
    conformance.generator.Campaign --failures "$build/fuzz/kernels" "$@"
