add_executable(foothold_survey survey.c picture.c)
set_target_properties(foothold_survey PROPERTIES OUTPUT_NAME survey)
target_link_libraries(foothold_survey PRIVATE foothold_level foothold::foothold)
