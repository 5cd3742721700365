# Sets foothold_cglm_include to the folder of cglm's headers: the host's own cglm, else an
# installed one, else a download. Only headers are used, so no target is linked or exported.

# FetchContent cannot report a failed download in our words, so this asks first.
function(foothold_require_repository url)
  find_package(Git QUIET)
  set(cause "git is not installed")
  if(Git_FOUND)
    execute_process(COMMAND "${CMAKE_COMMAND}" -E env GIT_TERMINAL_PROMPT=0
      "${GIT_EXECUTABLE}" ls-remote ${url} HEAD
      TIMEOUT 30 RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
    if(status EQUAL 0)
      return()
    endif()
    set(cause "${url} cannot be reached")
  endif()
  message(FATAL_ERROR
    "foothold needs cglm's headers. They are not installed, and cannot be downloaded: ${cause}.\n"
    "Install cglm 0.8.8 or later (libcglm-dev on Debian and Ubuntu), or pass "
    "-DCGLM_INCLUDE_DIR=<the folder that holds cglm/vec3.h>.")
endfunction()

function(foothold_find_cglm result)
  foreach(target IN ITEMS cglm cglm::cglm cglm_headers)
    if(TARGET ${target})
      set(${result} "$<TARGET_PROPERTY:${target},INTERFACE_INCLUDE_DIRECTORIES>" PARENT_SCOPE)
      return()
    endif()
  endforeach()

  if(FETCHCONTENT_SOURCE_DIR_CGLM)
    set(${result} "${FETCHCONTENT_SOURCE_DIR_CGLM}/include" PARENT_SCOPE)
    return()
  endif()

  # Debian ships no CMake config for cglm.
  find_path(CGLM_INCLUDE_DIR cglm/vec3.h)
  if(CGLM_INCLUDE_DIR)
    if(NOT EXISTS "${CGLM_INCLUDE_DIR}/cglm/vec3.h")
      message(FATAL_ERROR "CGLM_INCLUDE_DIR is ${CGLM_INCLUDE_DIR}, which has no cglm/vec3.h")
    elseif(CGLM_INCLUDE_DIR IN_LIST CMAKE_C_IMPLICIT_INCLUDE_DIRECTORIES)
      set(${result} "${CGLM_INCLUDE_DIR}" PARENT_SCOPE)
    else()
      # The folder may hold another system's C library too, as /usr/include does for MinGW.
      file(COPY "${CGLM_INCLUDE_DIR}/cglm/" DESTINATION "${PROJECT_BINARY_DIR}/cglm/cglm"
        NO_SOURCE_PERMISSIONS)
      set(${result} "${PROJECT_BINARY_DIR}/cglm" PARENT_SCOPE)
    endif()
    return()
  endif()

  include(FetchContent)
  set(url https://github.com/recp/cglm.git)
  if(NOT FETCHCONTENT_SOURCE_DIR_FOOTHOLD_CGLM
     AND NOT EXISTS "${FETCHCONTENT_BASE_DIR}/foothold_cglm-src/include/cglm/vec3.h")
    foothold_require_repository(${url})
  endif()

  # Under a name of our own, or a host that fetches cglm later would find it "already populated"
  # and get no target. SOURCE_SUBDIR names a folder with no CMakeLists.txt, to skip cglm's build.
  message(STATUS "foothold: cglm is not installed, so version 0.9.6 is fetched")
  FetchContent_Declare(foothold_cglm
    GIT_REPOSITORY ${url}
    GIT_TAG 144d1e7c29b3b0c6dede7917a0476cc95248559c
    SOURCE_SUBDIR include)
  FetchContent_MakeAvailable(foothold_cglm)
  set(${result} "${foothold_cglm_SOURCE_DIR}/include" PARENT_SCOPE)
endfunction()

foothold_find_cglm(foothold_cglm_include)
