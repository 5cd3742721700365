# The programs are tested from outside, through their arguments, files and output.
find_package(Python3 COMPONENTS Interpreter QUIET)
if(NOT Python3_FOUND)
  message(STATUS "foothold: the tests of survey, the examples and dev need Python; skipped")
  return()
endif()

function(add_python_test name)
  add_test(NAME ${name}
    COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py" ${ARGN})
endfunction()

if(FOOTHOLD_BUILD_TOOLS)
  foreach(name IN ITEMS survey mesh_files heightmap_files)
    add_python_test(${name} $<TARGET_FILE:foothold_survey>)
  endforeach()
endif()
if(FOOTHOLD_BUILD_CROWD)
  add_python_test(navigation $<TARGET_FILE:foothold_crowd>)
endif()
if(FOOTHOLD_BUILD_EXAMPLES)
  add_python_test(examples $<TARGET_FILE_DIR:foothold_walk>)
endif()
if(CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
  add_python_test(dev "${PROJECT_SOURCE_DIR}")

  function(add_build_test name selection)
    list(GET FOOTHOLD_TESTED_SIMD 0 simd)
    add_test(NAME builds_${name} COMMAND Python3::Interpreter -B
      "${CMAKE_CURRENT_SOURCE_DIR}/test_builds.py" "${PROJECT_SOURCE_DIR}"
      "${foothold_cglm_include}" "${CMAKE_C_COMPILER}" $<TARGET_FILE:golden_${simd}> ${selection})
    set_tests_properties(builds_${name} PROPERTIES LABELS packaging)
  endfunction()
  add_build_test(quick Quick)
  foreach(name IN ITEMS gcc gcc_fast_math clang_contraction)
    add_build_test(${name} Bits.test_${name})
  endforeach()
endif()
