# Each Lua test here and in scripts/ is run by `carom test`.
file(GLOB tests CONFIGURE_DEPENDS *_test.lua ${PROJECT_SOURCE_DIR}/scripts/*_test.lua)
foreach(test IN LISTS tests)
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${test})
  string(REGEX REPLACE "^tests/|\\.lua$" "" name ${path})
  add_test(NAME ${name} COMMAND carom test --jobs 1 --out ${CMAKE_CURRENT_BINARY_DIR}/failures ${path}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
