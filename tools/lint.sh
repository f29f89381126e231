#!/usr/bin/env bash
# `./dev lint`: runs each check on the files named, or on all, and names the checks that failed.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=tools/setup.sh
source "$root/tools/setup.sh"

# Prints the files at or under each path, relative to the root.
list_files() {
  local path
  for path; do
    [[ -e $path ]] || wrong_call "there is no file '$path'"
    find "$(realpath "$path")" \( -path "$root/build" -o -path "$root/build-*" -o -name .git \
      -o -name .cache \) -prune -o -type f -print
  done | sort -u | while read -r path; do echo "${path#"$root"/}"; done
}

# check NAME PATTERN: calls the function NAME with the files that match, if there are any.
check() {
  local chosen
  mapfile -t chosen < <(grep -E "$2" <<<"$files")
  ((${#chosen[@]} > 0)) || return 0
  say "checking ${1//_/ } (${#chosen[@]})"
  "$1" "${chosen[@]}" || failed+=${failed:+, }${1//_/ }
}

need_lua_tool() {
  PATH=$PATH:$cache/lua-tools/bin
  have "$1" || conda_install "$cache/lua-tools" stylua=2.5 lua-language-server=3.17
}

C_format() {
  if ((fix)); then clang-format -i "$@"; else clang-format --dry-run --Werror "$@"; fi
}

layers() {
  "$root/tools/check_layers.sh" "$@"
}

# Prints nothing for a clean file, and the findings of another in one piece.
tidy_one() {
  local database=build findings
  if [[ $1 == tests/bench/peers/*.cpp ]]; then
    # These need the peers' headers, which only `./dev bench` installs.
    database="build-bench"
    grep -qsF "/$1\"" $database/compile_commands.json || return 0
  fi
  # The compilers report warnings themselves. Asserts tell the analyser what cannot happen, and the
  # bound on its search keeps a whole run to a few minutes.
  local flags=(-w -UNDEBUG -Xclang -analyzer-config -Xclang max-nodes=30000)
  local how=(-p "$database")
  case $1 in
    tests/bench/peers/jolt.h) return 0 ;; # It is C++, and is checked in the files that include it.
    src/platform/posix/macos.c) return 0 ;; # Its headers are not here. `./dev cross macos` compiles it.
    src/platform/windows/*) how=(-- --target=x86_64-w64-mingw32 -Isrc -Isrc/include) ;;
    tests/install/game/*) how=(-- -Isrc/include) ;;
  esac
  findings=$(clang-tidy --quiet "${flags[@]/#/--extra-arg=}" "$1" "${how[@]}" 2>&1) && return
  grep -vE '^[0-9]+ warnings? (generated|treated)' <<<"$findings"
  return 1
}

clang_tidy() {
  need_packages "${build_packages[@]}"
  build_preset release --target carom_generated
  export -f tidy_one
  # shellcheck disable=SC2016 # The inner shell expands it.
  printf '%s\0' "$@" | xargs -0 -n 1 -P "$jobs" bash -c 'tidy_one "$1"' bash
}

Lua_format() {
  need_lua_tool stylua || return
  # conda-forge's build knows only Lua 5.1's syntax. A true syntax error is luacheck's to report.
  local file parsed=()
  for file; do
    if stylua - <"$file" &>/dev/null; then parsed+=("$file"); else say "StyLua cannot parse $file"; fi
  done
  ((${#parsed[@]} > 0)) || return 0
  if ((fix)); then stylua "${parsed[@]}"; else stylua --check "${parsed[@]}"; fi
}

Lua_lint() {
  luacheck --quiet --formatter plain --codes "$@"
}

# Types cross files, so the server reads the whole project; only the named files' faults count.
Lua_types() {
  need_lua_tool lua-language-server || return
  local report status=0 work=$cache/lua-types
  report=$(lua-language-server --check="$root" --checklevel=Warning --logpath="$work/log" \
    --metapath="$work/meta" 2>&1 | tr '\r' '\n' | sed $'s/\e\\[[0-9;]*m//g') || status=$?
  if ! grep -qE '^Diagnosis complete' <<<"$report"; then
    echo "$report"
    return $((status ? status : 1))
  fi
  ! grep -E '\.lua:[0-9]+:[0-9]+ \[' <<<"$report" | grep -F -f <(printf '%s:\n' "$@")
}

shell_lint() {
  shellcheck --external-sources "$@"
}

fix=0 failed=""
if [[ ${1:-} == --fix ]]; then fix=1 && shift; fi
files=$(list_files "${@:-$root}")
# A header is tidied through the files that include it, unless it is asked for.
if (($# > 0)); then tidied='\.(c|cpp|h)$'; else tidied='\.(c|cpp)$'; fi
need_packages "${lint_packages[@]}"
cd "$root"

check C_format '\.(c|cpp|h|hpp|inc)$'
check layers '^src/.*\.(c|cpp|h|hpp|inc)$'
check Lua_format '\.lua$'
check Lua_lint '\.lua$'
check Lua_types '\.lua$'
check shell_lint '^(dev|\.ci/run|.*\.sh)$'
check clang_tidy "$tidied"

[[ -z $failed ]] || fail "failed: $failed"
say "lint found nothing"
