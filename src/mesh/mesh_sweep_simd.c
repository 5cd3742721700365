/* Sweeps. A triangle must lie within the capsule's path along several directions to be shortlisted.
 * The gaps at the start then say how soon each could be hit, and the soonest is swept first. */
#include "geometry/bvh_node.h"
#include "mesh/kernels.h"
#include "mesh/lone_cell.h"
#include "mesh/narrow_phase.h"
#include "mesh/path.h"
#include "mesh/traverse.h"

/* In radii. */
#define SHORT_MOVE 2.0

/* The list is settled well before it is full, since a hit narrows the rest of the search. */
#define ENOUGH_SHORT 12u
#define ENOUGH_LONG 7u

typedef struct sweep_search {
    fh_path path; /* first, for fh_search_box */
    const fh_sweep *sweep;
    double limit;   /* of the distance: it shrinks as hits are found */
    double horizon; /* of the mesh */
    double latest;  /* the moment past which no hit can be the best: see moments_of */
    fh_best best;
    fh_shortlist list;
} sweep_search;

typedef struct long_search {
    fh_slabs slabs; /* first, for fh_node_in_slabs */
    fh_fence fences[FH_FENCES];
    sweep_search *search;
} long_search;

/* Once the capsule has started inside something, only what it is as deep in matters. */
FH_INLINE fh_dcapsule reach_of(const sweep_search *s) {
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
FH_INLINE uint32_t moments_of(const sweep_search *s, const fh_closest4 *gaps, double *moments) {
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
    const fh_closest gap = fh_shortlisted_gap(&s->list, place);
    if (fh_sweep_from_closest(s->sweep, FH_KERNEL(fh_triangle_distance), &face.corners, &gap,
                              s->limit, fh_next_hit(&s->best)) &&
        fh_offer_hit(&s->best, s->list.quad[place], s->list.half[place], s->sweep->scale)) {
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
    for (uint32_t first = 0; listed >> first != 0; first += FH_DISTANCE_LANES) {
        pending |= moments_of(s, &s->list.gaps[first / FH_DISTANCE_LANES], &moments[first])
                   << first;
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
FH_INLINE bool shortlist(sweep_search *s, const fh_quad_packet *couple, uint32_t halves,
                         uint32_t enough) {
    fh_shortlist_halves(&s->list, couple, halves & ~fh_halves_off_plane(couple, &s->path));
    if (s->list.count < enough) {
        return true;
    }
    const bool more = settle_shortlist(s);
    set_path(s);
    return more;
}

FH_INLINE bool visit_in_zone(void *query, const fh_quad_packet *couple) {
    sweep_search *s = query;
    return shortlist(s, couple, fh_halves_in_zone(couple, &s->path.zone), ENOUGH_SHORT);
}

FH_INLINE fh_quad *room_in_zone(void *query) {
    return fh_shortlist_room(&((sweep_search *)query)->list);
}

FH_INLINE void aim_slabs(long_search *l) {
    const sweep_search *s = l->search;
    const fh_dcapsule capsule = reach_of(s);
    fh_aim_slabs(&l->slabs, &capsule, s->sweep->direction, s->horizon, s->limit);
}

FH_INLINE bool visit_on_path(void *query, const fh_quad_packet *couple) {
    long_search *l = query;
    sweep_search *s = l->search;
    const double latest = s->latest;
    const uint32_t halves = fh_halves_in_zone(couple, &s->path.zone) &
                            ~fh_halves_off_fences(couple, &s->path, l->fences);
    const bool more = shortlist(s, couple, halves, ENOUGH_LONG);
    if (s->latest < latest) {
        aim_slabs(l);
    }
    return more;
}

FH_INLINE fh_quad *room_on_path(void *query) {
    return room_in_zone(((long_search *)query)->search);
}

static FH_NOINLINE void search_along_path(const fh_mesh *mesh, sweep_search *s) {
    long_search l;
    l.search = s;
    aim_slabs(&l);
    fh_set_fences(l.fences, &s->path, &s->sweep->capsule, s->sweep->direction);
    fh_search_from((fh_descent){.mesh = mesh,
                                .query = &l,
                                .test = fh_node_in_slabs,
                                .visit = visit_on_path,
                                .room = room_on_path,
                                .by_distance = true,
                                .limit = &l.slabs.limit},
                   s->sweep->capsule.a);
}

/* Does the path fill most of its zone, or cross so few cells, that the zone will do? */
static bool is_short(const fh_mesh *mesh, const fh_sweep *sweep) {
    const fh_grid_axis *across = mesh->as.grid.axes;
    return sweep->max_distance <= SHORT_MOVE * sweep->capsule.radius ||
           (mesh->kind == FH_MESH_GRID &&
            sweep->max_distance <= fh_min(fabsf(across[0].step), fabsf(across[1].step)));
}

FH_INLINE void search(const fh_mesh *mesh, sweep_search *s) {
    s->horizon = fh_horizon_of(&mesh->bounds, &s->sweep->capsule) + s->sweep->slop;
    set_path(s);
    if (is_short(mesh, s->sweep)) {
        fh_search_box_into(mesh, visit_in_zone, room_in_zone, s);
    } else {
        search_along_path(mesh, s);
    }
}

FH_INLINE bool list_lone_cell(const fh_mesh *mesh, sweep_search *s) {
    const fh_dcapsule *capsule = &s->sweep->capsule;
    const fh_dvec move = fh_scale(s->sweep->direction, s->limit);
    return fh_shortlist_lone_cell(&s->list, mesh, fh_lowest_on_path(capsule, move),
                                  fh_highest_on_path(capsule, move),
                                  capsule->radius + s->sweep->slop);
}

bool FH_KERNEL(fh_mesh_cast_capsule)(const fh_mesh *mesh, const fh_sweep *sweep, fh_dhit *hit) {
    sweep_search s;
    s.sweep = sweep;
    s.limit = sweep->max_distance;
    s.latest = sweep->max_distance;
    s.best.hit = hit;
    s.best.found = false;
    s.list.count = 0;
    if (!list_lone_cell(mesh, &s)) {
        search(mesh, &s);
    }
    if (s.list.count > 0) {
        settle_shortlist(&s);
    }
    return fh_finish_best(&s.best);
}
