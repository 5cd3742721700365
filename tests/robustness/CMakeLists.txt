set_directory_properties(PROPERTIES LABELS robustness)

foothold_add_test(allocation SOURCES test_allocation.c town.c ONCE)
foothold_add_test(extremes SOURCES test_extremes.c)
foothold_add_test(huge SOURCES test_huge.c ONCE)

foreach(subject IN ITEMS mesh grid baked world character character_load)
  foothold_add_test(fuzz_${subject}
    SOURCES ../fuzz/fuzz_${subject}.c ../fuzz/reader.c ../fuzz/replay.c)
endforeach()

find_package(Threads)
if(CMAKE_USE_PTHREADS_INIT)
  foothold_add_test(threads SOURCES test_threads.c town.c LIBRARIES Threads::Threads)
  foothold_add_test(stack SOURCES test_stack.c town.c LIBRARIES Threads::Threads)
endif()
