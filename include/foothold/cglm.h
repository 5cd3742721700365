/* Conversions for programs that use cglm themselves. Opt-in: <foothold/foothold.h> does not include
 * this file, and your build supplies cglm. Pass the .raw member of cglm's struct types. */
#ifndef FOOTHOLD_CGLM_H
#define FOOTHOLD_CGLM_H

#include <cglm/cglm.h>
#include <foothold/base.h>

static inline fh_vec3 fh_vec3_from_cglm(const vec3 v) {
    const fh_vec3 result = {v[0], v[1], v[2]};
    return result;
}

static inline void fh_vec3_to_cglm(fh_vec3 v, vec3 dest) {
    dest[0] = v.x;
    dest[1] = v.y;
    dest[2] = v.z;
}

static inline fh_quat fh_quat_from_cglm(const versor q) {
    const fh_quat result = {q[0], q[1], q[2], q[3]};
    return result;
}

/* The all-zero quaternion, which foothold reads as no rotation, becomes cglm's identity. */
static inline void fh_quat_to_cglm(fh_quat q, versor dest) {
    const bool none = q.x == 0.0f && q.y == 0.0f && q.z == 0.0f && q.w == 0.0f;
    dest[0] = q.x;
    dest[1] = q.y;
    dest[2] = q.z;
    dest[3] = none ? 1.0f : q.w;
}

/* box is not const only because C before C23 would warn callers about the conversion. */
static inline fh_aabb fh_aabb_from_cglm(vec3 box[2]) {
    const fh_aabb result = {{box[0][0], box[0][1], box[0][2]}, {box[1][0], box[1][1], box[1][2]}};
    return result;
}

static inline void fh_aabb_to_cglm(fh_aabb box, vec3 dest[2]) {
    fh_vec3_to_cglm(box.min, dest[0]);
    fh_vec3_to_cglm(box.max, dest[1]);
}

#endif
