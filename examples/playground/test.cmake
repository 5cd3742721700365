# Runs the playground's scripted walk on the course and on a small level. PLAY names the program.

if(CMAKE_HOST_UNIX AND NOT CMAKE_HOST_APPLE AND "$ENV{DISPLAY}$ENV{WAYLAND_DISPLAY}" STREQUAL "")
  message("skipped: no display; run the test under xvfb-run")
  return()
endif()

function(expect_walk picture wanted)
  file(REMOVE ${picture})
  execute_process(COMMAND "${PLAY}" ${ARGN} --screenshot ${picture}
    RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
  if(NOT status EQUAL 0 OR NOT output MATCHES "${wanted}")
    message(FATAL_ERROR "${picture}: wanted '${wanted}', got status ${status} and: ${output}")
  endif()
  # A picture of one colour packs into under 30 kB.
  file(SIZE ${picture} bytes)
  if(bytes LESS 60000)
    message(FATAL_ERROR "${picture} looks blank: it has ${bytes} bytes")
  endif()
endfunction()

function(expect_refusal wanted)
  execute_process(COMMAND "${PLAY}" ${ARGN} RESULT_VARIABLE status ERROR_VARIABLE output)
  if(NOT status EQUAL 1 OR NOT output MATCHES "${wanted}")
    message(FATAL_ERROR "${ARGN}: wanted '${wanted}', got status ${status} and: ${output}")
  endif()
endfunction()

# The walk on the course starts by climbing the stairs to the deck.
expect_walk(course.png "feet at [-0-9.]+ 3\\.01 [-0-9.]+, grounded" --frames 195)

# A floor 2 m up, in centimetres with Z up.
file(WRITE floor.obj "v 0 0 200\nv 900 0 200\nv 900 900 200\nv 0 900 200\nf 1 2 3 4\n")
expect_walk(floor.png "feet at [-0-9.]+ 2\\.01 [-0-9.]+, grounded"
  floor.obj --scale 0.01 --z-up --frames 150)

expect_refusal("missing.obj: " missing.obj --frames 1)
expect_refusal("--frames needs" --frames soon)
expect_refusal("cannot write" --frames 1 --screenshot no/such/folder.png)
