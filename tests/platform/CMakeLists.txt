carom_c_tests(carom_platform)
if(CMAKE_CROSSCOMPILING AND NOT WIN32)
  set_tests_properties(platform/process_test PROPERTIES DISABLED ON) # QEMU starts no child.
endif()
