#!/usr/bin/env bash
# Takes the pictures in this folder, from the real window. It needs build/carom, and Debian's xvfb,
# xauth, xdotool and imagemagick.
set -euo pipefail
images=$(cd "$(dirname "$0")" && pwd)
root=$images/../..
if [[ ${1:-} != --on-display ]]; then
  exec xvfb-run --auto-servernum --server-args "-screen 0 1280x800x24 -noreset" "$0" --on-display
fi
work=$(mktemp -d)
carom=""
trap '[[ -z $carom ]] || kill "$carom"; rm -rf "$work"' EXIT
cd "$work"

await_title() {
  timeout 60 xdotool search --sync --name "$1.* - carom$" >/dev/null
}

open_window() {
  CAROM_SCALE=1 "$root/build/carom" "$@" >output 2>&1 &
  carom=$!
  await_title ""
  xdotool mousemove 600 10
}

await_output() {
  until grep -q "$1" output; do
    kill -0 "$carom"
    sleep 0.1
  done
}

close_window() {
  kill "$carom"
  wait "$carom" || true
  carom=""
}

# Waits for the picture to come to rest, and saves it with few colours, to keep it small.
take() {
  local still=0
  xdotool mousemove 600 10
  import -window root old.ppm
  while ((still < 4)); do
    sleep 1
    import -window root new.ppm
    if cmp -s old.ppm new.ppm; then still=$((still + 1)); else still=0; fi
    mv new.ppm old.ppm
  done
  convert old.ppm +dither -colors 255 -strip "PNG8:$images/$1.png"
}

cp "$root/scripts/events.lua" .
open_window events.lua
await_output "yellow:"
xdotool key F5 Home key --repeat 9 bracketright key --repeat 16 period
xdotool mousemove 1100 72 click 1
await_title player
take demo
close_window

"$root/build/carom" explore "$root/scripts/heist.lua" --out found >output || true
convert found/map.png +dither -colors 255 -strip "PNG8:$images/heist-map.png"
convert found/*-broken-*.png +dither -colors 255 -strip "PNG8:$images/heist-vault.png"

cat >hut.lua <<'LUA'
local carom = require "carom"
local world, shape = carom.world, carom.shape
world:load "keep.map"
local player = world:spawn {
  name = "player", type = "dynamic", movement = "walk", shape = shape.capsule(0.4, 1.75),
  position = { -6, 0.9, 1 }, acceleration = { 0, -20, 0 },
}
carom.camera { follow = player, offset = { -9, 3.6, 4 } }
LUA
cp "$root/assets/keep.map" .
open_window hut.lua
sleep 2
xdotool key F5 v v mousemove 1078 20 click 1
take level
close_window

# shellcheck disable=SC2016 # The backquotes are Markdown's.
sed -n '/^-- jump.lua$/,/^```$/p' "$root/docs/viewer.md" | sed '$d' >jump.lua
open_window test jump.lua --open
take bug-failure
xdotool mousemove 400 694 click 1
await_title "banner, player"
take bug-contact
close_window

open_window jump.lua --test "a jump collects the coin"
await_title error
sed -i 's/color = "teal",/& collision = "ignore",/' jump.lua
await_output reloaded
take bug-fixed
close_window
