# A C++ host, whose engine is a shared object, that adds foothold as a subdirectory.
cmake_minimum_required(VERSION 3.18...3.31)
project(host LANGUAGES CXX)

set(BUILD_SHARED_LIBS ON)
set(CMAKE_WINDOWS_EXPORT_ALL_SYMBOLS ON)
set(CMAKE_FIND_ROOT_PATH "${PROJECT_BINARY_DIR}/nothing")
foreach(kind IN ITEMS INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()

function(describe_settings result)
  get_directory_property(options COMPILE_OPTIONS)
  get_directory_property(definitions COMPILE_DEFINITIONS)
  set(${result} "${CMAKE_BUILD_TYPE}|${CMAKE_CXX_FLAGS}|${CMAKE_C_STANDARD}|${options}"
    "${definitions}|${CMAKE_INSTALL_PREFIX}|${CMAKE_INSTALL_LIBDIR}|${BUILD_TESTING}" PARENT_SCOPE)
endfunction()

function(expect what actual expected)
  if(NOT actual STREQUAL expected)
    message(FATAL_ERROR "${what}: '${actual}' should be '${expected}'")
  endif()
endfunction()

set(FOOTHOLD_ASSERTIONS ON) # must have no effect in a host's build
describe_settings(before)
add_subdirectory("${FOOTHOLD}" foothold)
describe_settings(after)
expect("The host's settings" "${after}" "${before}")

get_directory_property(targets DIRECTORY "${FOOTHOLD}" BUILDSYSTEM_TARGETS)
get_directory_property(folders DIRECTORY "${FOOTHOLD}" SUBDIRECTORIES)
get_target_property(type foothold TYPE)
get_property(options TARGET foothold PROPERTY INTERFACE_COMPILE_OPTIONS)
get_property(definitions TARGET foothold PROPERTY INTERFACE_COMPILE_DEFINITIONS)
expect("foothold's targets and folders" "${targets}${folders}" foothold)
expect("foothold's type" "${type}" STATIC_LIBRARY)
expect("Flags passed on to the host" "${options}${definitions}" "")

get_property(own_definitions TARGET foothold PROPERTY COMPILE_DEFINITIONS)
list(FILTER own_definitions INCLUDE REGEX ASSERTIONS)
expect("foothold's assertions" "${own_definitions}" "")

add_library(engine engine.cpp)
target_link_libraries(engine PRIVATE foothold::foothold)
add_executable(host main.cpp)
target_link_libraries(host PRIVATE engine)
install(TARGETS host DESTINATION bin)
