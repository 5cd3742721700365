# foothold_add_test(<name> SOURCES <file>... [LIBRARIES <target>...] [ONCE])
#
# Adds a cmocka program. Its sources are compiled once, and linked to the library at each level of
# FOOTHOLD_TESTED_SIMD as test_<name>_<level>. With ONCE, test_<name> links foothold as configured.
function(foothold_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg ONCE "" "SOURCES;LIBRARIES")
  add_library(test_${name}_objects OBJECT ${arg_SOURCES})
  target_link_libraries(test_${name}_objects PUBLIC ${arg_LIBRARIES} foothold_test_support)
  if(arg_ONCE)
    foothold_link_test(${name} "")
  else()
    foreach(simd IN LISTS FOOTHOLD_TESTED_SIMD)
      foothold_link_test(${name} _${simd})
    endforeach()
  endif()
endfunction()

function(foothold_link_test name suffix)
  set(program test_${name}${suffix})
  add_executable(${program})
  # The support code calls the library, so the library comes last.
  target_link_libraries(${program} PRIVATE
    test_${name}_objects foothold_test_support foothold${suffix})
  add_test(NAME ${name}${suffix} COMMAND ${program})
endfunction()

# Makes each test_<topic>.c of the current folder a program named <folder>_<topic>.
function(foothold_add_tests_here)
  get_filename_component(folder "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" test_*.c)
  foreach(source IN LISTS sources)
    string(REGEX REPLACE "^test_(.*)\\.c$" "${folder}_\\1" name "${source}")
    foothold_add_test(${name} SOURCES ${source} ${ARGN})
  endforeach()
endfunction()

add_subdirectory(support)
foreach(folder IN ITEMS base geometry mesh world character robustness embed platform tools)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt")
    add_subdirectory(${folder})
  endif()
endforeach()
