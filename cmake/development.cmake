# Settings for a build of foothold by itself. A host's build never reads this file.

set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# One folder for every program, which on Windows also puts the DLL beside them.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

# The option exists only here, so that no host's build can abort.
option(FOOTHOLD_ASSERTIONS "Check the library's own invariants, and abort if one fails" OFF)

set(FOOTHOLD_TESTED_SIMD best baseline none CACHE STRING
  "The instruction-set levels that the tests run at; each costs a build of the library")

if(MSVC)
  add_compile_options(/W3)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
else()
  add_compile_options(-Wall -Wextra)
endif()

# The tests are on by default only where they can be built, so that the library alone needs none
# of their packages.
if(NOT DEFINED FOOTHOLD_BUILD_TESTS AND NOT CMAKE_CROSSCOMPILING)
  find_path(CMOCKA_INCLUDE_DIR cmocka.h)
  find_path(ASSIMP_INCLUDE_DIR assimp/cimport.h)
  find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb)
  find_path(TIFF_INCLUDE_DIR tiff.h)
  find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h)
  if(CMOCKA_INCLUDE_DIR AND ASSIMP_INCLUDE_DIR AND STB_INCLUDE_DIR AND TIFF_INCLUDE_DIR
     AND TINYGLTF_INCLUDE_DIR)
    set(foothold_can_test ON)
  else()
    message(STATUS "foothold: the tests are off, since they need "
      "cmocka, assimp, tinygltf, libtiff and stb")
  endif()
endif()
