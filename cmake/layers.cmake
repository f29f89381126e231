# The settings that every target shares.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A fused multiply-add rounds once, not twice, so allowing it would give each machine its own bits.
add_compile_options(-ffp-contract=off -fno-math-errno)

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
