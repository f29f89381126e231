pkg_check_modules(MODEL REQUIRED IMPORTED_TARGET stb jansson>=2.14 expat zlib libzstd)
pkg_check_modules(ASSIMP REQUIRED assimp)
pkg_check_modules(DRACO REQUIRED draco)
find_package(meshoptimizer CONFIG REQUIRED)
# The archive gives just the decoder, where the shared library adds 0.4 ms to every start.
find_library(CAROM_DRACO_LIBRARY NAMES libdraco.a draco HINTS ${DRACO_LIBRARY_DIRS} REQUIRED)
carom_layer(model carom_platform PkgConfig::MODEL meshoptimizer::meshoptimizer
            ${CAROM_DRACO_LIBRARY})
target_include_directories(carom_model SYSTEM PRIVATE ${DRACO_INCLUDE_DIRS})

# Assimp is opened on first use, by the name that linking to it would have recorded.
find_library(CAROM_ASSIMP_LIBRARY assimp HINTS ${ASSIMP_LIBRARY_DIRS} REQUIRED)
file(REAL_PATH ${CAROM_ASSIMP_LIBRARY} assimp_file)
get_filename_component(assimp_name ${assimp_file} NAME)
string(REGEX REPLACE "(\\.[0-9]+)\\.[0-9]+\\.[0-9]+" "\\1" assimp_name ${assimp_name})
get_filename_component(assimp_folder ${assimp_file} DIRECTORY)
target_include_directories(carom_model SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIRS})
# An Assimp from outside the system may need the newer C++ runtime that lies beside it.
if(NOT assimp_folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
  target_link_options(carom_model PUBLIC LINKER:-rpath,${assimp_folder})
endif()
set(assimp_path ${assimp_folder}/${assimp_name})
if(WIN32)
  string(REGEX REPLACE "\\.a$" "" assimp_name ${assimp_name}) # That was its import library.
  set(assimp_path ${assimp_name}) # The DLL lies beside the program.
endif()
target_compile_definitions(carom_model PRIVATE CAROM_ASSIMP_NAME="${assimp_name}"
                                               CAROM_ASSIMP_PATH="${assimp_path}")
set_target_properties(carom_model PROPERTIES CAROM_ASSIMP_NAME ${assimp_name}) # For the package.

# The decoders alone, for the Lua module, whose interpreter cannot be started as one.
add_executable(carom_reader main.c $<TARGET_OBJECTS:carom_model>)
carom_source_target(carom_reader)
target_link_libraries(carom_reader PRIVATE carom_model)
set_target_properties(carom_reader PROPERTIES OUTPUT_NAME carom-reader
                                              RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
