cmake_minimum_required(VERSION 3.26)
project(ponor_example LANGUAGES C)

find_package(ponor 0.1 REQUIRED)
add_executable(cave cave.c)
target_link_libraries(cave PRIVATE ponor::ponor)
