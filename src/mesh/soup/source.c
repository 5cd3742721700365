#include "mesh/soup/source.h"

#include "base/core.h"

#define MAX_VERTICES (3 * (size_t)FH_MAX_TRIANGLES)

static bool is_indexed(const fh_mesh_def *def) {
    return def->indices != NULL || def->indices16 != NULL;
}

static size_t corner_count(const fh_mesh_def *def) {
    return is_indexed(def) ? def->index_count : def->vertex_count;
}

static bool check_arrays(const fh_mesh_def *def, fh_error *error) {
    if (def->indices != NULL && def->indices16 != NULL) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "give indices or indices16, not both");
    }
    if (!is_indexed(def) && def->index_count > 0) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT,
                       "index_count is %zu, but indices and indices16 are NULL", def->index_count);
    }
    if (def->positions == NULL && def->vertex_count > 0) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "vertex_count is %zu, but positions is NULL",
                       def->vertex_count);
    }
    return true;
}

static bool check_counts(const fh_mesh_def *def, fh_error *error) {
    const size_t corners = corner_count(def);
    if (corners > MAX_VERTICES) {
        return FH_FAIL(error, FH_ERROR_LIMIT, "%zu triangles are past the limit of %u", corners / 3,
                       FH_MAX_TRIANGLES);
    }
    if (def->vertex_count > MAX_VERTICES) {
        return FH_FAIL(error, FH_ERROR_LIMIT, "%zu vertices are past the limit of %zu",
                       def->vertex_count, MAX_VERTICES);
    }
    if (corners % 3 != 0) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "%s is %zu, which is not a multiple of 3",
                       is_indexed(def) ? "index_count" : "with no indices, vertex_count", corners);
    }
    return true;
}

static bool check_stride(size_t stride, size_t vertex_count, fh_error *error) {
    if (stride < sizeof(fh_vec3)) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT,
                       "stride %zu is shorter than the 12 bytes of a position", stride);
    }
    if (vertex_count > 1 && stride > SIZE_MAX / 2 / vertex_count) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "stride %zu puts the vertices past all memory",
                       stride);
    }
    return true;
}

static bool check_indices(const fh_mesh_def *def, fh_error *error) {
    for (size_t corner = 0; corner < def->index_count; corner++) {
        const size_t index = fh_source_index(def, corner);
        if (index >= def->vertex_count) {
            return FH_FAIL(error, FH_ERROR_ARGUMENT,
                           "triangle %zu: index %zu is past the %zu vertices", corner / 3, index,
                           def->vertex_count);
        }
    }
    return true;
}

static bool check_vertices(const fh_mesh_def *def, size_t stride, fh_error *error) {
    for (size_t index = 0; index < def->vertex_count; index++) {
        const fh_vec3 vertex = fh_point_at(def->positions, stride, index);
        if (!fh_is_finite3(vertex)) {
            return FH_FAIL(error, FH_ERROR_ARGUMENT,
                           "vertex %zu is not finite: a coordinate is NaN or infinite", index);
        }
        const double magnitude = fh_magnitude(fh_widen(vertex));
        if (magnitude > (double)FH_MAX_COORDINATE) {
            return FH_FAIL(error, FH_ERROR_LIMIT,
                           "vertex %zu: a coordinate of size %g is past the limit of %g", index,
                           magnitude, (double)FH_MAX_COORDINATE);
        }
    }
    return true;
}

bool fh_open_source(const fh_mesh_def *def, fh_source *source, fh_error *error) {
    if (def == NULL) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "def is NULL");
    }
    const size_t stride = def->stride == 0 ? sizeof(fh_vec3) : def->stride;
    *source = (fh_source){def, stride, (uint32_t)(corner_count(def) / 3)};
    return check_arrays(def, error) && check_counts(def, error) &&
           check_stride(stride, def->vertex_count, error) && check_indices(def, error) &&
           check_vertices(def, stride, error);
}
