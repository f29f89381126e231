cmake_minimum_required(VERSION 3.22)
file(STRINGS src/include/carom/base.h version REGEX "define CAROM_VERSION ")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(carom VERSION ${version} DESCRIPTION "A Lua-scriptable collision sandbox" LANGUAGES C)

option(CAROM_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(CAROM_WERROR "Treat warnings in the source as errors" OFF)
option(CAROM_PORTABLE_SIMD "Leave out the AVX2 code that is otherwise picked at run time" OFF)
set(CAROM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

include(cmake/layers.cmake)

# Lowest first: a layer includes only those before it.
# The core takes its threads from `platform`, which comes just above `base`.
set(CAROM_CORE_LAYERS base math bvh shape world)
set(CAROM_APP_LAYERS platform model record explore script sandbox host testing viewer cli)
include(cmake/install.cmake)

add_subdirectory(src)

if(CAROM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
