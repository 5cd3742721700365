/* Heightmaps: greyscale PNG, and .r16, which is bare little-endian 16-bit samples. */
#include "level_internal.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

static bool allocate_samples(level *map, uint32_t columns, uint32_t rows, fh_error *error) {
    if (columns < 2 || rows < 2)
        return level_fail(error, "no triangles: a heightmap needs 2 x 2 samples, not %u x %u",
                          columns, rows);
    map->columns = columns;
    map->rows = rows;
    map->samples = malloc((size_t)columns * rows * sizeof *map->samples);
    return map->samples || level_out_of_memory(error);
}

/* Keeps the file's own sample values: stb widens an 8-bit sample by a factor of 257. */
static bool copy_grey(level *map, const uint16_t *pixels, int channels, bool is_16_bit,
                      fh_error *error) {
    for (size_t i = 0; i < (size_t)map->columns * map->rows; i++, pixels += channels) {
        if (channels >= 3 && (pixels[0] != pixels[1] || pixels[0] != pixels[2]))
            return level_fail(error, "pixel %zu, %zu has a colour, but a heightmap is greyscale",
                              i % map->columns, i / map->columns);
        map->samples[i] = is_16_bit ? pixels[0] : (uint16_t)(pixels[0] / 257);
    }
    return true;
}

static bool read_png(level *map, const level_bytes *file, fh_error *error) {
    if (file->size > INT_MAX)
        return level_fail(error, "a PNG may have at most 2 GB: save it as .r16");
    const stbi_uc *bytes = (const stbi_uc *)file->data;
    const int size = (int)file->size;
    int columns, rows, channels;
    uint16_t *pixels = stbi_load_16_from_memory(bytes, size, &columns, &rows, &channels, 4);
    if (!pixels)
        return level_fail(error, "not a readable PNG: %s", stbi_failure_reason());
    const bool read = allocate_samples(map, (uint32_t)columns, (uint32_t)rows, error) &&
                      copy_grey(map, pixels, 4, stbi_is_16_bit_from_memory(bytes, size), error);
    stbi_image_free(pixels);
    return read;
}

static const char *file_name(const char *path) {
    for (const char *c = path; *c; c++)
        if (*c == '/' || *c == '\\')
            path = c + 1;
    return path;
}

/* Takes the last _COLUMNSxROWS in the name, if there is one. */
static void size_from_name(const char *name, uint32_t *columns, uint32_t *rows) {
    for (const char *mark = strchr(name, '_'); mark; mark = strchr(mark + 1, '_')) {
        if (!isdigit((unsigned char)mark[1]))
            continue;
        char *end;
        const unsigned long long first = strtoull(mark + 1, &end, 10);
        if ((*end != 'x' && *end != 'X') || !isdigit((unsigned char)end[1]))
            continue;
        const unsigned long long second = strtoull(end + 1, NULL, 10);
        if (first <= UINT32_MAX && second <= UINT32_MAX) {
            *columns = (uint32_t)first;
            *rows = (uint32_t)second;
        }
    }
}

static bool read_r16(level *map, const char *path, const level_bytes *file,
                     const level_options *options, fh_error *error) {
    const size_t count = file->size / 2;
    if (file->size % 2)
        return level_fail(error, "%zu bytes are no whole number of 16-bit samples", file->size);

    uint32_t columns = options->columns, rows = options->rows;
    if (!columns)
        size_from_name(file_name(path), &columns, &rows);
    if (!columns) {
        columns = rows = (uint32_t)sqrt((double)count);
        if ((uint64_t)columns * rows != count)
            return level_fail(error, "%zu samples make no square: give --size COLUMNS ROWS", count);
    }
    if ((uint64_t)columns * rows != count)
        return level_fail(error, "%zu samples are not %u x %u: give the right --size COLUMNS ROWS",
                          count, columns, rows);
    if (!allocate_samples(map, columns, rows, error))
        return false;

    const unsigned char *bytes = (const unsigned char *)file->data;
    for (size_t i = 0; i < count; i++)
        map->samples[i] = (uint16_t)(bytes[2 * i] | bytes[2 * i + 1] << 8);
    return true;
}

bool level_read_heightmap(level *loaded, const char *path, const level_bytes *file,
                          const level_options *options, fh_error *error) {
    const float across = options->scale * options->cell_x;
    const float along = options->scale * options->cell_z;
    const float height = options->scale * options->height_scale;
    loaded->grid_scale = options->up == FH_UP_Z ? (fh_vec3){across, along, height}
                                                : (fh_vec3){across, height, along};
    return level_has_extension(path, ".png") ? read_png(loaded, file, error)
                                             : read_r16(loaded, path, file, options, error);
}
