#!/usr/bin/env bash
# Checks the program of another system, in an empty folder, beside this machine's own build/carom.
# Usage: program.sh CHECK EMULATOR... PROGRAM
set -euo pipefail
check=$1 command=("${@:2}")
root=$(cd "$(dirname "$0")/../.." && pwd)
native=$root/build/carom
folder=$(mktemp -d)
running=""
# Wine's own services outlive the check, and ctest would wait for them if they held its pipe.
exec 3>&1 >"$folder/log" 2>&1
trap 'cat "$folder/log" >&3; rm -rf "$folder"' EXIT
mkdir "$folder/work" && cd "$folder/work"
prelude="local carom = require 'carom' local world, shape = carom.world, carom.shape"

carom() {
  "${command[@]}" "$@" </dev/null
}

fail() {
  echo "$check: $*" >&2
  exit 1
}

# expect STATUS TEXT ARGUMENT...: what the program prints, on either stream, has the text.
expect() {
  local status=0
  carom "${@:3}" >printed 2>&1 || status=$?
  [[ $status == "$1" && $(<printed) == *"$2"* ]] ||
    fail "carom ${*:3} should give $1 and '$2', but gave $status and: $(<printed)"
}

start() {
  "${command[@]}" "$@" </dev/null >printed 2>&1 &
  running=$!
}

await() {
  for _ in $(seq 600); do
    if grep -qF -- "$1" printed; then return; fi
    sleep 0.1
  done
  fail "'$1' never came, after: $(<printed)"
}

finish() {
  status=0
  wait "$running" || status=$?
  running=""
}

# Runs this check again under a display of its own, and then leaves.
need_display() {
  [[ -z ${CAROM_OWN_DISPLAY:-} ]] || return 0
  # Wine keeps to the display that it started with.
  export WINEPREFIX=$WINEPREFIX-$check CAROM_OWN_DISPLAY=1
  # shellcheck disable=SC2016 # The inner shell expands them.
  xvfb-run -a -s '-screen 0 1280x800x24' sh -c '"$@"; status=$?; wineserver --kill; exit $status' sh \
    bash "$root/tests/cross/program.sh" "$check" "${command[@]}"
  exit
}

hashes() {
  "$root/tests/host/hashes" "$native" >here
  "$root/tests/host/hashes" "${command[@]}" --threads 3 </dev/null | diff here -
}

recordings() {
  cp -r "$root/scripts" "$root/assets" .
  for script in platformer village volumes; do
    local run=("scripts/$script.lua" --headless --ticks 200)
    carom "${run[@]}" --record there.carom --events there.jsonl >there.txt
    "$native" "${run[@]}" --record here.carom --events here.jsonl >here.txt
    cmp here.jsonl there.jsonl
    cmp here.txt there.txt
    "$native" diff here.carom there.carom
    carom diff here.carom there.carom
    carom replay here.carom --headless --events - | cmp here.jsonl -
  done
}

# same_reports FILE...: each model gives the same shape, to the bit, or else the same error.
same_reports() {
  for model; do
    echo "$prelude print(pcall(function() local actor = world:spawn { shape = carom.model(...) }
      return world:raycast({ 0.1, 900, 0.1 }, { 0.1, -900, 0.1 }), actor.bounds end))" |
      sed "s|(\.\.\.)|'$(realpath --relative-to=. "$model")'|" >model.lua
    local run=(model.lua --headless --ticks 1 --hash --allow "$(dirname "$model")")
    diff <("$native" "${run[@]}") <(carom "${run[@]}") || fail "$model differs"
  done
}

models() {
  same_reports "$root"/assets/*.obj "$root"/tests/fuzz/seeds/{features,meshopt}.gltf
}

decoders() {
  echo 'FBXVersion: 7400 {' >damaged.fbx
  same_reports "$root/tests/fuzz/seeds/draco.gltf" damaged.fbx
  [[ ! -d $root/../shared ]] || mapfile -t samples < <(find "$root/../shared/" -name '*.fbx')
  same_reports "${samples[@]}"
}

lua_tests() {
  cd "$root"
  carom test --out NUL scripts tests/{cases,host,sandbox,script/tick} | grep -EA8 '^  FAIL|passed,'
}

paths() {
  local project="été à 東京/my game"
  expect 0 "$project" new "${project//\//\\}"
  "$native" new native >/dev/null
  diff -r native "$project"
  mkdir "$project/données"
  cp "$root/assets/roof.obj" "$project/données/toît.obj"
  echo 'return "¡sí!"' >"$project/données/mot.lua"
  printf '%s\n' "$prelude print(require 'données.mot', carom.model [[données\\toît.obj]] ~= nil,
    carom.param('who', '')) error 'où'" >"$project/scène.lua"
  local drive="Z:${PWD//\//\\}\\${project//\//\\}"
  expect 1 $'¡sí!\ttrue\tZoë\\東\n'"$project/scène.lua:2: où" "$project\\scène.lua" --headless --set "who=Zoë\\東"
  expect 1 '¡sí!' "$drive\\SCÈNE.LUA" --headless
  expect 0 '1 passed' test "$drive" --junit "$drive\\résultat.xml"
  expect 0 '' "$drive\\main.lua" --headless --ticks 9 --record "$drive\\enregistré.carom"
  "$native" replay "$project/enregistré.carom" --headless
  ! grep -l $'\r' "$project/résultat.xml" printed || fail "that has a carriage return"
  expect 2 'would overwrite' "$project/main.lua" --headless --events "$drive\\MAIN.lua"
  local deep
  deep=$(printf 'a long name for a folder/%.0s' {1..14})
  expect 0 '' new "$deep"
  [[ -f $deep/main.lua ]] || fail "a path past 260 characters was not written"
}

reading_rule() {
  mkdir -p game/.git game/.hidden game-2
  for file in secret game/open game/.hidden/key game-2/key; do echo "the $file" >$file.txt; done
  cd game
  local path drive="Z:${OLDPWD//\//\\}"
  for path in open.txt OPEN.TXT '.\open.txt' "$drive\\game\\open.txt" "z:${PWD%/*}/GAME/open.txt"; do
    echo "print(require('carom').read [[$path]])" >a.lua
    expect 0 'the game/open' a.lua --headless --ticks 0
  done
  local short
  short=$(wine cmd /c 'for %f in (.hidden) do @echo %~snxf' | tr -d '\r')
  for path in '..\secret.txt' ../secret.txt '..\game-2\key.txt' 'Z:..\secret.txt' "$drive\\secret.txt" \
    "${drive:2}\\secret.txt" "\\\\?\\$drive\\secret.txt" "\\\\.\\$drive\\secret.txt" \
    "\\\\?\\$drive\\game\\..\\secret.txt" 'C:\windows\win.ini' '.hidden\key.txt' '.HIDDEN.\key.txt' \
    "$short\\key.txt" CON; do
    echo "print(require('carom').read [[$path]])" >a.lua
    expect 1 'outside the project' a.lua --headless --ticks 0
  done
  echo 'print(require("carom").read [[..\secret.txt]])' >a.lua
  expect 0 'the secret' a.lua --headless --ticks 0 --allow "$drive"
}

limits() {
  echo 'while true do pcall(function() while true do end end) end' >loop.lua
  echo "string.rep('a', 9000):find(string.rep('a-', 30) .. 'b')" >stuck.lua
  echo "local t = {} while true do t[#t + 1] = ('x'):rep(1e6) .. #t end" >greedy.lua
  echo 'local function f() return 1 + coroutine.wrap(f)() end f()' >deep.lua
  expect 1 'loop.lua:1: the script ran past' loop.lua --headless --time-limit 0.3
  expect 1 'stuck.lua:1: the script ran past' stuck.lua --headless --time-limit 0.3
  expect 1 'memory' greedy.lua --headless --memory-limit 50
  expect 1 'stack overflow' deep.lua --headless
}

lone_crash() {
  echo "$prelude carom.test('before', function(t) t:ok(true) end)
    carom.test('crashes', function() print 'last words' package.loadlib('msvcrt.dll', 'abort')() end)
    carom.test('faults', function() package.loadlib('ntdll.dll', 'DbgBreakPoint')() end)
    carom.test('exits', function() os.exit(3) end)
    carom.test('spins', function() while true do end end)
    carom.test('after', function(t) t:ok(true) end)" >a_test.lua
  expect 1 '2 passed, 4 failed' test --unsafe --jobs 2 --time-limit 0.5 --out NUL
  for text in 'crashed: Aborted' 'last words' 'crashed: Exception' 'exit status 3'; do await "$text"; done
}

reload() {
  echo "print 'first'" >a.lua
  start a.lua --headless --watch --ticks 5
  await first
  echo "print 'second'" >a.lua
  await second
  echo "print 'third'" >new && mv new a.lua
  await third
}

interrupt() {
  echo "$prelude world:after(0.5, function() print 'going' end)" >a.lua
  set -m # Or a job in the background would ignore the signal.
  start a.lua --headless --ticks 1000000000 --record a.carom
  await going
  kill -INT "$running"
  finish
  ((status != 0)) || fail "it was not interrupted"
  "$native" replay a.carom --headless 2>printed
  [[ $(<printed) != *'cut off'* ]] || fail "$(<printed)"
}

window() {
  need_display
  local game="$prelude world:spawn { shape = shape.sphere(1) } world:on('tick', function()
    if carom.input.pressed 'space' then print(WORD) end end)"
  echo "WORD = 'jump' print 'ready' $game" >a.lua
  expect 0 '' a.lua --headless --ticks 1 --screenshot a.png
  [[ -s a.png ]] || fail "there is no picture"
  start a.lua
  await ready
  xdotool windowfocus "$(timeout 60 xdotool search --sync --onlyvisible --name a.lua)"
  xdotool mousemove 640 400 sleep 1 key space
  await jump
  echo "WORD = 'leap' $game" >a.lua
  await reloaded
  xdotool key space
  await leap
}

explorer() {
  need_display
  cp -r "$root/scripts" "$root/assets" .
  printf 'v %s\n' '-4 0 -4' '4 0 -4' '4 0 4' '-4 0 4' >floor.obj
  echo 'f 1 4 3 2' >>floor.obj
  expect 0 '' floor.obj --headless --ticks 30 --hash
  [[ $(grep hash: printed) == "$("$native" floor.obj --headless --ticks 30 --hash | grep hash:)" ]]
  for subject in floor.obj scripts/heist.lua; do
    "$native" explore $subject --json --jobs 1 >here.json || true
    mv carom-findings here
    carom explore $subject --json --jobs 2 >there.json || true
    grep -q '"kind"' here.json
    cmp here.json there.json
    for test in here/*_test.lua; do cmp "$test" "carom-findings/${test#*/}"; done
    [[ -s carom-findings/map.png ]]
    expect 1 FAIL test carom-findings --out NUL
    rm -r here carom-findings
  done
}

zip() {
  (cd "$(dirname "${command[-1]}")" && cpack -B "$OLDPWD/made" >/dev/null)
  cmake -E tar xf made/carom-*.zip
  cd carom-*
  command[-1]=./carom.exe
  expect 0 '0 failed' test scripts/village_test.lua
  echo 'FBXVersion: 7400 {' >a.fbx
  expect 2 'damaged' inspect a.fbx
  ls licences/{assimp,libsdl2,lua5.4}.txt include/carom/record.h docs/tutorial.md
  x86_64-w64-mingw32-g++-posix -static -Iinclude "$root/tests/install/game/game.cpp" \
    lib/libcarom{-record,}.dll.a -o game.exe
  wine game.exe game.carom 9
  expect 0 '"a":"coin"' replay game.carom --headless --events -
}

(
  trap '[[ -z $running ]] || kill "$running"' EXIT
  "$check"
) 3>&-
