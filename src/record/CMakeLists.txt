pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET GLOBAL libzstd)
carom_layer(record carom_platform PkgConfig::ZSTD)

# What a game links to: this layer and the platform, in one library.
add_library(carom_game_record STATIC $<TARGET_OBJECTS:carom_record> $<TARGET_OBJECTS:carom_platform>)
add_library(carom::record ALIAS carom_game_record)
set_target_properties(carom_game_record PROPERTIES OUTPUT_NAME carom-record LINKER_LANGUAGE C)
target_link_libraries(
  carom_game_record PUBLIC carom_core
  PRIVATE $<BUILD_INTERFACE:PkgConfig::ZSTD> $<INSTALL_INTERFACE:zstd> ${CAROM_SYSTEM_LIBRARIES})

# The shared core hides its internals, so those that are needed here come from the static one.
carom_shared_library(carom_shared_record carom-record TARGETS carom_record carom_platform
                     HEADERS ${PROJECT_SOURCE_DIR}/src/include/carom/record.h)
add_library(carom::record_shared ALIAS carom_shared_record)
target_link_libraries(carom_shared_record PUBLIC carom_shared
                      PRIVATE carom_core PkgConfig::ZSTD ${CAROM_SYSTEM_LIBRARIES})
set_target_properties(carom_shared_record PROPERTIES
                      INSTALL_RPATH $<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>)
