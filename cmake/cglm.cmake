# Sets foothold_cglm_include to the folder of cglm's headers: the host's own cglm, else an
# installed one, else a download. Only headers are used, so no target is linked or exported.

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
    set(${result} "${CGLM_INCLUDE_DIR}" PARENT_SCOPE)
    return()
  endif()

  # Under a name of our own, or a host that fetches cglm later would find it "already populated"
  # and get no target. SOURCE_SUBDIR names a folder with no CMakeLists.txt, to skip cglm's build.
  message(STATUS "foothold: cglm is not installed, so version 0.9.6 is fetched")
  include(FetchContent)
  FetchContent_Declare(foothold_cglm
    GIT_REPOSITORY https://github.com/recp/cglm.git
    GIT_TAG 144d1e7c29b3b0c6dede7917a0476cc95248559c
    SOURCE_SUBDIR include)
  FetchContent_MakeAvailable(foothold_cglm)
  set(${result} "${foothold_cglm_SOURCE_DIR}/include" PARENT_SCOPE)
endfunction()

foothold_find_cglm(foothold_cglm_include)
