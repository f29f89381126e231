file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/(main|manual|no_viewer/viewer)\\.c$")
add_library(carom_cli STATIC ${sources})
carom_source_target(carom_cli)

file(GLOB project_files CONFIGURE_DEPENDS commands/project/* ${PROJECT_SOURCE_DIR}/types/*.lua)
carom_embed(carom_cli project_files.h ${project_files})

add_library(carom_no_viewer STATIC no_viewer/viewer.c)
carom_source_target(carom_no_viewer)
target_link_libraries(carom_no_viewer PUBLIC carom_record)

if(TARGET carom_viewer)
  target_link_libraries(carom_cli PUBLIC carom_testing carom_viewer)
else()
  target_link_libraries(carom_cli PUBLIC carom_testing carom_no_viewer)
endif()

add_executable(carom main.c)
carom_source_target(carom)
target_link_libraries(carom PRIVATE carom_cli)
set_target_properties(carom PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(carom_manual_writer manual.c)
carom_source_target(carom_manual_writer)
target_link_libraries(carom_manual_writer PRIVATE carom_cli)
set(manual ${PROJECT_BINARY_DIR}/carom.1 ${PROJECT_BINARY_DIR}/carom.bash)
add_custom_command(OUTPUT ${manual} COMMAND carom_manual_writer ${manual} DEPENDS carom_manual_writer)
add_custom_target(carom_manual ALL DEPENDS ${manual})
