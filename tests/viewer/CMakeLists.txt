if(CAROM_VIEWER)
  carom_c_tests(carom_viewer cli_test_support)
endif()
