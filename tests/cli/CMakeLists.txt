carom_c_tests(carom_record)
target_compile_definitions(
  cli_test_support
  PUBLIC _GNU_SOURCE $<$<TARGET_EXISTS:carom_viewer>:CAROM_HAS_VIEWER>
  PRIVATE CAROM_BUILD_FOLDER="${PROJECT_BINARY_DIR}" CAROM_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
add_dependencies(cli_test_support carom)

if(TARGET carom_viewer)
  add_subdirectory(window)
endif()
