pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(ASSIMP REQUIRED assimp)
carom_layer(model carom_platform PkgConfig::STB ${CMAKE_DL_LIBS})

# Assimp is opened on first use, by the name that linking to it would have recorded.
find_library(CAROM_ASSIMP_LIBRARY assimp HINTS ${ASSIMP_LIBRARY_DIRS} REQUIRED)
file(REAL_PATH ${CAROM_ASSIMP_LIBRARY} assimp_file)
get_filename_component(assimp_name ${assimp_file} NAME)
string(REGEX REPLACE "(\\.[0-9]+)\\.[0-9]+\\.[0-9]+" "\\1" assimp_name ${assimp_name})
get_filename_component(assimp_folder ${assimp_file} DIRECTORY)
target_include_directories(carom_model SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIRS})
target_compile_definitions(carom_model PRIVATE CAROM_ASSIMP_NAME="${assimp_name}"
                                               CAROM_ASSIMP_FOLDER="${assimp_folder}")

# AddressSanitizer looks for the C++ runtime only at start-up, and Assimp throws exceptions.
if(CAROM_SANITIZE)
  target_link_libraries(carom_model PUBLIC -Wl,--push-state,--no-as-needed,-lstdc++,--pop-state)
endif()
