# The program's libraries for Windows, from Debian's source packages, so that both systems run the
# same versions. Only the parts that carom uses are built. SOURCES has a folder for each package.
cmake_minimum_required(VERSION 3.22)
project(carom_libraries C CXX)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_INSTALL_MESSAGE NEVER)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # A variable that is set here overrides a project's option.
set(BUILD_SHARED_LIBS OFF)
# MinGW's own printf and strtod are exact, so Lua's numbers read and print as they do elsewhere.
add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)
add_compile_options(-w)

# library(NAME PATTERN...): builds the files that match, but for those that match `unwanted`.
function(library name)
  list(TRANSFORM ARGN PREPEND ${SOURCES}/)
  file(GLOB_RECURSE sources RELATIVE ${SOURCES} ${ARGN})
  list(FILTER sources EXCLUDE REGEX "${unwanted}")
  list(TRANSFORM sources PREPEND ${SOURCES}/)
  add_library(${name} ${sources})
  install(TARGETS ${name})
endfunction()

# headers(FOLDER TO): installs those under a folder.
function(headers folder to)
  install(DIRECTORY ${folder}/ DESTINATION include/${to} FILES_MATCHING PATTERN *.h PATTERN *.inl)
endfunction()

# package(NAME LIBS [FOLDER]): tells pkg-config of a library, and of its headers' folder.
function(package name libs)
  file(WRITE ${PROJECT_BINARY_DIR}/${name}.pc
       "Name: ${name}\nDescription: ${name}\nVersion: 0\nLibs: -L\${pcfiledir}/.. ${libs}\n"
       "Cflags: -I\${pcfiledir}/../../include -I\${pcfiledir}/../../include/${ARGN}\n")
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION lib/pkgconfig)
endfunction()

foreach(part AUDIO RENDER JOYSTICK HAPTIC HIDAPI POWER SENSOR LOCALE DIRECTX VULKAN OPENGLES SHARED
             TEST)
  set(SDL_${part} OFF CACHE BOOL "")
endforeach()
set(SDL2_DISABLE_SDL2MAIN ON)
add_subdirectory(${SOURCES}/libsdl2 sdl)
install(TARGETS SDL2-static)
headers(${SOURCES}/libsdl2/include SDL2) # Its SDL_config.h is for any build for Windows.
package(sdl2 "-lSDL2 -lgdi32 -lwinmm -limm32 -lole32 -loleaut32 -lversion -luuid -lsetupapi" SDL2)

set(JANSSON_BUILD_DOCS OFF)
set(JANSSON_EXAMPLES OFF)
set(JANSSON_WITHOUT_TESTS ON)
add_subdirectory(${SOURCES}/jansson jansson)

foreach(part BUILD_TOOLS BUILD_EXAMPLES BUILD_TESTS BUILD_DOCS SHARED_LIBS)
  set(EXPAT_${part} OFF)
endforeach()
add_subdirectory(${SOURCES}/expat/expat expat)
# Debian's patches want a value here, which only the other build system gives.
file(APPEND ${PROJECT_BINARY_DIR}/expat/expat_config.h "#undef XML_DTD\n#define XML_DTD 1\n")

add_subdirectory(${SOURCES}/meshoptimizer meshoptimizer)

set(unwanted "/(contrib|examples|test|gz)")
library(z zlib/*.c)
install(FILES ${SOURCES}/zlib/zlib.h ${SOURCES}/zlib/zconf.h TYPE INCLUDE)
package(zlib -lz)

set(unwanted "/(legacy|deprecated|dictBuilder)/")
library(zstd libzstd/lib/*.c)
target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM)
install(FILES ${SOURCES}/libzstd/lib/zstd.h ${SOURCES}/libzstd/lib/zstd_errors.h TYPE INCLUDE)
package(libzstd -lzstd)

set(unwanted "/luac?\\.c")
library(lua lua5.4/src/*.c)
headers(${SOURCES}/lua5.4/src lua)
package(lua5.4 -llua lua)

set(unwanted "/(examples|misc)/")
library(imgui imgui/imgui.cpp imgui/imgui_[dtw]*.cpp imgui/backends/imgui_impl_opengl3.cpp)
target_include_directories(imgui PRIVATE ${SOURCES}/imgui)
headers(${SOURCES}/imgui imgui)
package(imgui "-limgui -limm32" imgui)

# For the tests.
library(qhull_r qhull/src/libqhull_r/*.c)
headers(${SOURCES}/qhull/src/libqhull_r libqhull_r)
package(qhull_r -lqhull_r)
library(cmocka cmocka/src/cmocka.c)
target_include_directories(cmocka PRIVATE ${SOURCES}/cmocka/include)
target_compile_definitions(cmocka PRIVATE HAVE_SIGNAL_H HAVE_INTTYPES_H HAVE_MALLOC_H)
install(FILES ${SOURCES}/cmocka/include/cmocka.h TYPE INCLUDE)
package(cmocka -lcmocka)

# These are all headers, and the same for every system, so this machine's will do.
file(COPY /usr/include/stb /usr/include/cglm /usr/include/utf8cpp/ DESTINATION headers)
set(headers ${PROJECT_BINARY_DIR}/headers)
headers(${headers} .)
file(CONFIGURE OUTPUT stb.c CONTENT "#include <stb/stb_image.h>\n#include <stb/stb_image_write.h>\n")
add_library(stb ${PROJECT_BINARY_DIR}/stb.c)
target_include_directories(stb PRIVATE ${headers})
target_compile_definitions(stb PRIVATE STB_IMAGE_IMPLEMENTATION STB_IMAGE_WRITE_IMPLEMENTATION)
install(TARGETS stb)
package(stb -lstb stb)
package(cglm "")

# Draco's decoder.
set(unwanted "_test|encod|/(animation|io|javascript|material|maya|scene|texture|tools|unity)/")
library(draco draco/src/draco/*.cc)
set(features POINT_CLOUD_COMPRESSION MESH_COMPRESSION NORMAL_ENCODING STANDARD_EDGEBREAKER
             PREDICTIVE_EDGEBREAKER BACKWARDS_COMPATIBILITY)
list(TRANSFORM features REPLACE ".+" "#define DRACO_\\0_SUPPORTED\n")
string(CONCAT features ${features})
file(CONFIGURE OUTPUT ${headers}/draco/draco_features.h CONTENT ${features})
target_include_directories(draco PRIVATE ${SOURCES}/draco/src ${headers})
set_target_properties(draco PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 20)
headers(${SOURCES}/draco/src/draco draco)
package(draco -ldraco)

# Assimp's FBX reader, as a DLL, since the program opens it only when it is needed.
set(BUILD_SHARED_LIBS ON)
set(unwanted "Export|ZipArchive")
set(folders Common CApi Material AssetLib/FBX)
list(TRANSFORM folders REPLACE ".+" "assimp/code/\\0/*.cpp")
library(assimp ${folders} assimp/code/PostProcessing/ArmaturePopulate.cpp
        assimp/code/PostProcessing/ValidateDataStructure.cpp
        assimp/code/PostProcessing/ProcessHelper.cpp)
file(READ ${SOURCES}/assimp/code/Common/ImporterRegistry.cpp importers)
file(READ ${SOURCES}/assimp/code/Common/PostStepRegistry.cpp steps)
string(REGEX MATCHALL "ASSIMP_BUILD_NO_[A-Z0-9a-z_]+" left_out "${importers} ${steps}")
list(FILTER left_out EXCLUDE REGEX "FBX|ARMATURE|VALIDATE") # It does not compile without the two.
target_compile_definitions(assimp PRIVATE ${left_out} ASSIMP_BUILD_NO_EXPORT ASSIMP_BUILD_NO_OWN_ZLIB
                                          ASSIMP_BUILD_DLL_EXPORT)
foreach(part MAJOR MINOR PATCH)
  set(ASSIMP_VERSION_${part} 0)
endforeach()
set(ASSIMP_PACKAGE_VERSION 0)
set(GIT_COMMIT_HASH 0)
configure_file(${SOURCES}/assimp/revision.h.in revision.h)
configure_file(${SOURCES}/assimp/include/assimp/config.h.in ${headers}/assimp/config.h)
target_include_directories(assimp PRIVATE ${SOURCES}/assimp ${SOURCES}/assimp/include
                           ${SOURCES}/assimp/code ${SOURCES}/zlib ${headers} ${PROJECT_BINARY_DIR})
target_link_libraries(assimp PRIVATE z)
target_link_options(assimp PRIVATE -s)
headers(${SOURCES}/assimp/include .)
package(assimp -lassimp)
