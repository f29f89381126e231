carom_c_tests(cli_test_support carom_host)
add_test(NAME sandbox/lua
         COMMAND carom test --out ${CMAKE_CURRENT_BINARY_DIR}/failures tests/sandbox
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
