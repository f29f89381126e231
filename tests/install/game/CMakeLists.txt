cmake_minimum_required(VERSION 3.22)
project(game LANGUAGES CXX)
find_package(carom 0.1 REQUIRED)

add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wold-style-cast -Werror)
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON) # So that a warning in carom's headers counts.
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_STANDARD 11)

add_executable(game game.cpp)
target_link_libraries(game PRIVATE carom::record)
add_executable(game_shared game.cpp)
target_link_libraries(game_shared PRIVATE carom::record_shared)
