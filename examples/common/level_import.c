/* Runs assimp on a file's cleaned bytes, while the files that it refers to (a glTF's buffers) still
 * come from disk. assimp's own import from memory cannot reach those. */
#include "level_internal.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <stdlib.h>
#include <string.h>

typedef struct main_file {
    const char *path;
    const level_bytes *bytes;
} main_file;

typedef struct memory_file {
    struct aiFile base; /* first, so that the two pointers convert */
    level_bytes bytes;
    size_t position;
    bool owns_bytes;
} memory_file;

static size_t read_items(struct aiFile *base, char *items, size_t size, size_t count) {
    memory_file *file = (memory_file *)base;
    const size_t available = size ? (file->bytes.size - file->position) / size : 0;
    count = count < available ? count : available;
    memcpy(items, file->bytes.data + file->position, size * count);
    file->position += size * count;
    return count;
}

static size_t tell_position(struct aiFile *base) {
    return ((memory_file *)base)->position;
}

static size_t tell_size(struct aiFile *base) {
    return ((memory_file *)base)->bytes.size;
}

/* A backward offset arrives as a huge one, and wraps around to the right place. */
static enum aiReturn seek(struct aiFile *base, size_t offset, enum aiOrigin origin) {
    memory_file *file = (memory_file *)base;
    if (origin != aiOrigin_SET)
        offset += origin == aiOrigin_CUR ? file->position : file->bytes.size;
    if (offset > file->bytes.size)
        return aiReturn_FAILURE;
    file->position = offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_file(struct aiFileIO *system, const char *path, const char *mode) {
    const main_file *given = (const main_file *)system->UserData;
    memory_file *file = mode[0] == 'r' ? malloc(sizeof *file) : NULL;
    if (!file)
        return NULL;
    *file = (memory_file){.base = {.ReadProc = read_items,
                                   .TellProc = tell_position,
                                   .FileSizeProc = tell_size,
                                   .SeekProc = seek},
                          .bytes = *given->bytes,
                          .owns_bytes = strcmp(path, given->path) != 0};
    if (file->owns_bytes && !level_read_file(path, &file->bytes, NULL)) {
        free(file);
        return NULL;
    }
    return &file->base;
}

static void close_file(struct aiFileIO *system, struct aiFile *base) {
    (void)system;
    memory_file *file = (memory_file *)base;
    if (file->owns_bytes)
        free(file->bytes.data);
    free(file);
}

const struct aiScene *level_import(const char *path, const level_bytes *file) {
    main_file given = {path, file};
    struct aiFileIO system = {open_file, close_file, (aiUserData)&given};
    return aiImportFileEx(path, 0, &system);
}
