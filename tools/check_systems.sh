#!/usr/bin/env bash
# `./dev cross`: the checks of other systems that need none of their libraries, and so are quick.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=tools/setup.sh
source "$root/tools/setup.sh"
# shellcheck source=tools/cross.sh
source "$root/tools/cross.sh"
work=$root/build-cross
warnings=(-Wall -Wextra -Wconversion -Wshadow -Werror)
cd "$root"

# compare_hashes SYSTEM TOOLCHAIN COMPILER [EMULATOR...]: builds the core as a game there would.
compare_hashes() {
  local folder=$work/$1 log
  log=$(cmake -B "$folder" -G Ninja --toolchain "$root/$2" -DCAROM_PROGRAM=OFF -DCAROM_WERROR=ON \
    -DCMAKE_C_FLAGS_RELEASE="-O2 -DNDEBUG" 2>&1 && cmake --build "$folder" --parallel "$jobs" 2>&1) ||
    fail "$log"
  "$3" -ffp-contract=off -Isrc -Isrc/include -static tests/cross/core_hashes.c \
    "$folder/src/libcarom.a" -lm -pthread -o "$folder/core_hashes.exe"
  "${@:4}" "$folder/core_hashes.exe" </dev/null >"$folder/hashes"
  diff --strip-trailing-cr "$work/hashes" "$folder/hashes" || fail "the core gives other bits on $1"
  say "the core gives the same bits on $1"
}

take_native_hashes() {
  build_preset release --target carom_core_hashes carom_generated
  build/tests/cross/carom_core_hashes >"$work/hashes"
}

# This machine's headers of the libraries, apart from those of its system, which must not be found.
gather_headers() {
  rm -rf "$1" && mkdir -p "$1"
  ln -s /usr/include/{assimp,cglm,draco,expat*.h,jansson*.h,meshoptimizer.h,zconf.h,zlib.h,zstd*.h} \
    /usr/include/{imgui,lua5.4,stb}/* "$1" 2>/dev/null || true
  cp /usr/include/SDL2/* "$1"
  printf '#include <%s.h>\n' SDL_platform stdarg stddef stdint >"$1/SDL_config.h"
  echo '#define HAVE_STDINT_H 1' >>"$1/SDL_config.h"
}

check_windows() {
  need_packages "${build_packages[@]}" "${windows_packages[@]}" "${wine_packages[@]}"
  take_native_hashes
  prepare_wine &
  gather_headers "$work/headers"
  local flags core
  core=$(sed -n 's/^set(CAROM_CORE_LAYERS \(.*\))/\1/p' CMakeLists.txt | tr ' ' '|')
  # The folders of generated headers, and what the build defines.
  mapfile -t flags < <(grep -oE -- "-(I|isystem )$root/build/src[^ ]*" build/compile_commands.json |
    sed 's/-isystem /-isystem/' | sort -u)
  flags+=(-Isrc -Isrc/include -isystem "$work/headers" -include src/platform/windows/prelude.h
    -D__USE_MINGW_ANSI_STDIO=1 -D_FILE_OFFSET_BITS=64 '-DCAROM_ASSIMP_NAME=""' '-DCAROM_ASSIMP_PATH=""')
  find src -name '*.c' -o -name '*.cpp' | grep -vE "^src/($core|platform/posix)/" |
    xargs -n 8 -P "$jobs" x86_64-w64-mingw32-gcc-posix -fsyntax-only "${warnings[@]}" "${flags[@]}" ||
    fail "some files do not compile for Windows"
  say "every file compiles for Windows"
  wait $!
  prepare_wine
  compare_hashes windows cmake/windows/toolchain.cmake x86_64-w64-mingw32-gcc-posix wine
}

check_arm64() {
  need_packages "${build_packages[@]}" "${arm64_packages[@]}"
  take_native_hashes
  compare_hashes arm64 cmake/arm64.cmake aarch64-linux-gnu-gcc qemu-aarch64
}

# Zig carries the headers and stubs of macOS's C library, but nothing here can run the result.
check_macos() {
  PATH=$PATH:$cache/zig/bin
  have zig || conda_install "$cache/zig" zig=0.15 || fail "this needs zig"
  local chip sources
  mapfile -t sources < <(find src/{base,math,bvh,shape,world,platform} -name '*.c' |
    grep -vE '/windows/|/linux\.c')
  # It has no stub of libiconv, nor what Apple's compiler gives to ask the processor's features.
  printf 'void %s(void) {}\n' iconv iconv_open iconv_close __cpu_model >"$work/stubs.c"
  for chip in aarch64 x86_64; do
    ZIG_GLOBAL_CACHE_DIR=$work/zig ZIG_LOCAL_CACHE_DIR=$work/zig zig cc -target "$chip-macos" -std=gnu11 -O0 \
      -fno-sanitize=undefined "${warnings[@]}" -ffp-contract=off -Isrc -Isrc/include \
      "${sources[@]}" "$work/stubs.c" tests/cross/core_hashes.c -o "$work/core_hashes-$chip-macos" ||
      fail "the core and the platform layer do not compile for macOS on $chip"
    say "the core and the platform layer compile for macOS on $chip"
  done
}

(($# > 0)) || set -- windows arm64
for system; do
  [[ $system =~ ^(windows|arm64|macos)$ ]] || wrong_call "cross knows no system '$system'"
done
mkdir -p "$work"
for system; do "check_$system"; done
