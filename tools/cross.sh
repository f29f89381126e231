# shellcheck shell=bash disable=SC2154
# The libraries of other systems, from Debian's archive, and how to run what is built for those.
# It needs tools/setup.sh.

windows_sources=(assimp cmocka draco expat imgui jansson libsdl2 libzstd lua5.4 meshoptimizer qhull
  zlib)
# Packages of this machine's that end up in the program: headers, the font and the compiler's own.
windows_borrowed=(libstb-dev libcglm-dev libutfcpp-dev python3-glad fonts-dejavu-core
  mingw-w64-common gcc-mingw-w64-base)
arm64_libraries=(libassimp-dev libassimp5 libcmocka-dev libcmocka0 libdraco-dev libdraco7
  libexpat1-dev libexpat1 libjansson-dev libjansson4 liblua5.4-dev liblua5.4-0 libmeshoptimizer-dev
  libmeshoptimizer2d libqhull-dev libqhull-r8.0 libstb-dev libstb0 libzstd-dev libzstd1 zlib1g-dev
  zlib1g)

# own_apt FOLDER ARGUMENT...: apt-get with lists of its own, so that the machine's stay as they are.
own_apt() {
  local folder=$1/apt
  apt-get -qq -o Dir::Etc::SourceList="$folder/sources.list" -o Dir::Etc::SourceParts="$folder/none" \
    -o Dir::State::Lists="$folder/lists" -o Dir::State::status=/dev/null -o Dir::Cache="$folder" \
    -o APT::Sandbox::User="$(id -un)" "${@:2}" >&2
}

# start_apt FOLDER KIND: points that at the machine's own mirror, for "deb-src" or "deb [arch=...]".
start_apt() {
  have apt-get || fail "this needs Debian's apt-get, to fetch the libraries"
  mkdir -p "$1"/apt/{none,lists/partial}
  # shellcheck disable=SC1091,SC2016 # apt fills in its own variables.
  apt-get indextargets --no-release-info --format "$2"' $(REPO_URI) $(RELEASE) $(COMPONENT)' \
    "Release: $(. /etc/os-release && echo "$VERSION_CODENAME")" "Component: main" |
    sort -u >"$1/apt/sources.list"
  own_apt "$1" update || fail "apt could not read Debian's lists"
}

fetch_windows_sources() {
  local name started=no
  for name in "${windows_sources[@]}"; do
    [[ ! -d $1/sources/$name ]] || continue
    [[ $started == yes ]] || start_apt "$1" deb-src
    started=yes
    say "fetching the source of $name"
    rm -rf "$1/download" && mkdir -p "$1/download" "$1/sources"
    (cd "$1/download" && own_apt "$1" source "$name" 2>log) || fail "$(cat "$1/download/log")"
    mv "$1"/download/*/ "$1/sources/$name"
  done
}

# Takes some minutes the first time.
need_windows_libraries() {
  local home=$cache/windows name log
  fetch_windows_sources "$home"
  if [[ ! -f $home/build/build.ninja ]]; then
    say "building the libraries for Windows, in $home"
    log=$(cmake -S "$root/cmake/windows/libraries" -B "$home/build" -G Ninja -DSOURCES="$home/sources" \
      --toolchain "$root/cmake/windows/toolchain.cmake" --install-prefix "$home/prefix" \
      -DCMAKE_BUILD_TYPE=Release -DCMAKE_C_FLAGS_RELEASE="-O2 -DNDEBUG" \
      -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG" 2>&1) || fail "$log"
  fi
  cmake --build "$home/build" --parallel "$jobs" --target install >&2 ||
    fail "the libraries for Windows did not build"
  mkdir -p "$home/prefix/licences"
  for name in "${windows_sources[@]}"; do
    [[ $name == cmocka || $name == qhull ]] || # Those are for the tests alone.
      cp "$home/sources/$name/debian/copyright" "$home/prefix/licences/$name.txt"
  done
  for name in "${windows_borrowed[@]}"; do
    cp "/usr/share/doc/$name/copyright" "$home/prefix/licences/$name.txt"
  done
  # Debian's notices refer to these for their whole text.
  cp /usr/share/common-licenses/{Apache-2.0,GPL-3} "$home/prefix/licences"
}

need_arm64_libraries() {
  local home=$cache/arm64 package
  [[ $(cat "$home/root/packages" 2>/dev/null) != "${arm64_libraries[*]}" ]] || return 0
  say "fetching the libraries for ARM64, into $home"
  rm -rf "$home" && mkdir -p "$home/download"
  export APT_CONFIG=$home/apt.conf
  echo 'APT::Architecture "arm64"; APT::Architectures { "arm64"; };' >"$APT_CONFIG"
  start_apt "$home" deb
  (cd "$home/download" && own_apt "$home" download "${arm64_libraries[@]}") ||
    fail "the libraries for ARM64 could not be fetched"
  unset APT_CONFIG
  for package in "$home"/download/*.deb; do dpkg-deb -x "$package" "$home/root"; done
  # Some links are absolute, and would lead out to this machine's own files.
  find "$home/root" -lname '/*' -exec sh -c 'ln -sfn "$0$(readlink "$1")" "$1"' "$home/root" {} \;
  echo "${arm64_libraries[*]}" >"$home/root/packages"
}

# Gives Wine a Windows of the project's own, and keeps it quiet.
prepare_wine() {
  export WINEPREFIX=$cache/wine WINEDEBUG=-all LC_ALL=C.UTF-8
  export WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe,winedbg.exe='
  [[ -f $WINEPREFIX/system.reg ]] && return
  mkdir -p "$WINEPREFIX"
  DISPLAY='' wineboot --init &>/dev/null || fail "Wine does not start"
  wineserver --wait
}
