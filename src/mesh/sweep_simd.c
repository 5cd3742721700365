/* Sweeps. A triangle must lie within the capsule's path along several directions to be shortlisted.
 * The gaps at the start then say how soon each could be hit, and the soonest is swept first. */
#include "mesh/box_search.h"
#include "mesh/kernels.h"
#include "mesh/path.h"
#include "mesh/shortlist.h"
#include "mesh/slabs.h"

/* In radii. */
#define SHORT_MOVE 2.0

/* The list is settled well before it is full, since a hit narrows the rest of the search. */
#define ENOUGH_SHORT 12u
#define ENOUGH_LONG 7u

/* The path as it lies along a direction across the move, measured from the capsule's a. */
typedef struct fence {
    float direction[3];
    float low, high;
} fence;

enum { FENCES = 2 };

typedef struct sweep_search {
    fh_path path; /* first, for fh_search_zone */
    const fh_sweep *sweep;
    double limit;   /* of the distance: it shrinks as hits are found */
    double horizon; /* of the mesh */
    double latest;  /* the moment past which no hit can be the best: see moments_of */
    fh_best best;
    fh_shortlist list;
} sweep_search;

typedef struct long_search {
    fh_slabs slabs;
    fence fences[FENCES];
    sweep_search *search;
} long_search;

/* Once the capsule has started inside something, only what it is as deep in matters. */
static fh_dcapsule reach_of(const sweep_search *s) {
    const fh_dcapsule *capsule = &s->sweep->capsule;
    const double radius = fh_max(capsule->radius + fh_min(s->latest, 0.0), 0.0);
    return (fh_dcapsule){capsule->a, capsule->b, radius + s->sweep->slop};
}

FH_INLINE void set_path(sweep_search *s) {
    const fh_dcapsule reach = reach_of(s);
    const double travel = fh_min(s->limit, s->horizon);
    fh_set_path(&s->path, &reach, fh_scale(s->sweep->direction, travel), s->horizon);
}

/* Leaves in reach whatever may tie with the hit. */
static void narrow_to(sweep_search *s, const fh_dhit *hit) {
    s->limit = fh_min(fh_tie_limit(hit->distance), s->limit);
    const double tie = fh_tie_limit(hit->depth) - hit->depth;
    s->latest = hit->started_inside ? tie - hit->depth : s->limit;
}

/* The soonest that each triangle could be hit: by Newton's first step if it is clear, and otherwise
 * before the start by its depth. Returns the lanes that are not too late. */
FH_INLINE uint32_t moments_of(const sweep_search *s, const fh_gaps *gaps, double *moments) {
    const fh_dvec d = s->sweep->direction;
    const fh_d4 zero = fh_d4_splat(0.0);
    const fh_d4 clearance = fh_d4_sub(fh_d4_load(gaps->distance),
                                      fh_d4_splat(s->sweep->capsule.radius + s->sweep->slop));
    fh_d4 closing = fh_d4_mul(fh_d4_load(gaps->normal[0]), fh_d4_splat(-d.x));
    closing = fh_d4_sub(closing, fh_d4_mul(fh_d4_load(gaps->normal[1]), fh_d4_splat(d.y)));
    closing = fh_d4_sub(closing, fh_d4_mul(fh_d4_load(gaps->normal[2]), fh_d4_splat(d.z)));
    const fh_d4 step = fh_d4_div(clearance, fh_d4_max(closing, fh_d4_splat(FH_NEARLY_ZERO)));
    const fh_d4 moment = fh_d4_if_less(zero, clearance, step, clearance);
    fh_d4_store(moments, moment);
    return fh_d4_less(fh_d4_splat(s->latest), moment) ^ 15u;
}

static uint32_t soonest_of(uint32_t places, const double *moments) {
    uint32_t soonest = fh_lowest_bit(places);
    double least = moments[soonest];
    for (places &= places - 1; places != 0; places &= places - 1) {
        const uint32_t place = fh_lowest_bit(places);
        soonest += (place - soonest) * (moments[place] < least);
        least = fh_min(least, moments[place]);
    }
    return soonest;
}

static void sweep_listed(sweep_search *s, uint32_t place) {
    const fh_face face = fh_shortlisted_face(&s->list, place);
    const fh_gap gap = fh_shortlisted_gap(&s->list, place);
    if (fh_sweep_from_gap(s->sweep, FH_KERNEL(fh_triangle_gap), &face.corners, &gap, s->limit,
                          fh_next_hit(&s->best)) &&
        fh_offer_hit(&s->best, s->list.pair[place], s->list.half[place], s->sweep->scale)) {
        narrow_to(s, s->best.hit);
    }
}

FH_INLINE bool goes_on(const sweep_search *s) {
    return !(s->best.found && s->sweep->any);
}

static FH_NOINLINE bool settle_shortlist(sweep_search *s) {
    const uint32_t listed = fh_measure_shortlist(&s->list, &s->sweep->capsule);
    double moments[FH_SHORTLIST_SIZE];
    uint32_t pending = 0;
    for (uint32_t first = 0; listed >> first != 0; first += FH_GAP_LANES) {
        pending |= moments_of(s, &s->list.gaps[first / FH_GAP_LANES], &moments[first]) << first;
    }
    for (pending &= listed; pending != 0 && goes_on(s);) {
        const uint32_t place = soonest_of(pending, moments);
        if (moments[place] > s->latest) {
            break;
        }
        sweep_listed(s, place);
        pending ^= 1u << place;
    }
    return goes_on(s);
}

/* Lists the halves whose planes the path comes near, and settles the list once it has enough. */
FH_INLINE bool shortlist(sweep_search *s, const fh_couple *couple, uint32_t halves,
                         uint32_t enough) {
    fh_shortlist_halves(&s->list, couple, halves & ~fh_halves_off_plane(couple, &s->path));
    if (s->list.count < enough) {
        return true;
    }
    const bool more = settle_shortlist(s);
    set_path(s);
    return more;
}

FH_INLINE bool visit_in_zone(void *query, const fh_couple *couple) {
    sweep_search *s = query;
    return shortlist(s, couple, fh_halves_in_zone(couple, &s->path.zone), ENOUGH_SHORT);
}

FH_INLINE fh_pair *room_in_zone(void *query) {
    return fh_shortlist_room(&((sweep_search *)query)->list);
}

static fence fence_along(const sweep_search *s, fh_dvec direction) {
    const double axis = fh_dot(fh_sub(s->sweep->capsule.b, s->sweep->capsule.a), direction);
    const float along = (float)fh_clamp(axis, -FH_LONGEST_PATH, FH_LONGEST_PATH);
    return (fence){{(float)direction.x, (float)direction.y, (float)direction.z},
                   (float)fh_min(along, 0.0) - s->path.padding,
                   (float)fh_max(along, 0.0) + s->path.padding};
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

static void aim_slabs(long_search *l) {
    const sweep_search *s = l->search;
    const fh_dcapsule capsule = reach_of(s);
    const fh_dvec half = fh_scale(fh_sub(capsule.b, capsule.a), 0.5);
    const fh_d4 reach = fh_d4_add(fh_axes_of(fh_abs3(half)), fh_d4_splat(capsule.radius));
    fh_set_slabs(&l->slabs, fh_add(capsule.a, half), reach, s->sweep->direction, 1.0, s->horizon);
    fh_limit_slabs(&l->slabs, s->limit);
}

FH_INLINE uint32_t halves_outside_fences(const long_search *l, const fh_couple *couple) {
    const fh_points corners =
        fh_points_sub(fh_corners_of(couple), fh_points_at(l->search->path.origin));
    uint64_t outside = 0;
    for (uint32_t i = 0; i < FENCES; i++) {
        const fence *f = &l->fences[i];
        outside |= fh_corners_outside(fh_points_dot(corners, fh_points_at(f->direction)),
                                      fh_f8_splat(f->low), fh_f8_splat(f->high))
                   << 16 * i;
    }
    return fh_halves_outside(outside);
}

FH_INLINE bool visit_on_path(void *query, const fh_couple *couple) {
    long_search *l = query;
    sweep_search *s = l->search;
    const double latest = s->latest;
    const uint32_t halves =
        fh_halves_in_zone(couple, &s->path.zone) & ~halves_outside_fences(l, couple);
    const bool more = shortlist(s, couple, halves, ENOUGH_LONG);
    if (s->latest < latest) {
        aim_slabs(l);
    }
    return more;
}

FH_INLINE fh_pair *room_on_path(void *query) {
    return room_in_zone(((long_search *)query)->search);
}

static FH_NOINLINE void search_along_path(const fh_mesh *mesh, sweep_search *s) {
    long_search l;
    l.search = s;
    aim_slabs(&l);
    const fh_dvec side = beside(s->sweep);
    l.fences[0] = fence_along(s, side);
    l.fences[1] = fence_along(s, fh_cross(s->sweep->direction, side));
    fh_search_from((fh_descent){.mesh = mesh,
                                .query = &l,
                                .test = fh_lanes_on_path,
                                .visit = visit_on_path,
                                .room = room_on_path,
                                .by_distance = true,
                                .limit = &l.slabs.limit},
                   s->sweep->capsule.a);
}

/* Does the path fill most of its box, or cross so few of a grid's cells, that the box will do? */
static bool is_short(const fh_mesh *mesh, const fh_sweep *sweep) {
    const fh_grid_axis *across = mesh->as.grid.across;
    return sweep->max_distance <= SHORT_MOVE * sweep->capsule.radius ||
           (mesh->is_grid &&
            sweep->max_distance <= fh_min(fabsf(across[0].step), fabsf(across[1].step)));
}

bool FH_KERNEL(fh_mesh_cast_capsule)(const fh_mesh *mesh, const fh_sweep *sweep, fh_dhit *hit) {
    sweep_search s;
    s.sweep = sweep;
    s.limit = sweep->max_distance;
    s.horizon = fh_horizon_of(&mesh->bounds, &sweep->capsule) + sweep->slop;
    s.latest = sweep->max_distance;
    s.best.hit = hit;
    s.best.found = false;
    s.list.count = 0;
    set_path(&s);
    if (is_short(mesh, sweep)) {
        fh_search_zone(mesh, visit_in_zone, room_in_zone, &s);
    } else {
        search_along_path(mesh, &s);
    }
    if (s.list.count > 0) {
        settle_shortlist(&s);
    }
    return fh_finish_best(&s.best);
}
