carom_c_tests()
