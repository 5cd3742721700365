# Not find_package: Debian's package has no config file.
find_path(RECAST_INCLUDE_DIR Recast.h PATH_SUFFIXES recastnavigation REQUIRED)
find_library(RECAST_LIBRARY Recast REQUIRED)
find_library(DETOUR_LIBRARY Detour REQUIRED)
find_library(DETOUR_CROWD_LIBRARY DetourCrowd REQUIRED)

add_executable(foothold_crowd main.c walkers.c paths_picture.c navmesh.cpp steering.cpp)
set_target_properties(foothold_crowd PROPERTIES OUTPUT_NAME crowd CXX_STANDARD 17 LINKER_LANGUAGE C)
target_include_directories(foothold_crowd SYSTEM PRIVATE "${RECAST_INCLUDE_DIR}")
target_link_libraries(foothold_crowd PRIVATE foothold_level foothold::foothold
  "${DETOUR_CROWD_LIBRARY}" "${DETOUR_LIBRARY}" "${RECAST_LIBRARY}")
