/* A mesh's save, and its parts as docs/formats.md lays them out. */
#ifndef TESTS_SUPPORT_BAKED_H
#define TESTS_SUPPORT_BAKED_H

#include "support/checksum.h"

#include <foothold/mesh.h>

/* Where the geometry starts, after the header and the section's size. */
enum { BAKED_GEOMETRY = 24 };

typedef struct baked {
    uint8_t *bytes; /* exactly size of them, so that a sanitizer sees any overrun; free them */
    size_t size;
} baked;

baked bake_mesh(const fh_mesh *mesh);
baked baked_copy(const uint8_t *bytes, size_t size);
/* Fails the test if the save is refused. */
fh_mesh *baked_load(baked save);

/* Where the index starts, with its version. */
size_t baked_index(baked save);
uint32_t baked_index_version(baked save);
/* A copy as another release might have saved it: its index has this version and this many bytes. */
baked baked_with_foreign_index(baked save, uint32_t version, size_t size);

#endif
