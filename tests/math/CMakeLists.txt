pkg_check_modules(QHULL REQUIRED IMPORTED_TARGET qhull_r)
carom_c_tests(PkgConfig::QHULL $<$<BOOL:${MINGW}>:quadmath>)
