# For find_package(carom), which gives carom::carom and carom::record, and as shared libraries
# carom::shared and carom::record_shared.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/carom-targets.cmake)
