# The library's sources. `cmake -P cmake/sources.cmake` prints them, for the amalgamation.

function(foothold_list_sources result)
  get_filename_component(root "${CMAKE_CURRENT_FUNCTION_LIST_DIR}" DIRECTORY)
  file(GLOB_RECURSE sources ${ARGN} "${root}/src/*.c")
  set(${result} "${sources}" PARENT_SCOPE)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE)
  foothold_list_sources(sources)
  list(JOIN sources "\n" lines)
  execute_process(COMMAND "${CMAKE_COMMAND}" -E echo "${lines}")
endif()
