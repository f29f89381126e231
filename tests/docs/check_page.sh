#!/usr/bin/env bash
# Checks one page of the manual: its links lead somewhere, and its examples run, in order, in an
# empty folder that has the project's assets and scripts.
#
#   lua      runs headless, and its tests pass. If it starts with "-- NAME.lua" it is only saved
#            under that name, for later examples to run.
#   c        compiles against the core and carom::record, and exits with 0.
#   console  each "$ COMMAND" prints the lines that follow it.
set -euo pipefail
page=$1 program=$2 libraries=("$3" "$4" -lzstd -lm -pthread) compiler=("${@:5}")
root=$(cd "$(dirname "$0")/../.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
cp -r "$root/assets" "$root/scripts" .
PATH=$(dirname "$program"):$PATH
unset DISPLAY WAYLAND_DISPLAY

fail() {
  echo "$page:$start: $*" >&2
  exit 1
}

check_lua() {
  if [[ $(head -n 1 block) =~ ^--\ ([a-z_]+\.lua)$ ]]; then
    cp block "${BASH_REMATCH[1]}"
    return
  fi
  cp block example.lua
  carom run example.lua --headless --ticks 120 || fail "the example fails"
  if grep -q 'carom\.test' block; then carom test example.lua || fail "its tests fail"; fi
}

check_c() {
  "${compiler[@]}" -Wall -Werror -I"$root/src/include" -x c block -x none "${libraries[@]}" \
    -o example || fail "the example does not compile"
  ./example || fail "the example fails"
}

check_console() {
  local command
  while IFS= read -r command; do
    echo "$command"
    bash -c "${command#\$ }" </dev/null || true
  done < <(grep '^\$ ' block) >printed
  diff block printed || fail "the commands print something else"
}

check_links() {
  local target
  while IFS= read -r target; do
    [[ -e $(dirname "$page")/$target ]] || fail "there is no $target"
  done < <(grep -oP '\]\(\K(?!https?:)[^)#]+' <<<"$1")
}

number=0 start=0 language=""
while IFS= read -r -u 3 line; do
  number=$((number + 1))
  if [[ -z $language ]]; then
    start=$number
    [[ $line != *']('* ]] || check_links "$line"
    if [[ $line == '```'* ]]; then
      language=${line:3}
      language=${language:-text}
      : >block
    fi
  elif [[ $line == '```' ]]; then
    case $language in lua | c | console) "check_$language" ;; esac
    language=""
  else
    echo "$line" >>block
  fi
done 3<"$page"
