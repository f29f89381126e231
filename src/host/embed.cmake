# carom_embed(target header files...) gives the target a header with the bytes of each file,
# as `embedded_walk_lua` for walk.lua, and the array `embedded_files`, which holds the name and the
# text of each, and then NULL. The build runs this same file to write it.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(carom_embed target header)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${header})
    add_custom_command(
      OUTPUT ${output}
      COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} "-DFILES=${ARGN}" -P
              ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      VERBATIM)
    get_filename_component(name ${header} NAME_WE)
    add_custom_target(${target}_${name} DEPENDS ${output})
    add_dependencies(${target} ${target}_${name})
    add_dependencies(carom_generated ${target}_${name})
    target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
  endfunction()
  return()
endif()

file(WRITE ${OUTPUT} "")
foreach(file IN LISTS FILES)
  get_filename_component(name ${file} NAME)
  string(MAKE_C_IDENTIFIER embedded_${name} id)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  file(APPEND ${OUTPUT} "static const char ${id}[] = \"${bytes}\";\n")
  string(APPEND rows "{\"${name}\", ${id}},\n")
endforeach()
file(APPEND ${OUTPUT} "static const char *const embedded_files[][2] = {\n${rows}{0}};\n")
