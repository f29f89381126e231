# Writes OUTPUT, the C file behind embedded.h, from the files SHADERS and FONT.
function(embed name path)
  set(bytes "")
  if(path)
    file(READ ${path} bytes HEX)
  endif()
  string(LENGTH "${bytes}" digits)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  file(APPEND ${OUTPUT} "const char carom_${name}[] = \"${bytes}\";\n"
                        "const int carom_${name}_size = ${digits} / 2;\n")
endfunction()

file(WRITE ${OUTPUT} "")
foreach(shader IN LISTS SHADERS)
  get_filename_component(name ${shader} NAME)
  string(REPLACE . _ name ${name})
  embed(${name} ${shader})
endforeach()
embed(font "${FONT}")
