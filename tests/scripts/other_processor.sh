#!/usr/bin/env bash
# other_processor.sh BINARY [COMMAND...] OTHER_BINARY [-- INPUT...]
# Compares the frames of two builds, such as:  other_processor.sh rigreel qemu-aarch64 -L /usr/aarch64-linux-gnu ./rigreel-arm
set -euo pipefail
binary=$1 other=()
shift
while (($#)) && [[ $1 != -- ]]; do other+=("$1") && shift; done
root=$(dirname "${BASH_SOURCE[0]}")/../..
status=0 count=0
for input in "$root"/scenes/*.json "$root"/scenes/*/scene.json "$root"/tests/scenes/*.json "$root"/tests/formats/1/{scene,flat}.json "$root"/tests/formats/1-no-defaults/*.json "${@:2}"; do
    render=(render "$input" --fps 3 --quiet -o -)
    wanted=$("$binary" "${render[@]}" 2>/dev/null | md5sum) && got=$("${other[@]}" "${render[@]}" 2>/dev/null | md5sum) &&
        [[ $got == "$wanted" ]] || { echo "differs or fails: $input" && status=1; }
    count=$((count + 1))
done
echo "$count inputs compared"
exit $status
