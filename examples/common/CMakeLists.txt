# foothold_level reads level files. It links no build of the library, so a test may choose one.

# Not find_package: assimp's config file needs its private dependencies installed.
find_path(ASSIMP_INCLUDE_DIR assimp/cimport.h REQUIRED)
find_library(ASSIMP_LIBRARY NAMES assimp assimp-vc143-mt assimp-vc142-mt REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h REQUIRED)
find_library(TINYGLTF_LIBRARY tinygltf)
find_package(TIFF REQUIRED)

add_library(foothold_stb STATIC stb.c)
target_include_directories(foothold_stb SYSTEM PUBLIC "${STB_INCLUDE_DIR}")
target_compile_options(foothold_stb PRIVATE -w)
if(UNIX)
  target_link_libraries(foothold_stb PUBLIC m)
endif()

add_library(foothold_level STATIC command_line.c level.c level_file.c level_hint.c
  level_soup.c level_assimp.cpp level_gltf.cpp level_obj.c
  level_heightmap.c level_image.c level_raw.c level_tiff.c)
target_include_directories(foothold_level PUBLIC . "${PROJECT_SOURCE_DIR}/include")
target_include_directories(foothold_level SYSTEM PRIVATE
  "${ASSIMP_INCLUDE_DIR}" "${TINYGLTF_INCLUDE_DIR}")
target_link_libraries(foothold_level PUBLIC foothold_stb PRIVATE "${ASSIMP_LIBRARY}" TIFF::TIFF)
set_target_properties(foothold_level PROPERTIES CXX_STANDARD 17)

# Debian compiles tinygltf, and other sources ship only its header.
if(TINYGLTF_LIBRARY)
  target_link_libraries(foothold_level PRIVATE "${TINYGLTF_LIBRARY}")
else()
  target_compile_definitions(foothold_level PRIVATE TINYGLTF_IMPLEMENTATION)
endif()

# Only MSVC's C library lacks getopt_long. vcpkg has it as getopt.
if(MSVC)
  find_path(GETOPT_INCLUDE_DIR getopt.h REQUIRED)
  find_library(GETOPT_LIBRARY getopt REQUIRED)
  target_include_directories(foothold_level SYSTEM PRIVATE "${GETOPT_INCLUDE_DIR}")
  target_link_libraries(foothold_level PRIVATE "${GETOPT_LIBRARY}")
endif()
