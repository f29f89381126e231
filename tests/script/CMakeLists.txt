carom_c_tests(carom_script)

if(TARGET carom)
  add_test(NAME script/tick/delivery COMMAND carom test --out ${CMAKE_CURRENT_BINARY_DIR}/failures
                                        tests/script/tick/delivery_test.lua
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  add_test(NAME script/types COMMAND carom test --out ${CMAKE_CURRENT_BINARY_DIR}/failures --unsafe
                                     tests/script/types_test.lua
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endif()

# An interpreter that was built without a sanitizer cannot load a module that was built with one.
find_program(CAROM_LUA NAMES lua5.4 lua54)
if(CAROM_LUA AND NOT CAROM_SANITIZE)
  add_test(NAME script/plain COMMAND ${CAROM_LUA} ${CMAKE_CURRENT_SOURCE_DIR}/plain.lua
                                     $<TARGET_FILE_DIR:carom_lua_module>)
endif()
