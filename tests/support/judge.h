/* Judges of the library's answers.
 *
 * A grazing ray or sweep has no one right distance to compare with: the last bit of its input moves
 * it a long way. So a judge checks what an answer claims instead. The shape touches the piece that
 * is named, where it is said to, and on the way there it went through no other.
 *
 * A NULL hit is a miss. */
#ifndef TESTS_SUPPORT_JUDGE_H
#define TESTS_SUPPORT_JUDGE_H

#include "support/answers.h"
#include "support/check.h"

void judge_ground(const reference *scene, const query_input *query, const fh_hit *hit);
void judge_ray(const reference *scene, const query_input *query, const fh_hit *hit);
void judge_sweep(const reference *scene, const query_input *query, const fh_hit *hit);
void judge_closest(const reference *scene, const query_input *query, const fh_hit *hit);

/* contacts holds all that there are. */
void judge_contacts(const reference *scene, fh_capsule capsule, const fh_contact *contacts,
                    size_t count);
void judge_triangles_in_box(const reference *scene, fh_aabb box, const uint32_t *triangles,
                            size_t count);

/* The ground, ray, sweep and contacts. */
void judge_answers(const reference *scene, const query_input *query, const answers *given);

/* Only the half of that which looks for pieces that were overlooked. It holds for any floats, also
 * where sizes differ so much that double precision cannot place a hit. */
void judge_nothing_missed(const reference *scene, const query_input *query, const answers *given);
void judge_mesh_missed_nothing(const reference *scene, const fh_mesh *mesh,
                               const query_input *query);

/* Two meshes of the scene's triangles answer alike, to the bit. The exception is how a height is
 * rounded, so each one's ground is judged instead. */
void judge_twins(const reference *scene, const fh_mesh *first, const fh_mesh *second,
                 const query_input *query);

/* Puts the input to every query, and judges each answer and how the answers agree. */
void judge_mesh(const reference *scene, const fh_mesh *mesh, const query_input *query);
void judge_mesh_at_random(rng *random, const reference *scene, const fh_mesh *mesh, double unit,
                          int query_count);
void judge_world(const reference *scene, const fh_world *world, const fh_filter *filter,
                 const query_input *query);

/* ---- Lists (judge_lists.c) ---- */

/* A ray through a mesh, or else a ray or a sweep through a world. */
typedef struct hit_source {
    const fh_mesh *mesh;
    const fh_world *world;
    const fh_filter *filter;
    bool sweeps;
} hit_source;

typedef struct hit_list {
    fh_hit *hits; /* free it */
    size_t count;
} hit_list;

typedef struct triangle_list {
    fh_triangle *triangles;
    fh_collider *owners;
    size_t count;
} triangle_list;

/* These assert what holds for any input: the order, and that a short array changes no answer. */
hit_list ask_all_hits(hit_source source, const query_input *query);
triangle_list ask_world_triangles(const fh_world *world, const fh_filter *filter, fh_aabb box);
void triangle_list_free(triangle_list *list);
/* first is the same ray's first hit. */
void check_rays_agree(const hit_list *list, const maybe_hit *first);

void judge_all_ray_hits(const reference *scene, const query_input *query, const hit_list *list);
void judge_all_sweep_hits(const reference *scene, const query_input *query, const hit_list *list);
void judge_world_triangles(const reference *scene, fh_aabb box, const triangle_list *list);

/* ---- Shared by the judges ---- */

/* That the hit is true, whether or not it is the first. */
void judge_ray_hit(const reference *scene, const query_input *query, const fh_hit *hit);

/* How far double precision may be off, in the library or here, for shapes this far out. It is a
 * hundredth of a float's last place; thin triangles use up the rest of a double's digits. */
static inline double double_error_bound(const piece *shape, dsegment near) {
    const dbox bounds = piece_bounds(shape);
    const double extent = fmax(shape->pivot, fmax(dlargest(bounds.low), dlargest(bounds.high)));
    return FLT_MIN + 1e-9 * fmax(extent, fmax(dlargest(near.a), dlargest(near.b)));
}

/* The width of the cracks that the manual says are closed. */
static inline double crack_width_beside(const piece *shape) {
    const dbox bounds = piece_bounds(shape);
    return ulps(4, fmax(shape->pivot, fmax(dlargest(bounds.low), dlargest(bounds.high))));
}

static inline double piece_size(const piece *shape) {
    const dbox bounds = piece_bounds(shape);
    return ddistance(bounds.low, bounds.high);
}

/* A sweep takes what is within rounding for a touch: the rounding of its position, and that of an
 * earlier sweep, up to about a thousand radii long, that ended there. */
static inline double contact_tolerance(dsegment axis, double radius) {
    return ulps(4, fmax(dlargest(axis.a), dlargest(axis.b))) + ulps(1, 1024 * radius);
}

static inline dsegment vertical_segment(fh_vec3 point, fh_up up, double top, double bottom) {
    const dvec foot = widen(at_height(point, up, 0));
    return (dsegment){dmove(foot, up_axis(up), top), dmove(foot, up_axis(up), bottom)};
}

void judge_ground_missed_nothing(const reference *scene, const query_input *query,
                                 const fh_hit *hit);
void judge_ray_missed_nothing(const reference *scene, const query_input *query, const fh_hit *hit);
void judge_sweep_missed_nothing(const reference *scene, const query_input *query,
                                const fh_hit *hit);
void judge_closest_missed_nothing(const reference *scene, const query_input *query,
                                  const fh_hit *hit);
void judge_contacts_missed_nothing(const reference *scene, fh_capsule capsule,
                                   const fh_contact *contacts, size_t count);

/* Heights within a triangle may be worked out in floats. Barycentrics and the normal are then off
 * by up to this, which grows as the triangle, seen from above, gets thinner. Past a point it must
 * not: a sliver is for doubles. */
double ground_barycentric_error(const piece *shape, fh_up up);
/* What that does to the height, before it is rounded. Nothing for a level triangle. */
double ground_height_error(const piece *shape, fh_up up);

/* The triangle that a hit on a piece names, or NULL. A hull names one unless the hit started
 * inside. */
static inline const dtriangle *face_of_hit(const piece *shape, const fh_hit *hit) {
    if (shape->kind != PIECE_HULL) {
        return shape->kind == PIECE_TRIANGLE ? &shape->triangle : NULL;
    }
    assert_that(hit->started_inside == (hit->triangle == FH_NO_TRIANGLE));
    return hit->started_inside ? NULL : &shape->hull.faces[hit->triangle];
}

/* Fails unless there is such a piece, with that material. */
const piece *judge_name(const reference *scene, fh_collider collider, uint32_t index,
                        uint16_t material);

#endif
