# A sanitized library cannot be linked as a user would link it, and the rest compile carom afresh.
if(NOT CAROM_INSTALL OR CAROM_SANITIZE)
  return()
endif()
carom_c_tests(cli_test_support)
foreach(test install_package_test install_embedding_test)
  add_dependencies(${test} carom_manual carom_lua_module carom_game_record carom_shared_record)
endforeach()
set_tests_properties(install/source_test PROPERTIES LABELS slow PROCESSORS 2)
