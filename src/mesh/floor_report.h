/* Taking a height query's point, and giving its floor in the form that the caller asks for. */
#ifndef FH_MESH_FLOOR_REPORT_H
#define FH_MESH_FLOOR_REPORT_H

#include "base/lanes.h"
#include "mesh/floor.h"

/* The same point. One that is passed by value has x and y in one register, which GCC would part by
 * way of the stack, and so delay all that follows. */
FH_INLINE fh_vec3 fh_point_from_registers(fh_vec3 point) {
    float parts[3];
    memcpy(parts, &point, sizeof parts);
    const fh_f4 both = fh_f4_load_twos(parts, parts);
    return (fh_vec3){fh_f4_first(both), fh_f4_first(fh_f4_swap(both)), point.z};
}

FH_INLINE fh_f4 fh_normal_lanes(fh_dvec unit) {
    const fh_vec3 rounded = fh_narrow_unit(unit);
    return fh_f4_set(rounded.x, rounded.y, rounded.z, rounded.z);
}

FH_INLINE void fh_set_floor(fh_floor *floor, fh_f4 normal, float u, float v, float height,
                            uint32_t triangle, uint16_t material) {
    fh_f4_store(floor->normal, normal);
    floor->u = u;
    floor->v = v;
    floor->height = height;
    floor->triangle = triangle;
    floor->material = material;
}

/* From FLT_MIN to FLT_MAX, in one comparison. */
FH_INLINE bool fh_is_positive_normal(float value) {
    const uint32_t least = 0x00800000u;
    const uint32_t infinity = 0x7f800000u;
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits - least < infinity - least;
}

/* Is a height at or below top, and by no more than max_distance? Never for a NaN. A positive normal
 * distance answers the first by itself. A denormal one becomes 0, as on a host that flushes them,
 * and an infinite one FLT_MAX. */
FH_INLINE bool fh_is_within_reach(float top, float height, float max_distance, float *distance) {
    *distance = top - height;
    if (FH_UNLIKELY(!fh_is_positive_normal(*distance))) {
        *distance = *distance > FLT_MAX ? FLT_MAX : 0.0f;
        return height <= top && *distance <= max_distance;
    }
    return *distance <= max_distance;
}

/* Each vector goes out in one store, from which the caller's next load can take any part at once.
 * The next field then covers its fourth float. */
FH_INLINE void fh_write_ground(fh_f4 point, fh_f4 normal, float distance, fh_f4 u_and_v,
                               uint32_t triangle, uint16_t material, fh_hit *hit) {
    float *floats = (float *)hit;
    fh_f4_store(floats, point);
    fh_f4_store(floats + offsetof(fh_hit, normal) / sizeof(float), normal);
    fh_f4_store(floats + offsetof(fh_hit, face_normal) / sizeof(float), normal);
    hit->distance = distance;
    float weights[4];
    fh_f4_store(weights, u_and_v);
    memcpy(floats + offsetof(fh_hit, u) / sizeof(float), weights, 2 * sizeof *weights);
    hit->triangle = triangle;
    hit->material = material;
    hit->started_inside = false;
    hit->collider = 0;
}

/* The floor that was found under a point. */
FH_INLINE void fh_write_floor(fh_vec3 point, uint32_t up_axis, const fh_floor *floor,
                              float distance, fh_hit *hit) {
    fh_write_ground(up_axis == 1 ? fh_f4_set(point.x, floor->height, point.z, point.z)
                                 : fh_f4_set(point.x, point.y, floor->height, floor->height),
                    fh_f4_load(floor->normal), distance,
                    fh_f4_set(floor->u, floor->v, floor->u, floor->v), floor->triangle,
                    floor->material, hit);
}

FH_INLINE void fh_write_in_batch(const fh_point_batch *batch, size_t index, float height,
                                 fh_vec3 normal, uint16_t material) {
    if (batch->heights != NULL) {
        batch->heights[index] = height;
    }
    if (batch->normals != NULL) {
        batch->normals[index] = normal;
    }
    if (batch->materials != NULL) {
        batch->materials[index] = material;
    }
}

FH_INLINE void fh_write_miss(const fh_point_batch *batch, size_t index) {
    fh_write_in_batch(batch, index, FH_NO_HEIGHT, (fh_vec3){0.0f, 0.0f, 0.0f}, 0);
}

#endif
