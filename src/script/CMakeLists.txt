pkg_search_module(LUA REQUIRED IMPORTED_TARGET GLOBAL lua5.4 lua-5.4 lua54 lua>=5.4)
# The sandbox leans on details that differ between releases, such as how coroutines close, and 5.4.4
# is the oldest that it is tested with.
include(CheckCSourceCompiles)
set(CMAKE_REQUIRED_INCLUDES ${LUA_INCLUDE_DIRS})
check_c_source_compiles([[
  #include <lua.h>
  _Static_assert(LUA_VERSION_NUM == 504 && LUA_VERSION_RELEASE_NUM >= 50404, "");
  int main(void) { return 0; }]] CAROM_LUA_FITS)
unset(CMAKE_REQUIRED_INCLUDES)
if(NOT CAROM_LUA_FITS)
  unset(CAROM_LUA_FITS CACHE)
  message(FATAL_ERROR "carom needs Lua 5.4.4 or a later 5.4, and the lua.h that pkg-config found "
                      "is not that (include folders: '${LUA_INCLUDE_DIRS}')")
endif()
carom_layer(script carom_model PkgConfig::LUA)

# carom.so, for `require "carom"` under a plain Lua. It takes Lua's own symbols from the interpreter
# that loads it, and shows only its entry point.
add_library(carom_lua_module MODULE $<TARGET_OBJECTS:carom_script>)
target_link_libraries(carom_lua_module PRIVATE carom_model)
set_target_properties(carom_lua_module PROPERTIES OUTPUT_NAME carom PREFIX "" LINKER_LANGUAGE C
                                                  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(APPLE)
  target_link_options(carom_lua_module PRIVATE "LINKER:-undefined,dynamic_lookup"
                      "LINKER:-exported_symbol,_luaopen_carom")
else()
  target_link_options(carom_lua_module PRIVATE
                      "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
endif()
# Lua's API is many tiny calls, and the jump through a stub is a good part of each.
target_compile_options(carom_script PRIVATE -fno-semantic-interposition
                                            $<$<PLATFORM_ID:Linux>:-fno-plt>)
