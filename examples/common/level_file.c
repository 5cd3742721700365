/* Files as bytes and as text. */
#include "level_internal.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Grows the buffer as it goes, since ftell cannot size a pipe, or 2 GB on Windows. */
static bool read_stream(FILE *stream, level_file *file, fh_error *error) {
    for (size_t capacity = 1 << 16;; capacity *= 2) {
        char *grown = realloc(file->data, capacity + 1);
        if (!grown)
            return level_out_of_memory(error);
        file->data = grown;
        file->size += fread(grown + file->size, 1, capacity - file->size, stream);
        grown[file->size] = '\0';
        if (ferror(stream))
            return level_fail(error, "cannot be read: %s", strerror(errno));
        if (file->size < capacity)
            return true;
    }
}

bool level_read_file(const char *path, level_file *file, fh_error *error) {
    *file = (level_file){.path = path};
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return level_fail(error, "cannot be opened: %s", strerror(errno));
    const bool read = read_stream(stream, file, error);
    fclose(stream);
    if (!read) {
        free(file->data);
        *file = (level_file){0};
    }
    return read;
}

const char *level_file_name(const char *path) {
    for (const char *c = path; *c; c++)
        if (*c == '/' || *c == '\\')
            path = c + 1;
    return path;
}

bool level_has_extension(const char *path, const char *extensions) {
    const char *own = strrchr(path, '.');
    for (const char *one = extensions; own && one; one = strchr(one + 1, '.')) {
        size_t i = 0;
        while (own[i] && tolower((unsigned char)own[i]) == one[i])
            i++;
        if (!own[i] && (!one[i] || one[i] == '.'))
            return true;
    }
    return false;
}

/* Only names hold characters past ASCII, and geometry does not depend on names. */
static void narrow_utf16(level_file *file, bool big_endian) {
    const unsigned char *units = (const unsigned char *)file->data + 2;
    file->size = file->size / 2 - 1;
    for (size_t i = 0; i < file->size; i++) {
        const unsigned char low = units[2 * i + big_endian], high = units[2 * i + !big_endian];
        file->data[i] = (char)(high == 0 && low < 128 ? low : '_');
    }
}

void level_decode_text(level_file *file) {
    if (strncmp(file->data, "\xEF\xBB\xBF", 3) == 0) {
        file->size -= 3;
        memmove(file->data, file->data + 3, file->size);
    } else if (strncmp(file->data, "\xFF\xFE", 2) == 0) {
        narrow_utf16(file, false);
    } else if (strncmp(file->data, "\xFE\xFF", 2) == 0) {
        narrow_utf16(file, true);
    }
    file->data[file->size] = '\0';
}
