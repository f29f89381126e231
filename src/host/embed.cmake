# Writes OUTPUT, a header that holds the Lua files in FILES. Run with cmake -P.
set(arrays "")
set(rows "")
foreach(file IN LISTS FILES)
  get_filename_component(name ${file} NAME_WE)
  file(READ ${file} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
  string(APPEND arrays "static const unsigned char embedded_${name}[] = {${bytes}0};\n")
  string(APPEND rows "{\"${name}\", embedded_${name}},\n")
endforeach()
file(WRITE ${OUTPUT} "${arrays}static const struct { const char *name; const unsigned char *text; }"
                     " embedded_lua[] = {\n${rows}};\n")
