/* The command line. */
#ifndef PLAYGROUND_OPTIONS_H
#define PLAYGROUND_OPTIONS_H

#include "level.h"

typedef struct options {
    const char *file, *screenshot; /* either may be NULL */
    level_options level;
    unsigned long frames; /* of the scripted walk; 0 leaves the keys to a person */
    bool help;
} options;

bool options_parse(options *parsed, char *const *arguments, fh_error *error);
void options_print_help(void);

#endif
