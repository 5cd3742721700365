# Runs COMMAND, which must succeed and, unless the file EXPECTED is empty, print just what it holds.
execute_process(COMMAND ${COMMAND} RESULT_VARIABLE status OUTPUT_VARIABLE printed)
if(NOT status EQUAL 0)
  message(FATAL_ERROR "The program failed (${status}) after printing:\n${printed}")
endif()

file(READ "${EXPECTED}" expected)
string(REPLACE "\r\n" "\n" printed "${printed}")
if(NOT expected STREQUAL "" AND NOT printed STREQUAL expected)
  message(FATAL_ERROR "The page shows:\n${expected}but the program prints:\n${printed}")
endif()
