# The plain build knows these sources, so that they are linted, but does not build them.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(carom_bench_workloads OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(carom_bench_workloads PUBLIC carom_test_support)
target_compile_definitions(carom_bench_workloads PRIVATE BENCH_PROGRAM="${PROJECT_BINARY_DIR}/carom")
foreach(layer model record script host testing viewer)
  if(TARGET carom_${layer})
    target_link_libraries(carom_bench_workloads PUBLIC carom_${layer})
  endif()
endforeach()

option(CAROM_BENCH "Build the benchmarks, which need Bullet, Embree and FCL" OFF)
set(CAROM_JOLT_PREFIX "" CACHE PATH "Where Jolt is installed, for the benchmarks")
if(NOT CAROM_BENCH)
  return()
endif()

enable_language(CXX)
set(CMAKE_CXX_EXTENSIONS OFF) # Puts -std on the command line, where clang-tidy sees it.
pkg_check_modules(BULLET REQUIRED IMPORTED_TARGET bullet)
find_package(embree 3 REQUIRED)
find_package(fcl REQUIRED)
find_package(Jolt QUIET PATHS ${CAROM_JOLT_PREFIX})

add_executable(carom_bench peers/bullet.cpp peers/embree.cpp peers/fcl.cpp)
target_link_libraries(carom_bench PRIVATE carom_bench_workloads PkgConfig::BULLET embree fcl)
add_dependencies(carom_bench carom)

if(Jolt_FOUND)
  # Jolt's headers must see the definitions that the library was built with, those of its
  # Distribution configuration, and not the profiler and debug renderer that Release asks for.
  get_target_property(definitions Jolt::Jolt INTERFACE_COMPILE_DEFINITIONS)
  list(FILTER definitions EXCLUDE REGEX "JPH_DEBUG_RENDERER|JPH_PROFILE_ENABLED")
  set_target_properties(Jolt::Jolt PROPERTIES INTERFACE_COMPILE_DEFINITIONS "${definitions}")
  add_library(carom_bench_jolt OBJECT peers/jolt.cpp peers/jolt_scene.cpp)
  target_link_libraries(carom_bench_jolt PRIVATE Jolt::Jolt carom_test_support)
  target_link_libraries(carom_bench PRIVATE carom_bench_jolt)
  target_compile_definitions(carom_bench_workloads PRIVATE BENCH_HAS_JOLT)
endif()
