/* Every program's command line: a table of options, read by getopt_long. */
#ifndef FOOTHOLD_COMMAND_LINE_H
#define FOOTHOLD_COMMAND_LINE_H

#include "level.h"

/* An option takes as many values as it has pointers to text, numbers or counts. */
typedef struct command_option {
    const char *name;   /* without the dashes */
    const char *values; /* as the usage names them; brackets make the second one optional */
    const char *help;   /* may have several lines */
    bool *given;        /* if not NULL, set when the option appears */
    const char **text;
    float *numbers[2];
    bool positive; /* of the numbers */
    uint32_t *counts[2];
    uint64_t *long_count;
    uint32_t least; /* of the counts */
} command_option;

typedef struct command_line {
    const char *program, *synopsis; /* the usage starts with the two */
    const command_option *options;  /* ends with one that has no name */
    level_options *level;           /* if not NULL, adds the options that say how to read a level */
    const char **files;             /* receives the arguments that are not options */
    size_t min_files, max_files, file_count;
} command_line;

typedef enum command_result {
    COMMAND_RUN,
    COMMAND_HELPED, /* the usage went to standard output */
    COMMAND_REFUSED /* the reason went to standard error */
} command_result;

/* Call it once: getopt_long keeps its place in globals. */
command_result command_line_parse(command_line *line, int argc, char **argv);

/* For refusing an output that would overwrite an input. */
bool is_same_file(const char *path, const char *other_path);

#endif
