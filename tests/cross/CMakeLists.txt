add_executable(carom_core_hashes core_hashes.c)
target_link_libraries(carom_core_hashes PRIVATE carom_core)
if(NOT CMAKE_CROSSCOMPILING)
  return()
endif()

# Each is a function of program.sh, which sets the program beside this machine's own build.
set(checks hashes recordings models)
if(WIN32)
  # QEMU runs one process, and so none of the program's children.
  list(APPEND checks decoders lua_tests paths reading_rule limits lone_crash reload interrupt window
       explorer zip)
endif()
foreach(check IN LISTS checks)
  add_test(NAME cross/${check} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/program.sh ${check}
                                       ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:carom>)
endforeach()
