/* What the readers behind level.h share. */
#ifndef FOOTHOLD_LEVEL_INTERNAL_H
#define FOOTHOLD_LEVEL_INTERNAL_H

#include "level.h"

/* A file's contents, from malloc, with a zero byte after the last. */
typedef struct level_bytes {
    char *data;
    size_t size;
} level_bytes;

/* Each fills in the error and returns false. */
bool level_fail(fh_error *error, const char *format, ...);
bool level_out_of_memory(fh_error *error);

bool level_read_file(const char *path, level_bytes *file, fh_error *error);
/* Ignores case. extension is lower case and has its dot. */
bool level_has_extension(const char *path, const char *extension);
/* Removes a byte order mark, and narrows UTF-16 to ASCII. */
void level_decode_text(level_bytes *file);

/* Replaces an OBJ's text with the same geometry in the one spelling that assimp reads reliably. */
bool level_clean_obj(level_bytes *file, fh_error *error);

/* aiImportFile, with the given bytes in place of those at path. */
const struct aiScene *level_import(const char *path, const level_bytes *file);

/* The options have their defaults filled in. After a failure the caller frees the level. */
bool level_read_model(level *loaded, const char *path, level_bytes *file,
                      const level_options *options, fh_error *error);
bool level_read_heightmap(level *loaded, const char *path, const level_bytes *file,
                          const level_options *options, fh_error *error);

#endif
