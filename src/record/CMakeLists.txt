pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
carom_layer(record carom_platform PkgConfig::ZSTD)
