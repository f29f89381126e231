# Lists the functions that HEADERS declare in OUTPUT, in the linker's form that its suffix names.
foreach(header IN LISTS HEADERS)
  file(READ ${header} text)
  # A declaration starts a line, and an inline function's starts with "static".
  string(REGEX MATCHALL "\n([a-z_][a-z0-9_ *]*[ *])?carom_[a-z0-9_]+\\(" declarations "${text}")
  list(FILTER declarations EXCLUDE REGEX "^\n(static|typedef) ")
  list(TRANSFORM declarations REPLACE "^.*[\n *](carom_[a-z0-9_]+)\\($" "\\1")
  list(APPEND names ${declarations})
endforeach()

if(OUTPUT MATCHES "\\.def$")
  list(JOIN names "\n" names)
  file(WRITE ${OUTPUT} "EXPORTS\n${names}\n")
elseif(OUTPUT MATCHES "\\.exp$")
  list(JOIN names "\n_" names)
  file(WRITE ${OUTPUT} "_${names}\n")
else()
  file(WRITE ${OUTPUT} "{ global: ${names}; local: *; };\n")
endif()
