cmake_minimum_required(VERSION 3.18...3.31)

# The version is written once, in the header.
file(STRINGS include/foothold/base.h foothold_version REGEX "^#define FH_VERSION_")
list(TRANSFORM foothold_version REPLACE "[^0-9]" "")
list(JOIN foothold_version . foothold_version)

# Before project(), which would choose Debug for MSVC.
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}" foothold_top_level)
if(foothold_top_level AND NOT CMAKE_BUILD_TYPE AND NOT DEFINED ENV{CMAKE_BUILD_TYPE})
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

project(foothold VERSION ${foothold_version} LANGUAGES C
  DESCRIPTION "Heights, rays, sweeps and a character controller for games")

# Inside a host's build, nothing is set here but on foothold's own target.
set(foothold_can_test OFF)
if(foothold_top_level)
  include(cmake/development.cmake)
endif()

set(FOOTHOLD_SIMD best CACHE STRING
  "Instruction sets: best (adds AVX2, chosen at run time), baseline (SSE2 or NEON) or none")
set_property(CACHE FOOTHOLD_SIMD PROPERTY STRINGS best baseline none)
option(FOOTHOLD_SHARED "Build a shared library instead of a static one" OFF)
option(FOOTHOLD_OPTIMIZE_DEBUG "Optimise the library in Debug builds too" ON)
option(FOOTHOLD_INSTALL "Add the install and package rules" ${foothold_top_level})
option(FOOTHOLD_BUILD_TESTS "Build the tests (cmocka, level readers)" ${foothold_can_test})
option(FOOTHOLD_BUILD_EXAMPLES "Build the examples" ${foothold_top_level})
option(FOOTHOLD_BUILD_TOOLS "Build survey (level readers: assimp, tinygltf, libtiff, stb)" OFF)
option(FOOTHOLD_BUILD_BENCH "Build the benchmark (level readers; Embree and Jolt if found)" OFF)
option(FOOTHOLD_BUILD_PLAYGROUND "Build the playground (SDL2, OpenGL, level readers)" OFF)
option(FOOTHOLD_BUILD_FUZZERS "Build the fuzz targets (clang's libFuzzer)" OFF)

include(cmake/cglm.cmake)
include(cmake/library.cmake)

if(FOOTHOLD_SHARED)
  foothold_add_library(foothold ${FOOTHOLD_SIMD} SHARED)
else()
  foothold_add_library(foothold ${FOOTHOLD_SIMD} STATIC)
endif()
add_library(foothold::foothold ALIAS foothold)

if(FOOTHOLD_BUILD_TESTS OR FOOTHOLD_BUILD_BENCH)
  foothold_add_simd_variants()
endif()
if(FOOTHOLD_BUILD_TESTS OR FOOTHOLD_BUILD_TOOLS OR FOOTHOLD_BUILD_BENCH
   OR FOOTHOLD_BUILD_PLAYGROUND)
  # Two of the level readers are C++. The programs are still linked as C, with C's flags.
  enable_language(CXX)
  set(CMAKE_CXX_LINKER_PREFERENCE_PROPAGATES OFF)
  add_subdirectory(examples/common)
endif()
if(FOOTHOLD_BUILD_TESTS OR FOOTHOLD_BUILD_FUZZERS)
  include(cmake/cmocka.cmake)
endif()

if(FOOTHOLD_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples/recipes)
endif()
if(FOOTHOLD_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
if(FOOTHOLD_BUILD_TOOLS)
  add_subdirectory(examples/survey)
endif()
if(FOOTHOLD_BUILD_PLAYGROUND)
  add_subdirectory(examples/playground)
endif()
if(FOOTHOLD_BUILD_FUZZERS)
  add_subdirectory(tests/fuzz)
endif()
if(FOOTHOLD_BUILD_BENCH)
  add_subdirectory(bench)
endif()
if(FOOTHOLD_INSTALL)
  include(cmake/install.cmake)
endif()
