#!/usr/bin/env bash
# Usage: java_base.sh CENSUS JDK_HOME [OPTIONS]
# Runs the census program, with its OPTIONS, on the classes of that JDK's java.base.
set -euo pipefail
(($# >= 2)) || {
    echo "usage: $0 CENSUS JDK_HOME [OPTIONS]" >&2
    exit 2
}
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
"$2/bin/jimage" -J-XX:TieredStopAtLevel=1 extract --dir "$folder" \
    --include 'regex:/java.base/.*\.class' "$2/lib/modules"
"$1" "${@:3}" "$folder"
