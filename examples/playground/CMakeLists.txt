find_package(SDL2 REQUIRED CONFIG)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(foothold_play ${sources})
target_include_directories(foothold_play SYSTEM PRIVATE "${foothold_cglm_include}")
# OpenGL is not linked: SDL loads it at run time.
target_link_libraries(foothold_play PRIVATE foothold::foothold foothold_level SDL2::SDL2)
target_compile_definitions(foothold_play PRIVATE SDL_MAIN_HANDLED)

if(FOOTHOLD_BUILD_TESTS)
  add_test(NAME playground COMMAND "${CMAKE_COMMAND}" "-DPLAY=$<TARGET_FILE:foothold_play>"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/test.cmake")
  # D-Bus and the graphics driver keep memory to the end, which LeakSanitizer would report.
  set_tests_properties(playground PROPERTIES
    SKIP_REGULAR_EXPRESSION "skipped: no display" ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
endif()
