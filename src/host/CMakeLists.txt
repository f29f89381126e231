carom_layer(host carom_sandbox carom_explore)

# The test library, in the order of loading: a file may use those before it.
set(lua_files values events verdict motion approach misses assertions timeline player)
list(TRANSFORM lua_files REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/play/lua/\\0.lua")
include(embed.cmake)
carom_embed(carom_host test_library.h ${lua_files})

set(lua_files start play walk) # The module "carom.walk", likewise.
list(TRANSFORM lua_files REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/api/walk/\\0.lua")
carom_embed(carom_host walk_library.h ${lua_files})

carom_embed(carom_host playthrough_library.h ${CMAKE_CURRENT_SOURCE_DIR}/explore/playthrough.lua)
