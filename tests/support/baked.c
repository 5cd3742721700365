#include "support/baked.h"

#include "support/builder.h"
#include "support/check.h"

#include <string.h>

baked bake_mesh(const fh_mesh *mesh) {
    const size_t size = fh_mesh_save(mesh, NULL, 0);
    const baked save = {checked_realloc(NULL, size, 1), size};
    assert_that(fh_mesh_save(mesh, save.bytes, size) == size);
    return save;
}

baked baked_copy(const uint8_t *bytes, size_t size) {
    return (baked){memcpy(checked_realloc(NULL, size, 1), bytes, size), size};
}

fh_mesh *baked_load(baked save) {
    fh_error error;
    fh_mesh *mesh = fh_mesh_load(save.bytes, save.size, NULL, &error);
    assert_error(error, FH_OK, "");
    assert_non_null(mesh);
    return mesh;
}

size_t baked_index(baked save) {
    return BAKED_GEOMETRY + (size_t)get_little_endian(save.bytes + BAKED_GEOMETRY - 8, 8) + 8;
}

uint32_t baked_index_version(baked save) {
    return (uint32_t)get_little_endian(save.bytes + baked_index(save), 4);
}

baked baked_with_foreign_index(baked save, uint32_t version, size_t size) {
    const size_t index = baked_index(save);
    const size_t total = index + 4 + size + 8;
    const baked foreign = {memset(checked_realloc(NULL, total, 1), 0xa5, total), total};
    memcpy(foreign.bytes, save.bytes, index);
    put_little_endian(foreign.bytes + index - 8, 8, 4 + size);
    put_little_endian(foreign.bytes + index, 4, version);
    repair_save(foreign.bytes, total);
    return foreign;
}
