option(CAROM_VIEWER "Build the viewer, which needs SDL, OpenGL and Dear ImGui" ON)

carom_layer(host carom_script carom_record)
target_compile_definitions(carom_host PRIVATE _GNU_SOURCE)

# The test library, in the order of loading: a file may use those before it.
set(lua_files values events verdict approach assertions timeline player)
list(TRANSFORM lua_files REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/lua/\\0.lua")
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded_lua.h)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${embedded} "-DFILES=${lua_files}" -P
          ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS ${lua_files} embed.cmake
  VERBATIM)
add_custom_target(carom_host_lua DEPENDS ${embedded})
add_dependencies(carom_host carom_host_lua)
add_dependencies(carom_generated carom_host_lua)
target_include_directories(carom_host SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
