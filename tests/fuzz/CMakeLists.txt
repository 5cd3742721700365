# libFuzzer programs, under AddressSanitizer and UndefinedBehaviorSanitizer. Only the library guides
# the fuzzer: paths through the oracles would be noise, and they run faster uninstrumented.
if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "FOOTHOLD_BUILD_FUZZERS needs clang")
endif()
if(NOT TARGET cmocka::cmocka)
  include("${PROJECT_SOURCE_DIR}/cmake/cmocka.cmake")
endif()

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
foothold_add_library(foothold_fuzzed ${FOOTHOLD_SIMD} STATIC)
target_compile_options(foothold_fuzzed PRIVATE -fsanitize=fuzzer-no-link ${sanitizers})

file(GLOB support CONFIGURE_DEPENDS ../support/*.c)
list(FILTER support EXCLUDE REGEX "levels\\.c$")
add_library(foothold_fuzz_support STATIC reader.c ${support})
target_include_directories(foothold_fuzz_support PUBLIC ..)
target_compile_options(foothold_fuzz_support PUBLIC -ffp-contract=off)
target_link_libraries(foothold_fuzz_support PUBLIC foothold_fuzzed cmocka::cmocka)

foreach(subject IN ITEMS mesh grid baked world character character_load)
  add_executable(fuzz_${subject} fuzz_${subject}.c)
  target_link_libraries(fuzz_${subject} PRIVATE foothold_fuzz_support)
  target_link_options(fuzz_${subject} PRIVATE -fsanitize=fuzzer ${sanitizers})
endforeach()
