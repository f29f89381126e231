carom_c_tests(carom_record)
