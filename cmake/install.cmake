# Which parts are built, and how they are installed and packaged. A project that takes carom in by
# FetchContent or add_subdirectory gets the core alone, and so needs none of the libraries.
option(CAROM_PROGRAM "Build the program, and with it the Lua module" ${PROJECT_IS_TOP_LEVEL})
option(CAROM_VIEWER "Give the program its viewer, which needs SDL, OpenGL and Dear ImGui" ON)
option(CAROM_LUA_MODULE "Build the Lua module even without the program" OFF)
option(CAROM_INSTALL "Add the rules for cmake --install" ${PROJECT_IS_TOP_LEVEL})

if(NOT CAROM_PROGRAM)
  list(REMOVE_ITEM CAROM_APP_LAYERS record sandbox host testing viewer cli)
  if(NOT CAROM_LUA_MODULE)
    set(CAROM_APP_LAYERS "")
  endif()
elseif(NOT CAROM_VIEWER)
  list(REMOVE_ITEM CAROM_APP_LAYERS viewer)
endif()
if(CAROM_APP_LAYERS)
  enable_language(CXX) # For Draco, whose interface is C++.
endif()
if(NOT CAROM_PROGRAM)
  set(CAROM_TESTS OFF) # They drive the program.
endif()

if(NOT CAROM_INSTALL)
  return()
endif()
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

function(carom_install_core)
  set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/carom)
  set_target_properties(carom_core PROPERTIES EXPORT_NAME carom)
  install(TARGETS carom_core EXPORT carom-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY src/include/carom TYPE INCLUDE)
  install(EXPORT carom-targets NAMESPACE carom:: DESTINATION ${package_folder})
  write_basic_package_version_file(carom-config-version.cmake COMPATIBILITY SameMajorVersion)
  install(FILES cmake/carom-config.cmake ${PROJECT_BINARY_DIR}/carom-config-version.cmake
          DESTINATION ${package_folder})

  # Relative to the file itself, so that the tree works wherever it is put.
  file(RELATIVE_PATH to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
       ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(cmake/carom.pc.in carom.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/carom.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

function(carom_install_program)
  install(TARGETS carom)
  install(FILES ${PROJECT_BINARY_DIR}/carom.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES ${PROJECT_BINARY_DIR}/carom.bash RENAME carom
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(DIRECTORY docs/ TYPE DOC)
  install(DIRECTORY assets scripts types DESTINATION ${CMAKE_INSTALL_DATADIR}/carom OPTIONAL)
endfunction()

function(carom_package)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The carom authors")
  set(CPACK_PACKAGE_DESCRIPTION "It answers what touches what, when, and where it stops.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # These are opened at run time, so the search for linked libraries misses them.
  get_target_property(assimp_name carom_model CAROM_ASSIMP_NAME)
  string(REPLACE ".so." "" CPACK_DEBIAN_PACKAGE_DEPENDS ${assimp_name})
  if(TARGET carom_viewer)
    set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libegl1, libegl-mesa0, libgl1, libgl1-mesa-dri")
  endif()
  include(CPack)
endfunction()

function(carom_install)
  carom_install_core()
  if(TARGET carom_lua_module)
    install(TARGETS carom_lua_module carom_reader DESTINATION ${CMAKE_INSTALL_LIBDIR}/lua/5.4)
  endif()
  if(CAROM_PROGRAM)
    carom_install_program()
  endif()
  if(CAROM_PROGRAM AND PROJECT_IS_TOP_LEVEL)
    carom_package()
  endif()
endfunction()

cmake_language(DEFER CALL carom_install) # Once the targets exist.
