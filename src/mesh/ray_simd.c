/* Rays. Floats shear the corners as geometry/ray.c does, and rule out nearly every triangle that
 * the ray misses. */
#include "mesh/kernels.h"
#include "mesh/slabs.h"
#include "mesh/tree.h"

typedef struct ray_search {
    fh_slabs slabs;
    const fh_ray *ray;
    uint32_t axes[3]; /* the last is the one that the ray runs most along */
    float origin[3];  /* by those axes */
    float shear[2];
    float blur; /* of a sheared corner */
    bool found;
    fh_crossing crossing;
    fh_face face;
} ray_search;

FH_INLINE void aim(ray_search *s, const fh_mesh *mesh, const fh_ray *ray) {
    static const uint32_t cycle[5] = {0, 1, 2, 0, 1};
    const fh_dvec unit = fh_scale(ray->direction, 1.0 / ray->length);
    const uint32_t longest = fh_longest_axis(ray->direction);
    const double per_depth = 1.0 / fh_component(unit, longest);
    const double span = fh_span_from(&mesh->bounds, ray->origin);
    fh_aim_slabs(&s->slabs, ray->origin, (fh_dvec){0.0, 0.0, 0.0}, unit, span);
    fh_limit_slabs(&s->slabs, ray->max_distance);
    for (uint32_t i = 0; i < 3; i++) {
        s->axes[i] = cycle[longest + (i + 1) % 3];
        s->origin[i] = (float)fh_clamp(fh_component(ray->origin, s->axes[i]), -FLT_MAX, FLT_MAX);
    }
    s->shear[0] = (float)(-fh_component(unit, s->axes[0]) * per_depth);
    s->shear[1] = (float)(-fh_component(unit, s->axes[1]) * per_depth);
    s->blur = fh_float_above((double)FH_CULL_ERROR * (span + 0.25 * fh_magnitude(ray->origin)));
    s->ray = ray;
    s->found = false;
}

FH_INLINE fh_f8 from_origin(const ray_search *s, const fh_couple *couple, uint32_t i) {
    return fh_f8_sub(fh_couple_axis(couple, s->axes[i]), fh_f8_splat(s->origin[i]));
}

FH_INLINE uint32_t halves_on_ray(const ray_search *s, const fh_couple *couple) {
    const fh_f8 depth = from_origin(s, couple, 2);
    const fh_f8 x = fh_f8_mul_add(depth, fh_f8_splat(s->shear[0]), from_origin(s, couple, 0));
    const fh_f8 z = fh_f8_mul_add(depth, fh_f8_splat(s->shear[1]), from_origin(s, couple, 1));
    return couple->halves & fh_halves_around_origin(x, z, s->blur);
}

static bool is_nearer(const ray_search *s, const fh_crossing *crossing, uint32_t triangle) {
    if (crossing->distance < s->ray->min_distance || crossing->distance > s->ray->max_distance) {
        return false;
    }
    if (!s->found) {
        return true;
    }
    const float distance = fh_narrow(crossing->distance);
    const float best = fh_narrow(s->crossing.distance);
    return distance < best || (distance == best && triangle < s->face.triangle);
}

static FH_NOINLINE bool try_halves(ray_search *s, const fh_couple *couple, uint32_t halves) {
    for (; halves != 0; halves &= halves - 1) {
        const fh_face face = fh_couple_face(couple, halves);
        fh_crossing crossing;
        if (fh_ray_crosses(s->ray, &face.corners, &crossing) &&
            is_nearer(s, &crossing, face.triangle)) {
            s->found = true;
            s->crossing = crossing;
            s->face = face;
            fh_limit_slabs(&s->slabs, fh_tie_limit(crossing.distance));
        }
    }
    return !(s->found && s->ray->any);
}

static inline bool visit(void *query, const fh_couple *couple) {
    const uint32_t halves = halves_on_ray(query, couple);
    return halves == 0 || try_halves(query, couple, halves);
}

bool FH_KERNEL(fh_mesh_cast_ray)(const fh_mesh *mesh, const fh_ray *ray, fh_dhit *hit) {
    ray_search s;
    aim(&s, mesh, ray);
    fh_search_nearest_first(mesh, fh_lanes_on_path, visit, &s, &s.slabs.limit);
    if (s.found && hit != NULL) {
        *hit = fh_crossing_hit(ray, &s.face.corners, s.crossing);
        hit->triangle = s.face.triangle;
        hit->material = s.face.material;
    }
    return s.found;
}
