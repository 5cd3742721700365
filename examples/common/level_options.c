/* The command-line options that say how to read a level. */
#include "level_internal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char level_options_help[] =
    "  --scale S             multiply every coordinate by S\n"
    "  --z-up                the file's up axis is Z, not Y\n"
    "  --cell X [Z]          heightmap: the distance between samples (1)\n"
    "  --height-scale S      heightmap: the height of one sample unit (1)\n"
    "  --size COLUMNS ROWS   .r16: its size (a _COLUMNSxROWS in the name, else square)\n";

bool level_parse_number(const char *text, float *number) {
    if (!text)
        return false;
    char *end;
    const float value = strtof(text, &end);
    if (end == text || *end || !isfinite(value))
        return false;
    *number = value;
    return true;
}

static int refuse(const char *option, const char *needs, const char *given, fh_error *error) {
    if (given)
        level_fail(error, "%s needs %s, not '%s'", option, needs, given);
    else
        level_fail(error, "%s needs %s", option, needs);
    return -1;
}

/* Reads arguments[index], and returns the arguments taken up to there. */
static int parse_positive(char *const *arguments, int index, float *value, fh_error *error) {
    if (!level_parse_number(arguments[index], value) || *value <= 0)
        return refuse(arguments[0], "a positive number", arguments[index], error);
    return index + 1;
}

static int parse_cell(level_options *options, char *const *arguments, fh_error *error) {
    if (parse_positive(arguments, 1, &options->cell_x, error) < 0)
        return -1;
    options->cell_z = 0;
    if (!level_parse_number(arguments[2], &options->cell_z))
        return 2;
    return parse_positive(arguments, 2, &options->cell_z, error);
}

static bool parse_side(const char *text, uint32_t *side) {
    if (!text)
        return false;
    char *end;
    const long long value = strtoll(text, &end, 10);
    if (*end || value < 2 || value > UINT32_MAX)
        return false;
    *side = (uint32_t)value;
    return true;
}

static int parse_size(level_options *options, char *const *arguments, fh_error *error) {
    const char *needs = "two whole numbers of at least 2";
    if (!parse_side(arguments[1], &options->columns))
        return refuse(arguments[0], needs, arguments[1], error);
    if (!parse_side(arguments[2], &options->rows))
        return refuse(arguments[0], needs, arguments[2], error);
    return 3;
}

int level_parse_option(level_options *options, char *const *arguments, fh_error *error) {
    const char *name = arguments[0];
    if (strcmp(name, "--scale") == 0)
        return parse_positive(arguments, 1, &options->scale, error);
    if (strcmp(name, "--height-scale") == 0)
        return parse_positive(arguments, 1, &options->height_scale, error);
    if (strcmp(name, "--cell") == 0)
        return parse_cell(options, arguments, error);
    if (strcmp(name, "--size") == 0)
        return parse_size(options, arguments, error);
    if (strcmp(name, "--z-up") == 0) {
        options->up = FH_UP_Z;
        return 1;
    }
    return 0;
}
