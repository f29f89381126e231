# carom_embed(target header files...) gives the target a header with the array `embedded_files`,
# which holds the name and the text of each file, and then NULL. The build runs this same file to
# write it.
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

set(rows "")
foreach(file IN LISTS FILES)
  get_filename_component(name ${file} NAME)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes ${bytes})
  string(APPEND rows "{\"${name}\", \"${bytes}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "static const char *const embedded_files[][2] = {\n${rows}{0}};\n")
