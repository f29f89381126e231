-- Run `luarocks --lua-version 5.4 make` in this folder. It needs CMake, pkg-config, a C++ compiler,
-- and the development files of Lua 5.4, stb, Jansson, Draco, meshoptimizer, Assimp, Expat, zlib
-- and zstd.
rockspec_format = "3.0"
package = "carom"
version = "dev-1"
source = { url = "git+file://." }
description = {
  summary = "Swept collision with ordered events, for Lua",
  detailed = "Shapes, actors, worlds and queries. The viewer and the test runner are in the program.",
}
dependencies = { "lua ~> 5.4" }
build = {
  type = "command",
  build_command = [[
    cmake -B build-rock -DCAROM_PROGRAM=OFF -DCAROM_LUA_MODULE=ON \
      -DCMAKE_C_FLAGS_RELEASE="$(CFLAGS) -DNDEBUG" -DCMAKE_CXX_FLAGS_RELEASE="$(CFLAGS) -DNDEBUG" &&
    cmake --build build-rock --target carom_lua_module --parallel 4
  ]],
  install = {
    lib = { carom = "build-rock/carom.so", ["carom-reader"] = "build-rock/carom-reader" },
  },
}
