foreach(subject IN ITEMS mesh grid world character)
  foothold_add_test(fuzz_${subject}
    SOURCES ../fuzz/fuzz_${subject}.c ../fuzz/reader.c ../fuzz/replay.c)
endforeach()
