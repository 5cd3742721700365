# The benchmark needs POSIX clocks and threads. A peer that is not found is left out.
find_package(Threads REQUIRED)
find_package(embree 4 CONFIG QUIET)
find_package(Jolt CONFIG QUIET)

file(GLOB sources CONFIGURE_DEPENDS harness/*.c scenes/*.c sections/*.c)
add_executable(foothold_bench main.c ${sources} peers/foothold.c peers/loop.c peers/roster.c)
target_include_directories(foothold_bench PRIVATE .)
target_compile_features(foothold_bench PRIVATE c_std_11)
target_compile_definitions(foothold_bench PRIVATE _POSIX_C_SOURCE=200809L
  BENCH_COMPILER="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}, $<CONFIG>")
target_link_libraries(foothold_bench PRIVATE foothold::foothold foothold_level Threads::Threads m)

if(embree_FOUND)
  target_sources(foothold_bench PRIVATE peers/embree.c)
  target_compile_definitions(foothold_bench PRIVATE BENCH_EMBREE)
  target_link_libraries(foothold_bench PRIVATE embree)
else()
  message(STATUS "Embree 4 was not found: the benchmark will skip it")
endif()

if(Jolt_FOUND)
  # A target of its own, because Jolt::Jolt passes -mavx2 on.
  enable_language(CXX)
  add_library(foothold_bench_jolt STATIC peers/jolt.cpp peers/jolt_character.cpp)
  target_include_directories(foothold_bench_jolt PRIVATE .)
  target_compile_features(foothold_bench_jolt PRIVATE cxx_std_20)
  # In Release, Jolt::Jolt defines two features that conda-forge's library was built without.
  target_compile_options(foothold_bench_jolt PRIVATE
    -UJPH_PROFILE_ENABLED -UJPH_DEBUG_RENDERER -DNDEBUG -fno-rtti)
  target_link_libraries(foothold_bench_jolt PRIVATE Jolt::Jolt foothold::foothold)
  target_compile_definitions(foothold_bench PRIVATE BENCH_JOLT)
  target_link_libraries(foothold_bench PRIVATE foothold_bench_jolt)
else()
  message(STATUS "Jolt was not found: the benchmark will skip it")
endif()

set(FOOTHOLD_BOX3D_SOURCE "" CACHE PATH "A copy of Box3D's source, to time its sweeps too")
if(FOOTHOLD_BOX3D_SOURCE)
  if(NOT EXISTS "${FOOTHOLD_BOX3D_SOURCE}/include/box3d/collision.h")
    message(FATAL_ERROR "FOOTHOLD_BOX3D_SOURCE is no copy of Box3D: ${FOOTHOLD_BOX3D_SOURCE}")
  endif()
  # Built with its own flags, and without foothold's warnings.
  add_subdirectory("${FOOTHOLD_BOX3D_SOURCE}" box3d EXCLUDE_FROM_ALL)
  target_compile_options(box3d PRIVATE -w)
  target_sources(foothold_bench PRIVATE peers/box3d.c)
  target_include_directories(foothold_bench SYSTEM PRIVATE "${FOOTHOLD_BOX3D_SOURCE}/include")
  target_compile_definitions(foothold_bench PRIVATE BENCH_BOX3D)
  target_link_libraries(foothold_bench PRIVATE box3d)
endif()

# conda-forge's peers need the newer C++ runtime that lies beside them.
find_library(FOOTHOLD_PEER_RUNTIME libstdc++.so.6 PATHS "${embree_DIR}/../.." "${Jolt_DIR}/../.."
  NO_DEFAULT_PATH)
mark_as_advanced(FOOTHOLD_PEER_RUNTIME)
if(FOOTHOLD_PEER_RUNTIME)
  target_link_libraries(foothold_bench PRIVATE "${FOOTHOLD_PEER_RUNTIME}")
endif()

# Nothing here depends on time: the run fails if the answers of the libraries disagree.
if(FOOTHOLD_BUILD_TESTS)
  add_test(NAME bench_answers COMMAND foothold_bench --quick --rounds 1 --mesh terrain_32k,grid_32k
    --only build,load,ground,lone,heights,coherent,grid-coherent,world-batch,leaks,grids,rays,sweeps,box-sweeps,hulls,overlap,characters,frame,motion,memory)
endif()
