#!/usr/bin/env bash
# Fails if one of the files, named from the root, includes a layer above its own. The layers and
# their order are those in CMakeLists.txt.
set -euo pipefail

layers_of() {
  sed -n "s/^set(CAROM_$1_LAYERS \(.*\))/\1/p" CMakeLists.txt
}

awk -v core="$(layers_of CORE)" -v app="$(layers_of APP)" '
  function refuse(why) {
    printf "%s:%d: %s %s\n", FILENAME, FNR, $2, why
    status = 1
  }
  BEGIN {
    core_count = split(core, names, " ")
    count = split(core " " app, names, " ")
    for (i = 1; i <= count; i++) rank[names[i]] = i
    rank["include"] = 0
    # Each public header belongs to the layer that implements it; the rest are the world layer.
    public["base.h"] = public["vec.h"] = "base"
    public["math.h"] = "math"
    public["shape.h"] = "shape"
  }
  /^#include / {
    split(FILENAME, folders, "/")
    own = folders[2]
    split(substr($2, 2, length($2) - 2), path, "/")
    target = path[1]
    if (target == "carom" && own != "include")
      target = (path[2] in public) ? public[path[2]] : "world"

    if (!(own in rank)) refuse("is included from " own ", which is not a layer")
    else if ($2 ~ /\.\.\//) refuse("must be named from src/")
    else if ($2 ~ /^</) {
      if (rank[own] <= core_count && $2 ~ /^<(lua|lauxlib|SDL)/) refuse("is not for the core")
    } else if ((target in rank) && rank[target] > rank[own]) refuse("is in a layer above " own)
  }
  END { exit status }
' "$@"
