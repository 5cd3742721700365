# A host project for `./dev cross`. foothold inherits its flags, as it would a game's.
cmake_minimum_required(VERSION 3.18...3.31)
project(golden LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_subdirectory(../../.. foothold)
if(NOT MSVC)
  target_compile_options(foothold PRIVATE -Wall -Wextra -Wconversion -pedantic -Werror)
endif()

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(golden ${sources})
target_link_libraries(golden PRIVATE foothold::foothold)
if(EMSCRIPTEN)
  # Without the second, older Emscripten loads its module with a fetch() that Node 18 refuses.
  target_link_options(golden PRIVATE -sALLOW_MEMORY_GROWTH=1 -sWASM_ASYNC_COMPILATION=0)
endif()
