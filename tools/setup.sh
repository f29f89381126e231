# shellcheck shell=bash disable=SC2034
# What each command of ./dev needs, and how to install and build it. The caller sets `root`.

# Debian's names.
build_packages=(gcc g++ cmake ninja-build pkg-config liblua5.4-dev libsdl2-dev python3-glad
  libimgui-dev libassimp-dev libstb-dev libcglm-dev libzstd-dev libcmocka-dev libqhull-dev
  libjansson-dev libdraco-dev libmeshoptimizer-dev libexpat1-dev zlib1g-dev fonts-dejavu-core)
render_packages=(libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri)
test_packages=(lua5.4 luarocks lua-busted lua-penlight git dpkg-dev file groff-base xvfb xauth
  librecast-dev xdotool)
sanitize_packages=(clang libclang-rt-dev llvm)
lint_packages=(clang-format clang-tidy lua-check shellcheck mingw-w64-x86-64-dev)
windows_packages=(g++-mingw-w64-x86-64-posix dpkg-dev libutfcpp-dev)
wine_packages=(wine wine64)
arm64_packages=(gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)
bench_packages=(libbullet-dev libfcl-dev libembree-dev)

cache=${root:?}/.cache
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}

say() {
  echo "dev: $*" >&2
}

fail() {
  say "$@"
  exit 1
}

wrong_call() {
  say "$*; see ./dev --help"
  exit 2
}

have() {
  command -v "$1" >/dev/null
}

# Installs those of the packages that are missing. Without apt, a failed build names them instead.
need_packages() {
  needed_packages=$*
  have apt-get && have dpkg-query || return 0
  local package missing=() as_root=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) == *[ih]i* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  local advice="as root, run: apt-get install ${missing[*]}"
  if ((EUID != 0)); then
    have sudo || fail "some packages are missing; $advice"
    as_root=(sudo)
  fi
  say "installing ${missing[*]}"
  "${as_root[@]}" apt-get -qq update >&2 || say "apt-get update failed; trying the old lists"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -qq install --no-install-recommends "${missing[@]}" >&2 ||
    fail "the packages could not be installed; $advice"
}

# conda_install FOLDER PACKAGE...
conda_install() {
  if ! have micromamba; then
    say "micromamba is not on PATH, and is needed to install conda-forge's ${*:2}"
    return 1
  fi
  say "installing ${*:2} in $1"
  micromamba create --quiet --yes --prefix "$1" --override-channels --channel conda-forge \
    "${@:2}" >&2
}

fail_for_packages() {
  have apt-get || say "install your system's versions of these Debian packages: $needed_packages"
  fail "$@"
}

# Shows CMake's output only if it fails. In CI, warnings are errors.
configure_preset() {
  local log options=()
  [[ -z ${CI:-} ]] || options=(-DCAROM_WERROR=ON)
  # The variable counts only in a new folder, so one made by plain `cmake -B build` still works.
  if have ninja; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
  log=$(cd "$root" && cmake --preset "$1" ${options[@]+"${options[@]}"} 2>&1) && return
  echo "$log" >&2
  fail_for_packages "CMake could not configure the $1 build"
}

# build_preset PRESET [OPTION...]
build_preset() {
  configure_preset "$1"
  (cd "$root" && cmake --build --preset "$1" --parallel "$jobs" "${@:2}" >&2) ||
    fail_for_packages "the $1 build failed"
}
