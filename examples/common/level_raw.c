/* Heightmaps of bare samples: .r16, .r32 and .raw. Such a file states neither its size nor its byte
 * order. Terrain is smooth, so what the user has not stated either is checked against the samples:
 * if another reading is far smoother, the file is refused with the option that settles it. */
#include "level_internal.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Fewer samples than this can be smooth by chance. */
enum { FEWEST_TO_JUDGE = 64 };

typedef struct raw_layout {
    size_t width; /* of a sample, in bytes */
    uint32_t columns, rows;
    bool is_guess;
} raw_layout;

/* The samples of a .raw may have any width, which a known size settles. */
static bool fit_size(raw_layout *layout, size_t bytes, bool any_width, uint64_t columns,
                     uint64_t rows) {
    if (columns < 2 || rows < 2 || columns > UINT32_MAX || rows > UINT32_MAX ||
        bytes % (columns * rows))
        return false;
    const size_t width = (size_t)(bytes / (columns * rows));
    if (any_width ? width != 1 && width != 2 && width != 4 : width != layout->width)
        return false;
    *layout = (raw_layout){width, (uint32_t)columns, (uint32_t)rows, false};
    return true;
}

/* Takes a COLUMNSxROWS that fits the file. Any other is something else, as in island_4x4km. */
static bool fit_name(raw_layout *layout, const level_file *file, bool any_width) {
    bool found = false;
    for (const char *c = level_file_name(file->path); *c; c++) {
        if (!isdigit((unsigned char)*c))
            continue;
        char *end;
        const uint64_t columns = strtoull(c, &end, 10);
        if (tolower((unsigned char)*end) == 'x' && isdigit((unsigned char)end[1]))
            found |= fit_size(layout, file->size, any_width, columns, strtoull(end + 1, NULL, 10));
        c = end - 1;
    }
    return found;
}

static bool find_layout(raw_layout *layout, const level_file *file, const level_options *options,
                        fh_error *error) {
    const bool any_width = !options->bits && level_has_extension(file->path, ".raw");
    uint32_t bits = options->bits;
    if (!bits)
        bits = level_has_extension(file->path, ".r32") ? 32 : any_width && file->size % 2 ? 8 : 16;
    *layout = (raw_layout){.width = bits / 8};
    if (bits != 8 && bits != 16 && bits != 32)
        return level_fail(error, "--bits is 8, 16 or 32, not %u", bits);
    if (file->size % layout->width)
        return level_fail(error, "%zu bytes are no whole number of %u-bit samples", file->size,
                          bits);

    const size_t count = file->size / layout->width;
    if (options->columns)
        return fit_size(layout, file->size, any_width, options->columns, options->rows) ||
               level_fail(error, "%zu samples are not %u x %u: give the right --size COLUMNS ROWS",
                          count, options->columns, options->rows);
    if (fit_name(layout, file, any_width))
        return true;
    layout->columns = layout->rows = (uint32_t)sqrt((double)count);
    layout->is_guess = true;
    return (uint64_t)layout->columns * layout->rows == count ||
           level_fail(
               error,
               "%zu samples make no square, nor a size in the name: give --size COLUMNS ROWS%s",
               count, any_width ? ", or --bits 8 or 32" : "");
}

static void decode_samples(level *map, const level_file *file, size_t width, bool big_endian) {
    const unsigned char *bytes = (const unsigned char *)file->data;
    for (size_t i = 0; i < file->size / width; i++, bytes += width) {
        uint32_t bits = 0;
        for (size_t b = 0; b < width; b++)
            bits = bits << 8 | bytes[big_endian ? b : width - 1 - b];
        map->heights[i] = (float)bits;
        if (width == sizeof(float))
            memcpy(&map->heights[i], &bits, sizeof(float));
    }
}

/* The mean difference between samples that are a stride apart. */
static double roughness(const level *map, size_t stride) {
    double sum = 0, terms = 0;
    for (size_t i = stride; i < (size_t)map->columns * map->rows; i++) {
        const double step = fabs((double)map->heights[i] - map->heights[i - stride]);
        sum += isfinite(step) ? step : 0;
        terms += isfinite(step) ? 1 : 0;
    }
    return sum / terms;
}

/* Swapping a float's bytes scrambles its exponent. */
static double count_wild_floats(const level *map) {
    double wild = 0;
    for (size_t i = 0; i < (size_t)map->columns * map->rows; i++) {
        const float size = fabsf(map->heights[i]);
        wild += size == 0 || (size > 1e-12f && size < 1e9f) ? 0 : 1;
    }
    return wild;
}

/* Tools widen an 8-bit image by putting it in the high bytes. */
static bool has_no_low_bytes(const level_file *file) {
    for (size_t i = 0; i < file->size; i += 2)
        if (file->data[i])
            return false;
    return true;
}

static bool check_byte_order(level *map, const level_file *file, size_t width, fh_error *error) {
    if (width == 1 || (width == 2 && has_no_low_bytes(file)))
        return true;
    const double as_little = width == 2 ? roughness(map, 1) : count_wild_floats(map);
    decode_samples(map, file, width, true);
    const double as_big = width == 2 ? roughness(map, 1) : count_wild_floats(map);
    decode_samples(map, file, width, false);
    return as_little <= 2 * as_big ||
           level_fail(error, "its byte order looks big-endian: give --big-endian, or "
                             "--little-endian if it is meant to be so rough");
}

/* Shorter rows would show as seams inside the present ones. Without that sign, a ramp or a
 * staircase would fit any shorter row. */
static bool has_seams(const level *map, size_t columns) {
    double sums[2] = {0, 0}, terms[2] = {0, 0};
    for (size_t i = 1; i < (size_t)map->columns * map->rows; i++) {
        const double step = fabs((double)map->heights[i] - map->heights[i - 1]);
        if (i % map->columns != 0 && isfinite(step)) {
            sums[i % columns == 0] += step;
            terms[i % columns == 0]++;
        }
    }
    return sums[1] / terms[1] > 2 * sums[0] / terms[0];
}

/* A guessed square may be any oblong up to 64 to 1. A name may have its rows first. */
static bool check_size(const level *map, bool is_guess, fh_error *error) {
    const size_t count = (size_t)map->columns * map->rows;
    size_t best = map->columns;
    double least = roughness(map, best) / 1.5;
    for (size_t columns = 4; columns <= count / 4 && columns <= (size_t)8 * map->rows; columns++) {
        if (count % columns || (is_guess ? 8 * columns < map->rows : columns != map->rows))
            continue;
        const double other = roughness(map, columns);
        if (other < least && (columns > map->columns || has_seams(map, columns))) {
            least = other;
            best = columns;
        }
    }
    return best == map->columns || level_fail(error,
                                              "its rows line up as %zu x %zu rather than %u x %u: "
                                              "say which with --size COLUMNS ROWS",
                                              best, count / best, map->columns, map->rows);
}

bool level_read_raw(level *map, const level_file *file, const level_options *options,
                    fh_error *error) {
    raw_layout layout;
    if (options->big_endian && options->little_endian)
        return level_fail(error, "give --big-endian or --little-endian, not both");
    if (!find_layout(&layout, file, options, error) ||
        !level_allocate_heights(map, layout.columns, layout.rows, error))
        return false;
    decode_samples(map, file, layout.width, options->big_endian);
    if (file->size / layout.width < FEWEST_TO_JUDGE)
        return true;
    return (options->big_endian || options->little_endian ||
            check_byte_order(map, file, layout.width, error)) &&
           (options->columns || check_size(map, layout.is_guess, error));
}
