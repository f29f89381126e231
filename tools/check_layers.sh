#!/usr/bin/env bash
# Fails if one of the files, named from the root, has an include that crosses a wall: up the layers
# of CMakeLists.txt, past what a part of the world may touch, or to the OS outside platform/. Also
# fails if the folders of src/ include each other in a cycle. check_calls.sh does that for calls.
set -euo pipefail

layers_of() {
  sed -n "s/^set(CAROM_$1_LAYERS \(.*\))/\1/p" CMakeLists.txt
}

# Each folder of src/world, and the others that it may include. The files at the top see them all.
world_walls='actors:
events: actors
broadphase: actors
sensors: actors events broadphase
contact: actors
movement: actors events contact
character: actors contact movement
jam: actors contact movement
islands: actors broadphase contact movement character jam
query: actors broadphase movement'

iso_c='assert|ctype|errno|float|inttypes|limits|locale|math|setjmp|std[a-z]+|string|wchar'
os='unistd|pthread|sched|fcntl|dirent|poll|dlfcn|libgen|spawn|ftw|fts|strings|glob|malloc|time'

status=0
WALLS=$world_walls awk -v core="$(layers_of CORE)" -v app="$(layers_of APP)" -v iso_c="$iso_c" -v os="$os" '
  function refuse(why) {
    printf "%s:%d: %s %s\n", FILENAME, FNR, $2, why
    status = 1
  }
  BEGIN {
    sub(/platform /, "", app)
    sub(/base/, "base platform", core)
    core_count = split(core, names, " ")
    count = split(core " " app, names, " ")
    for (i = 1; i <= count; i++) rank[names[i]] = i
    rank["include"] = 0
    # Each public header belongs to the layer that implements it; the rest are the world layer.
    public["base.h"] = public["vec.h"] = "base"
    public["math.h"] = "math"
    public["shape.h"] = "shape"
    public["record.h"] = "record"
    count = split(ENVIRON["WALLS"], lines, "\n")
    for (i = 1; i <= count; i++) {
      split(lines[i], halves, ":")
      may_touch[halves[1]] = " " halves[1] halves[2] " "
    }
  }
  /^#include / {
    depth = split(FILENAME, folders, "/")
    own = folders[2]
    header = substr($2, 2, length($2) - 2)
    split(header, path, "/")
    target = path[1]
    if (target == "carom" && own != "include")
      target = (path[2] in public) ? public[path[2]] : "world"
    in_core = rank[own] <= core_count && own != "platform"

    if (!(own in rank)) refuse("is included from " own ", which is not a layer")
    else if ($2 ~ /\.\.\//) refuse("must be named from src/")
    else if ($2 ~ /^</) {
      if (in_core && header !~ "^(" iso_c "|[a-z]*intrin)\\.h$") refuse("is not for the core")
      else if (own != "platform" && header ~ "^(sys/|(" os ")\\.h$)") refuse("is for platform/ alone")
    } else if ((target in rank) && rank[target] > rank[own]) refuse("is in a layer above " own)
    else if (in_core && target == "platform" && header != "platform/workers.h") refuse("is not for the core")
    else if (path[1] == "world" && own != "world") refuse("is private: use carom/carom.h")
    else if (path[1] == "world" && depth > 3 && !index(may_touch[folders[3]], " " path[2] " "))
      refuse("is not for world/" folders[3] " to touch")
  }
  END { exit status }
' "$@" || status=1

# A header at the top of a layer is its outward face, and counts apart from the files beside it.
if ! cycle=$(grep -rE '^#include "[a-z_]+/' src --exclude-dir=include |
  sed -E 's|^src/(.*):#include "(.*)".*|\1 \2|; s#([a-z_]+/[a-z_/]+)/[^/ ]*#\1#g' |
  sort -u | tsort 2>&1 >/dev/null); then
  echo "these folders of src/ include each other in a cycle:"
  echo "$cycle"
  status=1
fi
exit $status
