include(CheckLanguage)
check_language(CXX)
if(NOT CMAKE_CXX_COMPILER)
  message(STATUS "foothold: the embedding tests need a C++ compiler; skipped")
  return()
endif()
enable_language(CXX)

# Each public header compiles alone and without a warning, as C99 and as C++11. A failure here is a
# failure of the build.
file(GLOB headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/include/foothold"
  "${PROJECT_SOURCE_DIR}/include/foothold/*.h")
add_library(header_check OBJECT)
foreach(header IN LISTS headers)
  foreach(extension IN ITEMS c cpp)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/headers/${header}.${extension}")
    file(CONFIGURE OUTPUT "${source}" CONTENT "#include <foothold/${header}>\n")
    target_sources(header_check PRIVATE "${source}")
  endforeach()
endforeach()
target_link_libraries(header_check PRIVATE foothold::foothold)
target_include_directories(header_check SYSTEM PRIVATE "${foothold_cglm_include}")
set_target_properties(header_check PROPERTIES
  C_STANDARD 99 C_EXTENSIONS OFF CXX_STANDARD 11 CXX_EXTENSIONS OFF)
if(NOT MSVC)
  target_compile_options(header_check PRIVATE -pedantic -Wconversion -Wshadow -Wundef -Werror
    $<$<COMPILE_LANGUAGE:CXX>:-Wold-style-cast>)
endif()

foothold_add_test(cglm SOURCES test_cglm.c ONCE)
target_include_directories(test_cglm_objects SYSTEM PRIVATE "${foothold_cglm_include}")

# Each way of embedding builds and runs a host outside the checkout.
set(ways subdirectory package)
find_package(Git QUIET)
if(Git_FOUND)
  list(APPEND ways fetch)
endif()
find_package(PkgConfig QUIET)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  list(APPEND ways game)
  list(GET FOOTHOLD_TESTED_SIMD 0 simd)
  set(game_arguments "-DGOLDEN=$<TARGET_FILE:golden_${simd}>"
    "-DSUPPORT=$<TARGET_FILE:foothold_test_support>" "-DCMOCKA=$<TARGET_FILE:cmocka::cmocka>"
    "-DCMOCKA_INCLUDE=$<TARGET_PROPERTY:cmocka::cmocka,INTERFACE_INCLUDE_DIRECTORIES>")
endif()
foreach(way IN LISTS ways)
  add_test(NAME embed_${way} COMMAND ${CMAKE_COMMAND}
    "-DWAY=${way}" "-DFOOTHOLD=${PROJECT_SOURCE_DIR}" "-DCGLM=${foothold_cglm_include}"
    "-DGENERATOR=${CMAKE_GENERATOR}" "-DCC=${CMAKE_C_COMPILER}" "-DCXX=${CMAKE_CXX_COMPILER}"
    "-DGIT=${GIT_EXECUTABLE}" "-DPKG_CONFIG=${PKG_CONFIG_EXECUTABLE}" ${${way}_arguments}
    "-DPROCESSOR=${CMAKE_SYSTEM_PROCESSOR}" -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake")
  set_tests_properties(embed_${way} PROPERTIES LABELS packaging)
endforeach()
