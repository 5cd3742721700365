# Single files that need only the library.
foreach(example IN ITEMS walk boxes character open_world)
  add_executable(foothold_${example} ${example}.c)
  set_target_properties(foothold_${example} PROPERTIES OUTPUT_NAME ${example})
  target_link_libraries(foothold_${example} PRIVATE foothold::foothold)
endforeach()
