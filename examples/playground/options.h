/* The command line. */
#ifndef PLAYGROUND_OPTIONS_H
#define PLAYGROUND_OPTIONS_H

#include "command_line.h"

typedef struct options {
    const char *file, *screenshot; /* either may be NULL */
    level_options level;
    uint32_t frames; /* of the scripted walk; 0 leaves the keys to a person */
} options;

command_result options_parse(options *parsed, int argc, char **argv);

#endif
