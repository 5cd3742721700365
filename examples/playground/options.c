#include "options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void options_print_help(void) {
    printf("usage: foothold_play [FILE] [OPTION...]\n"
           "Walk a level or a heightmap, or with no FILE the built-in course.\n%s"
           "  --frames N            run a scripted walk of N ticks, and exit\n"
           "  --screenshot OUT.png  save the last frame of that walk\n",
           level_options_help);
}

static int refuse(fh_error *error, const char *argument, const char *reason) {
    snprintf(error->message, sizeof error->message, "%.80s %s", argument, reason);
    return -1;
}

static int parse_frames(options *parsed, const char *text, fh_error *error) {
    char *end = NULL;
    const long frames = text ? strtol(text, &end, 10) : 0;
    if (frames < 1 || *end)
        return refuse(error, "--frames", "needs a whole number of at least 1");
    parsed->frames = (unsigned long)frames;
    return 2;
}

/* Returns how many arguments it took, or -1. */
static int parse_one(options *parsed, char *const *arguments, fh_error *error) {
    const char *name = arguments[0];
    const int taken = level_parse_option(&parsed->level, arguments, error);
    if (taken != 0)
        return taken;
    if (strcmp(name, "--frames") == 0)
        return parse_frames(parsed, arguments[1], error);
    if (strcmp(name, "--screenshot") == 0) {
        parsed->screenshot = arguments[1];
        return arguments[1] ? 2 : refuse(error, name, "needs a file name");
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0)
        parsed->help = true;
    else if (name[0] == '-')
        return refuse(error, name, "is not an option; --help lists them");
    else if (parsed->file)
        return refuse(error, name, "is a second file; give only one");
    else
        parsed->file = name;
    return 1;
}

bool options_parse(options *parsed, char *const *arguments, fh_error *error) {
    *parsed = (options){0};
    while (*arguments) {
        const int taken = parse_one(parsed, arguments, error);
        if (taken < 0)
            return false;
        arguments += taken;
    }
    if (parsed->screenshot && parsed->frames == 0)
        parsed->frames = 1;
    return true;
}
