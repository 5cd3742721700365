# A C host that fetches foothold from a git URL, and has a cglm target of its own.
cmake_minimum_required(VERSION 3.18...3.31)
project(host LANGUAGES C)

add_library(cglm INTERFACE)
target_include_directories(cglm INTERFACE "${CGLM}")

include(FetchContent)
FetchContent_Declare(foothold GIT_REPOSITORY "${URL}" GIT_TAG origin/snapshot)
FetchContent_MakeAvailable(foothold)
if(DEFINED CGLM_INCLUDE_DIR)
  message(FATAL_ERROR "foothold looked for another cglm than the host's")
endif()

add_executable(host ../host.c)
target_link_libraries(host PRIVATE foothold::foothold)
