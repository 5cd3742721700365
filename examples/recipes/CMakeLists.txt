# Makes a test of every C block in the README and the recipes, straight from the Markdown.
#
# A block is named after the heading above it: "A crater" is a_crater. If this folder has a file of
# that name, the file includes the block as "shown.h" and checks it. Any other block is a whole
# program: it must succeed, and print what a text block after it under the same heading shows.
find_package(Threads)

# Sets <before> and <after> to the text on each side of the first <marker>; without one, to all of
# the text and none. Lists are avoided throughout, since C is full of semicolons.
function(foothold_split text marker before after)
  string(FIND "${text}" "${marker}" start)
  string(SUBSTRING "${text}" 0 ${start} head)
  set(tail "")
  if(start GREATER -1)
    string(LENGTH "${marker}" length)
    math(EXPR end "${start} + ${length}")
    string(SUBSTRING "${text}" ${end} -1 tail)
  endif()
  set(${before} "${head}" PARENT_SCOPE)
  set(${after} "${tail}" PARENT_SCOPE)
endfunction()

# Leaves an unchanged file alone, so that editing the prose rebuilds nothing.
function(foothold_write_if_changed path content)
  file(WRITE "${path}.new" "${content}")
  configure_file("${path}.new" "${path}" COPYONLY)
endfunction()

function(foothold_add_checked_block test check code)
  foothold_write_if_changed("${CMAKE_CURRENT_BINARY_DIR}/${test}/shown.h" "${code}")
  add_executable(${test} "${check}")
  target_include_directories(${test} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${test}")
  target_link_libraries(${test} PRIVATE foothold_test_support foothold::foothold)
  if(CMAKE_USE_PTHREADS_INIT)
    target_compile_definitions(${test} PRIVATE HAVE_PTHREADS)
    target_link_libraries(${test} PRIVATE Threads::Threads)
  endif()
  add_test(NAME ${test} COMMAND ${test})
endfunction()

function(foothold_add_program_block test code following)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${test}")
  foothold_split("${following}" "\n#" section unused)
  foothold_split("${section}" "\n```c\n" section unused)
  foothold_split("${section}" "\n```text\n" unused output)
  foothold_split("${output}" "```" output unused)
  foothold_write_if_changed("${folder}/expected.txt" "${output}")
  foothold_write_if_changed("${folder}/shown.c" "${code}")
  add_executable(${test} "${folder}/shown.c")
  target_link_libraries(${test} PRIVATE foothold::foothold)
  add_test(NAME ${test} COMMAND "${CMAKE_COMMAND}"
    "-DCOMMAND=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:${test}>"
    "-DEXPECTED=${folder}/expected.txt" -P "${CMAKE_CURRENT_SOURCE_DIR}/run_program.cmake")
endfunction()

function(foothold_test_page prefix page)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${page}")
  file(READ "${page}" rest)
  string(REPLACE "\r\n" "\n" rest "\n${rest}")
  set(passed "")
  while(TRUE)
    foothold_split("${rest}" "\n```c\n" prose rest)
    if(rest STREQUAL "")
      break()
    endif()
    foothold_split("${rest}" "\n```" code rest)
    if(prose MATCHES ".*\n#+ ([^\n]+)")
      string(TOLOWER "${CMAKE_MATCH_1}" name)
      string(MAKE_C_IDENTIFIER "${name}" name)
    endif()

    # The compiler's messages then point into the page.
    string(APPEND passed "${prose}\n\n")
    string(REGEX REPLACE "[^\n]" "" passed "${passed}")
    string(LENGTH "${passed}" line)
    string(APPEND passed "${code}\n")
    set(code "#line ${line} \"${page}\"\n${code}\n")

    set(test ${prefix}_${name})
    if(TARGET ${test})
      string(APPEND test _${line})
    endif()
    if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${name}.c")
      foothold_add_checked_block(${test} ${name}.c "${code}")
    else()
      foothold_add_program_block(${test} "${code}" "${rest}")
    endif()
  endwhile()
endfunction()

foothold_test_page(recipe "${PROJECT_SOURCE_DIR}/docs/recipes.md")
if(EXISTS "${PROJECT_SOURCE_DIR}/README.md")
  foothold_test_page(readme "${PROJECT_SOURCE_DIR}/README.md")
endif()
