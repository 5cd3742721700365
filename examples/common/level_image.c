/* Heightmaps as greyscale PNG and PGM. Samples keep the file's own values. */
#include "level_internal.h"

#include <ctype.h>
#include <limits.h>
#include <stb_image.h>
#include <stdlib.h>
#include <string.h>

/* stb stretches samples of any depth over 16 bits. A palette's entries have 8. */
static unsigned png_stretch(const stbi_uc *png) {
    enum { DEPTH_AT = 24, COLOUR_TYPE_AT = 25, PALETTE = 3 };
    const unsigned depth = png[COLOUR_TYPE_AT] == PALETTE ? 8 : png[DEPTH_AT];
    return depth > 0 && depth < 16 ? UINT16_MAX / ((1u << depth) - 1) : 1;
}

static bool copy_grey(level *map, const uint16_t *pixel, unsigned stretch, fh_error *error) {
    float *height = map->heights;
    for (uint32_t row = 0; row < map->rows; row++)
        for (uint32_t column = 0; column < map->columns; column++, pixel += 3) {
            if (pixel[0] != pixel[1] || pixel[0] != pixel[2])
                return level_refuse_colour(column, row, error);
            *height++ = (float)pixel[0] / (float)stretch;
        }
    return true;
}

bool level_read_png(level *map, const level_file *file, fh_error *error) {
    if (file->size > INT_MAX)
        return level_fail(error, "a PNG may have at most 2 GB: save it as .r16");
    const stbi_uc *bytes = (const stbi_uc *)file->data;
    int columns, rows, channels;
    uint16_t *pixels =
        stbi_load_16_from_memory(bytes, (int)file->size, &columns, &rows, &channels, 3);
    if (!pixels)
        return level_fail(error, "not a readable PNG: %s", stbi_failure_reason());
    const bool read = level_allocate_heights(map, (uint32_t)columns, (uint32_t)rows, error) &&
                      copy_grey(map, pixels, png_stretch(bytes), error);
    stbi_image_free(pixels);
    return read;
}

/* Takes the next whole number, after any blanks and comments. */
static bool take_pgm_number(char **text, uint32_t *number) {
    while (isspace((unsigned char)**text) || **text == '#')
        *text += **text == '#' ? strcspn(*text, "\r\n") : 1;
    if (!isdigit((unsigned char)**text))
        return false;
    const unsigned long long value = strtoull(*text, text, 10);
    *number = (uint32_t)value;
    return value <= UINT32_MAX;
}

/* stb reads no plain PGM, and some of its versions swap the bytes of a 16-bit one. */
bool level_read_pgm(level *map, level_file *file, fh_error *error) {
    level_decode_text(file);
    const bool plain = strncmp(file->data, "P2", 2) == 0;
    if (!plain && strncmp(file->data, "P5", 2) != 0)
        return level_fail(error, "not a greyscale PGM, which starts with P2 or P5");
    char *text = file->data + 2;
    uint32_t columns, rows, most;
    if (!take_pgm_number(&text, &columns) || !take_pgm_number(&text, &rows) ||
        !take_pgm_number(&text, &most) || most > UINT16_MAX || !isspace((unsigned char)*text))
        return level_fail(error,
                          "a PGM's header needs its columns, rows and a maximum up to 65535");
    if (!level_allocate_heights(map, columns, rows, error))
        return false;

    const size_t count = (size_t)columns * rows, width = most > UINT8_MAX ? 2 : 1;
    size_t left = file->size - (size_t)(++text - file->data);
    if (!plain && text[-1] == '\r' && text[0] == '\n' && left > count * width) {
        text++;
        left--;
    }
    if (!plain && left < count * width)
        return level_fail(error, "it is cut short: %zu bytes are not %u x %u samples", left,
                          columns, rows);
    const unsigned char *bytes = (const unsigned char *)text;
    for (size_t i = 0; i < count; i++) {
        uint32_t sample = 0;
        if (!plain)
            sample = width == 1 ? bytes[i] : 256u * bytes[2 * i] + bytes[2 * i + 1];
        if ((plain && !take_pgm_number(&text, &sample)) || sample > most)
            return level_fail(error, "sample %zu, %zu is no whole number from 0 to %u", i % columns,
                              i / columns, most);
        map->heights[i] = (float)sample;
    }
    uint32_t extra;
    return !plain || (!take_pgm_number(&text, &extra) && (!*text || *text == 'P')) ||
           level_fail(error, "it holds more than its %u x %u whole numbers", columns, rows);
}
