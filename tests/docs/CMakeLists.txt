file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
if(CAROM_SANITIZE)
  set(sanitize -fsanitize=${CAROM_SANITIZE})
endif()
foreach(page IN LISTS pages)
  get_filename_component(name ${page} NAME_WE)
  add_test(NAME docs/${name}
           COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/check_page.sh ${page} $<TARGET_FILE:carom>
                   $<TARGET_FILE:carom_game_record> $<TARGET_FILE:carom_core>
                   ${CMAKE_C_COMPILER} ${sanitize})
endforeach()
