add_library(foothold_stage STATIC
  stage/actor.c stage/checks.c stage/convention.c stage/motion.c stage/run.c stage/scenery.c
  soak/arena.c soak/passage.c soak/playback.c soak/scenario.c soak/scene.c soak/scene_laws.c
  soak/step_laws.c soak/travel.c soak/twins.c)
target_link_libraries(foothold_stage PUBLIC foothold_test_support foothold)

# The scenes run at one instruction-set level: the golden hash shows that all levels agree.
file(GLOB sources CONFIGURE_DEPENDS test_*.c)
foreach(source IN LISTS sources)
  string(REGEX REPLACE ".*/test_(.*)\\.c" "character_\\1" name "${source}")
  foothold_add_test(${name} ONCE SOURCES "${source}" LIBRARIES foothold_stage)
endforeach()

add_executable(foothold_soak
  soak/generate.c soak/generate_scene.c soak/main.c soak/moving_parts.c soak/shrink.c
  soak/still_part.c)
target_link_libraries(foothold_soak PRIVATE foothold_stage)
add_test(NAME character_soak COMMAND foothold_soak --part still --steps 200000)
add_test(NAME character_soak_movers COMMAND foothold_soak --part movers --steps 30000)
add_test(NAME character_soak_twins COMMAND foothold_soak --part rates,twins --steps 200000)
add_test(NAME character_soak_crowds COMMAND foothold_soak --part crowds --steps 15000)
