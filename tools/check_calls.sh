#!/usr/bin/env bash
# Fails if the folders of src/ call each other in a cycle, which a header in a lower folder can hide
# from check_layers.sh. It reads the symbols of the object files in a build folder.
# Usage: check_calls.sh BUILD
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# An object of a source that has been moved or deleted may still be lying there.
cd "$1"
objects=()
while read -r object; do
  source=${object%%CMakeFiles/*}${object#*.dir/}
  [[ ! -f $root/${source%.o} ]] || objects+=("$object")
done < <(find src -name '*.o')

# The folder of each system is a part of platform/ itself.
calls=$(nm -AgP "${objects[@]}" | sed -E 's|CMakeFiles/[^/]*/||; s|/[^/]*: | |' |
  sed -E 's#^(src/platform)/(posix|windows)#\1#' | awk '
  $3 == "U" { used[$1 " " $2] }
  $3 ~ /^[TDRB]$/ && $2 ~ /^carom_/ { home[$2] = home[$2] " " $1 }
  END {
    for (use in used) {
      split(use, parts, " ")
      for (i = split(home[parts[2]], homes, " "); i > 0; i--) print parts[1], homes[i]
    }
  }' | sort -u)
[[ -n $calls ]] || { echo "there are no objects under $1/src" && exit 1; }
tsort <<<"$calls" >/dev/null || { echo "those folders call each other in a cycle" && exit 1; }
