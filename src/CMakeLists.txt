list(TRANSFORM CAROM_CORE_LAYERS APPEND /*.c OUTPUT_VARIABLE core_patterns)
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS ${core_patterns})
find_package(Threads REQUIRED)

add_library(carom_core STATIC ${core_sources} platform/workers.c)
add_library(carom::carom ALIAS carom_core)
set_target_properties(carom_core PROPERTIES OUTPUT_NAME carom)
carom_source_target(carom_core)
target_compile_options(carom_core PRIVATE -fno-semantic-interposition)
target_compile_definitions(carom_core PRIVATE $<$<BOOL:${CAROM_PORTABLE_SIMD}>:CAROM_PORTABLE_SIMD>)
target_link_libraries(carom_core PUBLIC m Threads::Threads)

file(GLOB core_headers CONFIGURE_DEPENDS include/carom/*.h)
list(FILTER core_headers EXCLUDE REGEX "/record\\.h$")
carom_shared_library(carom_shared carom TARGETS carom_core HEADERS ${core_headers})
add_library(carom::shared ALIAS carom_shared)
target_link_libraries(carom_shared PUBLIC $<$<NOT:$<PLATFORM_ID:Windows>>:m> PRIVATE Threads::Threads)

foreach(target carom_core carom_shared)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  # The headers do arithmetic in the game's own code, which must round as the core does.
  foreach(language C CXX)
    target_compile_options(${target} INTERFACE
                           $<$<COMPILE_LANG_AND_ID:${language},GNU,Clang,AppleClang>:-ffp-contract=off>)
  endforeach()
endforeach()

if(CAROM_APP_LAYERS)
  find_package(PkgConfig REQUIRED)
endif()
foreach(layer IN LISTS CAROM_APP_LAYERS)
  add_subdirectory(${layer})
endforeach()
if(TARGET carom_lua_module)
  add_dependencies(carom_lua_module carom_reader)
endif()
if(WIN32 AND TARGET carom)
  target_sources(carom PRIVATE platform/windows/program.rc)
endif()
if(CMAKE_CROSSCOMPILING AND TARGET carom)
  # The one needs an interpreter of that system's, and the other runs a program that it builds.
  set_target_properties(carom_lua_module carom_reader carom_manual carom_manual_writer
                        PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
