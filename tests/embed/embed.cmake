# Builds and runs the host project in the folder WAY, from a copy in a temporary folder. That
# folder stays behind after a failure.
cmake_minimum_required(VERSION 3.18...3.31)

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${scratch}"
    RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE errors)
  if(NOT status EQUAL 0)
    list(JOIN ARGN " " command)
    message(NOTICE "${output}${errors}")
    message(FATAL_ERROR "In ${scratch}, this failed: ${command}")
  endif()
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(build source binary)
  run(${CMAKE_COMMAND} -S "${source}" -B ${binary} -G "${GENERATOR}" "-DCMAKE_C_COMPILER=${CC}"
    "-DCMAKE_CXX_COMPILER=${CXX}" --no-warn-unused-cli ${ARGN})
  run(${CMAKE_COMMAND} --build ${binary} --config Debug)
endfunction()

# Only the game needs an optimised library, which takes several times as long to compile.
function(build_and_run_host binary)
  build(${WAY} ${binary} -DFOOTHOLD_OPTIMIZE_DEBUG=OFF ${ARGN})
  run(${CMAKE_CTEST_COMMAND} --build-and-test ${WAY} ${binary} --build-generator "${GENERATOR}"
    --build-nocmake --build-noclean --build-config Debug --test-command host)
endfunction()

# A source tree like cglm's, as FetchContent would download it.
function(copy_cglm)
  file(COPY "${CGLM}/cglm" DESTINATION "${scratch}/cglm/include")
  file(WRITE "${scratch}/cglm/CMakeLists.txt" "message(FATAL_ERROR \"cglm's own build was run\")")
endfunction()

# No package can be found here, so the build needs no cmocka and has to fetch cglm.
function(embed_subdirectory)
  copy_cglm()
  build_and_run_host(build "-DFOOTHOLD=${FOOTHOLD}"
    "-DFETCHCONTENT_SOURCE_DIR_FOOTHOLD_CGLM=${scratch}/cglm")
  run(${CMAKE_COMMAND} --install build --config Debug --prefix "${scratch}/prefix")
  file(GLOB_RECURSE installed RELATIVE "${scratch}/prefix" "${scratch}/prefix/*")
  if(NOT installed MATCHES "^bin/host[.a-z]*$")
    message(FATAL_ERROR "The host should install only itself, not: ${installed}")
  endif()
endfunction()

# From a repository of the files as they are now, committed or not.
function(embed_fetch)
  copy_cglm()
  foreach(part IN ITEMS CMakeLists.txt cmake include src)
    file(COPY "${FOOTHOLD}/${part}" DESTINATION "${scratch}/repository")
  endforeach()
  # A git hook sets these, and they would send the commands to the checkout's own repository.
  foreach(variable IN ITEMS GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE)
    unset(ENV{${variable}})
  endforeach()
  set(git "${GIT}" -C repository -c user.name=test -c user.email=test@example.invalid)
  run(${git} init)
  run(${git} add .)
  run(${git} commit --no-gpg-sign --message snapshot)
  run(${git} branch snapshot)
  build_and_run_host(build "-DURL=file://${scratch}/repository" "-DCGLM=${scratch}/cglm/include")
endfunction()

# The library has the same bits as in any other build, and its calls fit a small stack.
function(embed_game)
  build(game build -DCMAKE_BUILD_TYPE=Debug "-DFOOTHOLD=${FOOTHOLD}" "-DCGLM_INCLUDE_DIR=${CGLM}"
    "-DSUPPORT=${SUPPORT}" "-DCMOCKA=${CMOCKA}" "-DCMOCKA_INCLUDE=${CMOCKA_INCLUDE}")
  run("${GOLDEN}")
  set(expected "${output}")
  run("${scratch}/build/golden")
  if(NOT output STREQUAL expected)
    message(FATAL_ERROR "The host's hashes are\n${output}but should be\n${expected}")
  endif()
  run("${scratch}/build/stack")
  message(STATUS "${output}")
endfunction()

function(use_package prefix)
  file(GLOB_RECURSE texts "${prefix}/*.h" "${prefix}/*.cmake" "${prefix}/*.pc")
  list(FILTER texts EXCLUDE REGEX "/cglm\\.h$")
  foreach(text IN LISTS texts)
    file(STRINGS "${text}" mentions REGEX "^(#include <cglm|[^ */].*cglm| *INTERFACE.*cglm)")
    if(mentions)
      message(FATAL_ERROR "${text} depends on cglm: ${mentions}")
    endif()
  endforeach()

  build_and_run_host("${prefix}-host" "-DCMAKE_PREFIX_PATH=${prefix}")

  if(NOT PKG_CONFIG OR CMAKE_HOST_WIN32)
    message(STATUS "There is no pkg-config to try")
    return()
  endif()
  list(FILTER texts INCLUDE REGEX "\\.pc$")
  get_filename_component(folder "${texts}" DIRECTORY)
  set(ENV{PKG_CONFIG_PATH} "${folder}")
  run("${PKG_CONFIG}" --cflags --libs foothold)
  separate_arguments(flags UNIX_COMMAND "${output}")
  run("${CC}" -std=c99 host.c ${flags} -o host-by-pkg-config)
  run("${scratch}/host-by-pkg-config")
endfunction()

# find_package and pkg-config, on an install and on an unpacked archive, with the build gone.
# The library is built as a cross compiler would: cglm lies beside another system's C library, and
# on x86-64, as with zig cc, AVX2 does not bring POPCNT with it.
function(embed_package)
  copy_cglm()
  file(WRITE "${scratch}/cglm/include/stdio.h" "#error this is another system's header\n")
  if(PROCESSOR STREQUAL "x86_64")
    set(flags -DCMAKE_C_FLAGS_DEBUG=-mno-popcnt)
  endif()
  build("${FOOTHOLD}" library -DCMAKE_BUILD_TYPE=Debug -DFOOTHOLD_OPTIMIZE_DEBUG=OFF ${flags}
    "-DCGLM_INCLUDE_DIR=${scratch}/cglm/include" -DFOOTHOLD_BUILD_TESTS=OFF -DFOOTHOLD_BUILD_EXAMPLES=OFF)
  run(${CMAKE_COMMAND} --install library --config Debug --prefix "${scratch}/installed")
  run(${CMAKE_CPACK_COMMAND} --config library/CPackConfig.cmake -C Debug -B "${scratch}/library")
  file(GLOB archive "${scratch}/library/foothold-*")
  file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${scratch}/unpacked")
  file(GLOB unpacked "${scratch}/unpacked/*")
  file(REMOVE_RECURSE "${scratch}/library")
  use_package("${scratch}/installed")
  use_package("${unpacked}")
endfunction()

set(temporary /tmp)
foreach(variable IN ITEMS TEMP TMPDIR)
  if(DEFINED ENV{${variable}})
    file(TO_CMAKE_PATH "$ENV{${variable}}" temporary)
  endif()
endforeach()
string(RANDOM LENGTH 12 suffix)
set(scratch "${temporary}/foothold-${WAY}-${suffix}")
file(COPY "${CMAKE_CURRENT_LIST_DIR}/${WAY}" "${CMAKE_CURRENT_LIST_DIR}/host.c"
  DESTINATION "${scratch}")
cmake_language(CALL embed_${WAY})
file(REMOVE_RECURSE "${scratch}")
