#include "options.h"

command_result options_parse(options *parsed, int argc, char **argv) {
    *parsed = (options){0};
    const command_option table[] = {
        {"frames", "N", "run a scripted walk of N ticks, and exit", .counts = {&parsed->frames},
         .least = 1},
        {"screenshot", "OUT.png", "save the last frame of that walk", .text = &parsed->screenshot},
        {0}};
    command_line line = {.program = "foothold_play",
                         .synopsis =
                             "[FILE] [OPTION...]\n"
                             "Walk a level or a heightmap, or with no FILE the built-in course.",
                         .options = table,
                         .level = &parsed->level,
                         .files = &parsed->file,
                         .max_files = 1};
    const command_result result = command_line_parse(&line, argc, argv);
    if (parsed->screenshot && parsed->frames == 0)
        parsed->frames = 1;
    return result;
}
