# Each Lua test here and in scripts/ is run by `carom test`.
file(GLOB tests CONFIGURE_DEPENDS *_test.lua ${PROJECT_SOURCE_DIR}/scripts/*_test.lua)
if(CAROM_SANITIZE)
  # These play other tests' scenes, longer or turned, and their results are the same in every build.
  list(FILTER tests EXCLUDE REGEX "(_soak|/turned)_test\\.lua$")
endif()
if(EXISTS ${PROJECT_SOURCE_DIR}/../shared/models)
  set(allow_models --allow ../shared/models)
endif()
foreach(test IN LISTS tests)
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${test})
  string(REGEX REPLACE "^tests/|\\.lua$" "" name ${path})
  add_test(NAME ${name}
           COMMAND carom test --jobs 1 --out ${CMAKE_CURRENT_BINARY_DIR}/failures ${allow_models} ${path}
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endforeach()
