# Every instruction set gives the same hashes. `./dev cross` does the same for other platforms.
file(GLOB golden_sources CONFIGURE_DEPENDS golden/*.c)
add_library(golden_objects OBJECT ${golden_sources})
target_include_directories(golden_objects PRIVATE "${PROJECT_SOURCE_DIR}/include")
set(programs "")
foreach(simd IN LISTS FOOTHOLD_TESTED_SIMD)
  add_executable(golden_${simd})
  target_link_libraries(golden_${simd} PRIVATE golden_objects foothold_${simd})
  list(APPEND programs "$<TARGET_FILE:golden_${simd}>")
endforeach()
add_test(NAME golden COMMAND ${CMAKE_COMMAND} "-DPROGRAMS=${programs}"
  -P "${CMAKE_CURRENT_SOURCE_DIR}/check_golden.cmake")

# A build with sanitizers or coverage counters has symbols of their own, and Python cannot load it.
find_package(Python3 COMPONENTS Interpreter QUIET)
string(TOUPPER "CMAKE_C_FLAGS_${CMAKE_BUILD_TYPE}" build_type_flags)
if(NOT Python3_FOUND OR "${CMAKE_C_FLAGS} ${${build_type_flags}}" MATCHES "sanitize|coverage")
  message(STATUS "foothold: the shared library's tests need Python and a plain build; skipped")
  return()
endif()

if(FOOTHOLD_SHARED)
  add_library(foothold_shared ALIAS foothold)
else()
  foothold_add_library(foothold_shared ${FOOTHOLD_SIMD} SHARED)
endif()
add_test(NAME shared_ctypes COMMAND Python3::Interpreter
  "${CMAKE_CURRENT_SOURCE_DIR}/call_from_ctypes.py" $<TARGET_FILE:foothold_shared>)
if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
  add_test(NAME shared_symbols COMMAND Python3::Interpreter
    "${CMAKE_CURRENT_SOURCE_DIR}/check_symbols.py" "${CMAKE_NM}" $<TARGET_FILE:foothold_shared>
    "${PROJECT_SOURCE_DIR}/include/foothold" $<BOOL:${FOOTHOLD_ASSERTIONS}>)
endif()
