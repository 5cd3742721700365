# A C host that finds an installed foothold.
cmake_minimum_required(VERSION 3.18...3.31)
project(host LANGUAGES C)

find_package(foothold 2.0 REQUIRED NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH)

add_executable(host ../host.c)
target_link_libraries(host PRIVATE foothold::foothold)
