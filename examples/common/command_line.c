#include "command_line.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* getopt_long returns FIRST_OPTION + i for option i, which is clear of every letter. */
enum { MAX_OPTIONS = 64, NOT_AN_OPTION = 1, FIRST_OPTION = 256, HELP_COLUMN = 24 };

static bool refuse(const command_line *line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", line->program);
    vfprintf(stderr, format, arguments);
    fputs("; see --help\n", stderr);
    va_end(arguments);
    return false;
}

static void print_usage(const command_line *line, const command_option *options) {
    printf("usage: %s %s\n\n", line->program, line->synopsis);
    for (const command_option *option = options; option->name; option++) {
        int column = printf("  --%s %s", option->name, option->values ? option->values : "");
        const char *help = option->help;
        do {
            const int length = (int)strcspn(help, "\n");
            printf("%*s %.*s\n", HELP_COLUMN - 1 - column, "", length, help);
            help += length;
            column = 0;
        } while (*help++);
    }
}

static bool parse_number(const char *text, float *number) {
    char *end;
    *number = strtof(text, &end);
    return end != text && !*end && isfinite(*number);
}

static bool parse_count(const char *text, uint64_t *count) {
    char *end;
    errno = 0;
    *count = strtoull(text, &end, 10);
    return isdigit((unsigned char)text[0]) && !*end && errno == 0;
}

static bool read_value(const command_line *line, const command_option *option, int index,
                       const char *text) {
    if (option->text) {
        *option->text = text;
        return strncmp(text, "--", 2) != 0 ||
               refuse(line, "--%s needs %s", option->name, option->values);
    }
    float *number = option->numbers[index];
    if (number)
        return (parse_number(text, number) && (*number > 0 || !option->positive)) ||
               refuse(line, "--%s needs a %snumber, not '%s'", option->name,
                      option->positive ? "positive " : "", text);

    const uint64_t most = option->long_count ? UINT64_MAX : INT32_MAX;
    uint64_t count;
    if (!parse_count(text, &count) || count < option->least || count > most)
        return refuse(line, "--%s needs a whole number from %u to %llu, not '%s'", option->name,
                      option->least, (unsigned long long)most, text);
    if (option->long_count)
        *option->long_count = count;
    else
        *option->counts[index] = (uint32_t)count;
    return true;
}

/* getopt_long has taken the first value. A second one is the next argument, which is NULL at the
 * end of the line. */
static bool read_option(const command_line *line, const command_option *option, const char *next) {
    if (option->given)
        *option->given = true;
    if (option->values && !read_value(line, option, 0, optarg))
        return false;
    if (!option->values || (!option->numbers[1] && !option->counts[1]))
        return true;
    float number;
    if (strchr(option->values, '[') && !(next && parse_number(next, &number)))
        return true;
    if (!next)
        return refuse(line, "--%s needs two numbers: %s", option->name, option->values);
    optind++;
    return read_value(line, option, 1, next);
}

static bool add_file(command_line *line, const char *path) {
    if (line->file_count == line->max_files)
        return refuse(line, "'%s' is one argument too many", path);
    line->files[line->file_count++] = path;
    return true;
}

static command_result parse(command_line *line, const command_option *options, int argc,
                            char **argv) {
    struct option table[MAX_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    for (int i = 0; options[i].name; i++)
        table[i + 1] =
            (struct option){options[i].name, options[i].values ? required_argument : no_argument,
                            NULL, FIRST_OPTION + i};

    /* The dash keeps the arguments in order, and the colon leaves the messages to us. */
    bool read = true;
    for (int code; read && (code = getopt_long(argc, argv, "-:h", table, NULL)) != -1;) {
        if (code == 'h') {
            print_usage(line, options);
            return COMMAND_HELPED;
        }
        if (code >= FIRST_OPTION)
            read = read_option(line, &options[code - FIRST_OPTION], argv[optind]);
        else if (code == NOT_AN_OPTION)
            read = add_file(line, optarg);
        else if (code == ':')
            read = refuse(line, "%s needs %s", argv[optind - 1],
                          options[optopt - FIRST_OPTION].values);
        else if (optopt > 0 && optopt < FIRST_OPTION)
            read = refuse(line, "there is no option -%c", optopt);
        else
            read = refuse(line, "there is no option %s", argv[optind - 1]);
    }
    while (read && optind < argc) /* what follows a -- */
        read = add_file(line, argv[optind++]);
    if (read && line->file_count < line->min_files)
        read = refuse(line, "name a file");
    return read ? COMMAND_RUN : COMMAND_REFUSED;
}

static size_t append(command_option *all, size_t count, const command_option *more) {
    while (more->name && count < MAX_OPTIONS)
        all[count++] = *more++;
    return count;
}

command_result command_line_parse(command_line *line, int argc, char **argv) {
    command_option all[MAX_OPTIONS + 1] = {{0}};
    const size_t own_count = append(all, 0, line->options);
    level_options *how = line->level;
    if (!how)
        return parse(line, all, argc, argv);

    bool z_up = false;
    const command_option for_levels[] = {
        {"scale", "S", "multiply every coordinate by S", .numbers = {&how->scale},
         .positive = true},
        {"z-up", NULL, "the file's up axis is Z, not Y", .given = &z_up},
        {"cell", "X [Z]", "heightmap: the distance between samples (1)",
         .numbers = {&how->cell_x, &how->cell_z}, .positive = true},
        {"height-scale", "S", "heightmap: the height of one sample unit (1)",
         .numbers = {&how->height_scale}, .positive = true},
        {"size", "COLUMNS ROWS", "bare samples: their size (COLUMNSxROWS in the name, else square)",
         .counts = {&how->columns, &how->rows}, .least = 2},
        {"bits", "8|16|32", "bare samples: their width; 32 means floats", .counts = {&how->bits}},
        {"big-endian", NULL, "bare samples: the high byte comes first", .given = &how->big_endian},
        {"little-endian", NULL,
         "bare samples: the low byte comes first, even if that looks like noise",
         .given = &how->little_endian},
        {0}};
    append(all, own_count, for_levels);
    const command_result result = parse(line, all, argc, argv);
    how->up = z_up ? FH_UP_Z : how->up;
    return result;
}

/* Windows gives every file the number 0, so there only the names tell. */
bool is_same_file(const char *path, const char *other_path) {
    struct stat file, other;
    if (stat(path, &file) != 0 || stat(other_path, &other) != 0)
        return false;
    return file.st_ino ? file.st_ino == other.st_ino && file.st_dev == other.st_dev
                       : strcmp(path, other_path) == 0;
}
