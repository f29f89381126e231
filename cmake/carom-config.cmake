# For find_package(carom), which gives the target carom::carom.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/carom-targets.cmake)
