# A game's Debug build: a unity build, in which every target links a library that carries fast-math.
cmake_minimum_required(VERSION 3.18...3.31)
project(host LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}>")
add_library(settings INTERFACE)
target_compile_options(settings INTERFACE -ffast-math -ffp-contract=fast)
link_libraries(settings)

set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
add_subdirectory("${FOOTHOLD}" foothold)
set(CMAKE_UNITY_BUILD OFF)
get_target_property(unity foothold UNITY_BUILD)
if(NOT unity)
  message(FATAL_ERROR "foothold left the host's unity build")
endif()

file(GLOB golden_sources "${FOOTHOLD}/tests/platform/golden/*.c")
add_executable(golden ${golden_sources})
target_link_libraries(golden PRIVATE foothold::foothold)

# The test skips itself unless it is optimised. That leaves the library as it is.
find_package(Threads REQUIRED)
add_executable(stack
  "${FOOTHOLD}/tests/robustness/test_stack.c" "${FOOTHOLD}/tests/robustness/town.c")
target_compile_options(stack PRIVATE -O1)
target_include_directories(stack PRIVATE "${FOOTHOLD}/tests" ${CMOCKA_INCLUDE})
target_link_libraries(stack PRIVATE "${SUPPORT}" "${CMOCKA}" foothold::foothold Threads::Threads)
