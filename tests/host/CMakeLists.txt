carom_c_tests(cli_test_support carom_host)
add_test(NAME host/lua COMMAND carom test --out ${CMAKE_CURRENT_BINARY_DIR}/failures tests/host
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
