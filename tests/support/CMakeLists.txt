# Links no build of the library, so that each test program may choose one.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(foothold_test_support STATIC ${sources})
target_include_directories(foothold_test_support PUBLIC .. "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(foothold_test_support PUBLIC cmocka::cmocka foothold_level)
if(NOT MSVC)
  # The oracles rely on equal products cancelling exactly, which a fused multiply-add undoes.
  target_compile_options(foothold_test_support PUBLIC -ffp-contract=off)
endif()
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  # GCC 12 drops the rounding when it vectorises a conversion from double to float and back.
  target_compile_options(foothold_test_support PUBLIC -fno-tree-vectorize)
endif()
