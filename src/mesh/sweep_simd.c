/* Sweeps. A triangle must lie within the capsule's path along several directions, and near it
 * along its own normal, before the exact sweep sees it. */
#include "mesh/kernels.h"
#include "mesh/slabs.h"
#include "mesh/tree.h"

/* The path as it lies along one direction, measured from the capsule's a. */
typedef struct fence {
    float direction[3];
    float low, high;
} fence;

enum { AHEAD, BESIDE, ACROSS, FENCES };

typedef struct sweep_search {
    fh_slabs slabs;
    fh_sweep sweep; /* its max_distance shrinks as hits are found */
    fh_box box;     /* round the whole path */
    float origin[3];
    fence fences[FENCES];
    double padding; /* of each fence: the radius, and room for rounding */
    fh_best best;
} sweep_search;

static fence fence_along(const sweep_search *s, fh_dvec direction, double travel) {
    const double axis = fh_dot(fh_sub(s->sweep.capsule.b, s->sweep.capsule.a), direction);
    return (fence){{(float)direction.x, (float)direction.y, (float)direction.z},
                   fh_float_below(fh_min(axis, 0.0) - s->padding),
                   fh_float_above(fh_max(axis, 0.0) + s->padding + travel)};
}

static void set_limit(sweep_search *s, double limit) {
    const fh_dcapsule *capsule = &s->sweep.capsule;
    const fh_dvec move = fh_scale(s->sweep.direction, limit);
    const fh_dvec none = {0.0, 0.0, 0.0};
    s->sweep.max_distance = limit;
    s->box = fh_box_around(fh_add(fh_min3(capsule->a, capsule->b), fh_min3(move, none)),
                           fh_add(fh_max3(capsule->a, capsule->b), fh_max3(move, none)),
                           capsule->radius + s->sweep.slop);
    s->fences[AHEAD] = fence_along(s, s->sweep.direction, limit);
    fh_limit_slabs(&s->slabs, limit);
}

/* Square to the move and, where they differ, to the capsule's axis: the path is thinnest there. */
static fh_dvec beside(const fh_sweep *sweep) {
    const fh_dvec d = sweep->direction;
    const fh_dvec axis = fh_sub(sweep->capsule.b, sweep->capsule.a);
    const fh_dvec across = fh_cross(d, axis);
    const double parallel = 1e-6;
    if (fh_dot(across, across) > parallel * fh_dot(axis, axis)) {
        return fh_unit_or(across, d);
    }
    return fh_unit_or(fabs(d.x) > 0.5 ? (fh_dvec){d.y, -d.x, 0.0} : (fh_dvec){0.0, d.z, -d.y}, d);
}

static void aim(sweep_search *s, const fh_mesh *mesh, const fh_sweep *sweep) {
    const fh_dcapsule *capsule = &sweep->capsule;
    const double radius = capsule->radius + sweep->slop;
    const double span = fh_span_from(&mesh->bounds, capsule->a);
    const fh_dvec half = fh_scale(fh_sub(capsule->b, capsule->a), 0.5);
    const fh_dvec reach = fh_add(fh_abs3(half), (fh_dvec){radius, radius, radius});
    const fh_dvec side = beside(sweep);
    fh_aim_slabs(&s->slabs, fh_add(capsule->a, half), reach, sweep->direction, span);
    for (uint32_t axis = 0; axis < 3; axis++) {
        s->origin[axis] = (float)fh_clamp(fh_component(capsule->a, axis), -FLT_MAX, FLT_MAX);
    }
    s->sweep = *sweep;
    s->padding = radius + 2.0 * (double)FH_CULL_ERROR * (span + fh_magnitude(capsule->a));
    s->fences[BESIDE] = fence_along(s, side, 0.0);
    s->fences[ACROSS] = fence_along(s, fh_cross(sweep->direction, side), 0.0);
    s->best.found = false;
    set_limit(s, sweep->max_distance);
}

FH_INLINE uint32_t halves_on_path(const sweep_search *s, const fh_couple *couple) {
    const fh_f8 x = fh_f8_sub(fh_couple_axis(couple, 0), fh_f8_splat(s->origin[0]));
    const fh_f8 y = fh_f8_sub(fh_couple_axis(couple, 1), fh_f8_splat(s->origin[1]));
    const fh_f8 z = fh_f8_sub(fh_couple_axis(couple, 2), fh_f8_splat(s->origin[2]));
    uint32_t halves = fh_halves_near_box(couple, &s->box);
    for (uint32_t i = 0; i < FENCES && halves != 0; i++) {
        const fence *f = &s->fences[i];
        fh_f8 along = fh_f8_mul(x, fh_f8_splat(f->direction[0]));
        along = fh_f8_mul_add(y, fh_f8_splat(f->direction[1]), along);
        along = fh_f8_mul_add(z, fh_f8_splat(f->direction[2]), along);
        halves &= ~fh_halves_outside(along, fh_f8_splat(f->low), fh_f8_splat(f->high));
    }
    return halves;
}

static void try_face(sweep_search *s, const fh_face *face) {
    const fh_sweep *sweep = &s->sweep;
    const fh_dcapsule grown = {sweep->capsule.a, sweep->capsule.b,
                               sweep->capsule.radius + sweep->slop};
    fh_dhit hit;
    if (!fh_clears_plane(&face->corners, &grown, fh_scale(sweep->direction, sweep->max_distance)) &&
        fh_sweep_shape(sweep, FH_KERNEL(fh_triangle_gap), &face->corners, &hit) &&
        fh_offer_hit(&s->best, &hit, face, sweep->scale)) {
        set_limit(s, fh_min(fh_tie_limit(hit.distance), sweep->max_distance));
    }
}

static inline bool visit(void *query, const fh_couple *couple) {
    sweep_search *s = query;
    for (uint32_t halves = halves_on_path(s, couple); halves != 0; halves &= halves - 1) {
        const fh_face face = fh_couple_face(couple, halves);
        try_face(s, &face);
    }
    return !(s->best.found && s->sweep.any);
}

/* A move no longer than this many radii fills most of its box, so order gains little. */
#define SHORT_MOVE 2.0

typedef struct short_search {
    fh_box box;
    sweep_search *search;
} short_search;

static inline bool visit_short(void *query, const fh_couple *couple) {
    return visit(((short_search *)query)->search, couple);
}

bool FH_KERNEL(fh_mesh_cast_capsule)(const fh_mesh *mesh, const fh_sweep *sweep, fh_dhit *hit) {
    sweep_search s;
    aim(&s, mesh, sweep);
    if (sweep->max_distance <= SHORT_MOVE * sweep->capsule.radius) {
        short_search nearby = {s.box, &s};
        fh_search_box(mesh, visit_short, &nearby);
    } else {
        fh_search_nearest_first(mesh, fh_lanes_on_path, visit, &s, &s.slabs.limit);
    }
    return fh_take_best(&s.best, hit);
}
