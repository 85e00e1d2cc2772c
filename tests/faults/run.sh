#!/usr/bin/env bash
# Injects faults into daemons of its own, and then soaks one. docs/trust.md says what must hold.
set -euo pipefail

if (($# < 2)) || [[ ! $2 =~ ^(quick|[0-9]+)$ ]]; then
    cat >&2 <<'END'
Usage: tests/faults/run.sh BUILD_FOLDER quick|MINUTES [PART...]

  quick    A slice of each part, with a fixed seed
  MINUTES  Every allocation, hundreds of kills, and a soak of a million calls that lasts at least this long
  PART     Only these of: worker supervisor folders overflows kills soak

$SEED repeats an earlier run's choices.
END
    exit 2
fi
build=$(realpath "$1")
[[ $2 != quick ]] || : "${SEED:=1}"
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -Xlint:all -Werror -cp "$build/gpujit.jar" \
    -d "$folder/classes" "$(dirname "${BASH_SOURCE[0]}")"/java/faults/*.java
# The heap is all touched at the start, so that any growth of the JVM is something else's.
java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xms256m -Xmx256m -XX:+AlwaysPreTouch \
    -cp "$build/gpujit.jar:$folder/classes" faults.Main "$build" "$folder" "${SEED:-$RANDOM}" "${@:2}"
