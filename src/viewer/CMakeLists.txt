if(NOT CAROM_VIEWER)
  return()
endif()

enable_language(CXX)
pkg_check_modules(VIEWER REQUIRED IMPORTED_TARGET sdl2 imgui stb cglm)

find_program(CAROM_GLAD glad REQUIRED)
set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(
  OUTPUT ${glad}/src/gl.c ${glad}/include/glad/gl.h
  COMMAND ${CAROM_GLAD} --quiet --reproducible --api gl:core=3.3 --extensions GL_KHR_debug
          --out-path ${glad} c
  COMMENT "Generating the OpenGL loader")
add_custom_target(carom_glad_sources DEPENDS ${glad}/src/gl.c)
add_dependencies(carom_generated carom_glad_sources)

set(font_folders /usr/share/fonts /usr/local/share/fonts)
set(font_suffixes truetype/dejavu dejavu dejavu-sans-fonts TTF truetype)
find_file(CAROM_FONT DejaVuSans.ttf PATHS ${font_folders} PATH_SUFFIXES ${font_suffixes}
          DOC "The TrueType font that is built into the viewer")
set(font ${CMAKE_CURRENT_BINARY_DIR}/font.ttf)
if(CAROM_FONT)
  configure_file(${CAROM_FONT} ${font} COPYONLY)
else()
  message(WARNING "DejaVuSans.ttf was not found, so the viewer gets a small pixel font. "
                  "Install fonts-dejavu-core, or set CAROM_FONT.")
  file(CONFIGURE OUTPUT ${font} CONTENT "")
endif()

add_library(carom_viewer_generated STATIC ${glad}/src/gl.c)
target_include_directories(carom_viewer_generated SYSTEM PUBLIC ${glad}/include)
add_dependencies(carom_viewer_generated carom_glad_sources)

# C++ is enabled only in this folder, so programs are linked as C and must be told of its library.
carom_layer(viewer carom_host carom_viewer_generated PkgConfig::VIEWER ${CMAKE_DL_LIBS}
            $<IF:$<PLATFORM_ID:Darwin>,c++,stdc++>)
file(GLOB shaders CONFIGURE_DEPENDS render/shaders/*)
carom_embed(carom_viewer embedded_shaders.h ${shaders})
carom_embed(carom_viewer embedded_font.h ${font})
target_compile_options(carom_viewer PRIVATE
                       $<$<COMPILE_LANGUAGE:CXX>:-std=c++17 -fno-exceptions -fno-rtti>)
# This one check needs the sanitizer's C++ library, which a program linked as C does not get.
target_compile_options(carom_viewer PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,Clang>:-fno-sanitize=function>)
