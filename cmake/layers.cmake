# The settings that every target shares.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A fused multiply-add rounds once, not twice, so allowing it would give each machine its own bits.
add_compile_options(-ffp-contract=off -fno-math-errno)

if(MINGW)
  # MinGW's own printf and strtod are exact, so numbers read and print as they do elsewhere.
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)
  add_compile_options($<$<COMPILE_LANGUAGE:C>:-include${PROJECT_SOURCE_DIR}/src/platform/windows/prelude.h>)
  add_link_options(LINKER:--stack,8388608) # As much as Linux gives.
  # GCC does not align the stack for AVX on Windows, and yet spills to it as if it did.
  add_compile_options($<$<COMPILE_LANG_AND_ID:C,GNU>:-Wa,-muse-unaligned-vector-move>)
endif()

if(CAROM_SANITIZE)
  add_compile_options(-fsanitize=${CAROM_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${CAROM_SANITIZE})
endif()

# Gives a target of the product its include path and its warnings.
function(carom_source_target target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wconversion -Wshadow
                                           $<$<BOOL:${CAROM_WERROR}>:-Werror>)
endfunction()

# Makes the static library carom_<name> from the sources in the current folder, linked to the
# libraries that follow the name.
function(carom_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.c$")
  add_library(carom_${name} STATIC ${sources})
  carom_source_target(carom_${name})
  target_link_libraries(carom_${name} PUBLIC ${ARGN})
endfunction()

# Builds the generated headers alone, for the linter. A target that makes one adds itself here.
add_custom_target(carom_generated)

# Makes a shared library of the objects of some targets. It exports only the functions that the
# headers declare.
function(carom_shared_library target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "TARGETS;HEADERS")
  list(TRANSFORM arg_TARGETS REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
  if(WIN32)
    set(exports ${CMAKE_CURRENT_BINARY_DIR}/${name}.def)
  elseif(APPLE)
    set(exports ${CMAKE_CURRENT_BINARY_DIR}/${name}.exp)
    set(option LINKER:-exported_symbols_list,${exports})
  else()
    set(exports ${CMAKE_CURRENT_BINARY_DIR}/${name}.map)
    set(option LINKER:--version-script=${exports})
  endif()
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.cmake)
  add_custom_command(OUTPUT ${exports} DEPENDS ${script} ${arg_HEADERS} VERBATIM
                     COMMAND ${CMAKE_COMMAND} "-DHEADERS=${arg_HEADERS}" -DOUTPUT=${exports} -P ${script})
  add_library(${target} SHARED ${arg_TARGETS} ${exports})
  target_link_options(${target} PRIVATE ${option})
  # Before 1.0, any minor release may change a struct.
  set_target_properties(
    ${target} PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE C LINK_DEPENDS ${exports}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT CAROM_INSTALL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()
