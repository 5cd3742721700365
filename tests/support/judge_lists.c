/* Judges of the queries that list every hit, and of a world's triangles. */
#include "support/judge.h"

#include <stdlib.h>

/* ---- Asking ---- */

static size_t ask_for_hits(hit_source source, const query_input *query, fh_hit *hits,
                           size_t capacity) {
    const fh_vec3 direction = query->direction;
    const float limit = query->max_distance;
    if (source.mesh != NULL) {
        return fh_mesh_raycast_all(source.mesh, query->capsule.a, direction, limit, hits, capacity);
    }
    return source.sweeps ? fh_world_sweep_all(source.world, query->capsule, direction, limit,
                                              source.filter, hits, capacity)
                         : fh_world_raycast_all(source.world, query->capsule.a, direction, limit,
                                                source.filter, hits, capacity);
}

static bool is_listed_before(const fh_world *world, const fh_hit *a, const fh_hit *b) {
    if (a->distance != b->distance || a->collider == b->collider) {
        return a->distance != b->distance ? a->distance < b->distance : a->triangle < b->triangle;
    }
    fh_collider_def first;
    fh_collider_def second;
    assert_that(fh_world_describe(world, a->collider, &first));
    assert_that(fh_world_describe(world, b->collider, &second));
    if (first.id != 0 && second.id != 0) {
        return first.id < second.id;
    }
    return first.id != 0 || (second.id == 0 && a->collider < b->collider);
}

hit_list ask_all_hits(hit_source source, const query_input *query) {
    const size_t count = ask_for_hits(source, query, NULL, 0);
    const hit_list list = {checked_realloc(NULL, count + 1, sizeof(fh_hit)), count};
    list.hits[count] = blank_hit();
    assert_that(ask_for_hits(source, query, list.hits, count + 1) == count);
    assert_that(hit_is_blank(&list.hits[count]));
    for (size_t i = 0; i < count; i++) {
        const fh_hit *hit = &list.hits[i];
        assert_between(hit->distance, 0, fminf(query->max_distance, FLT_MAX));
        assert_that(isfinite(dlength(widen(hit->point))));
        assert_that(i == 0 || is_listed_before(source.world, hit - 1, hit));
    }
    if (count > 1) {
        const size_t room = count > SHORT_CAPACITY ? SHORT_CAPACITY : count - 1;
        fh_hit kept[SHORT_CAPACITY + 1];
        kept[room] = blank_hit();
        assert_that(ask_for_hits(source, query, kept, room) == count && hit_is_blank(&kept[room]));
        for (size_t i = 0; i < room; i++) {
            assert_that(same_hit(&kept[i], &list.hits[i]));
        }
    }
    return list;
}

void check_rays_agree(const hit_list *list, const maybe_hit *first) {
    assert_that((list->count > 0) == first->found);
    for (size_t i = 0; i < list->count; i++) {
        const fh_hit *hit = &list->hits[i];
        assert_at_least(hit->distance, first->hit.distance);
        if (hit->collider == first->hit.collider && hit->triangle == first->hit.triangle) {
            assert_that(same_hit(hit, &first->hit));
        }
    }
}

/* ---- Rays ---- */

static size_t times_listed(const hit_list *list, const piece *shape) {
    size_t times = 0;
    for (size_t i = 0; i < list->count; i++) {
        times += list->hits[i].collider == shape->collider &&
                 (shape->kind != PIECE_TRIANGLE || list->hits[i].triangle == shape->index);
    }
    return times;
}

/* How near a path comes to the edge or vertex that two triangles share, if they share any. */
static double distance_to_shared_part(dtriangle first, dtriangle second, dsegment path) {
    dvec shared[9];
    int count = 0;
    for (int i = 0; i < 9; i++) {
        if (ddistance(edge_of(first, i / 3).a, edge_of(second, i % 3).a) == 0) {
            shared[count++] = edge_of(first, i / 3).a;
        }
    }
    return count == 0 ? INFINITY
                      : oracle_segment_segment(path, (dsegment){shared[0], shared[count - 1]});
}

static void judge_no_repeats(const reference *scene, const hit_list *list, dsegment path) {
    for (size_t i = 1; i < list->count; i++) {
        const fh_hit *hit = &list->hits[i];
        if (hit->collider == 0 && hit[-1].triangle != FH_NO_TRIANGLE) {
            const piece *first = reference_find(scene, 0, hit[-1].triangle);
            const piece *second = reference_find(scene, 0, hit->triangle);
            const piece *higher = first->index > second->index ? first : second;
            const dbox bounds = piece_bounds(higher);
            assert_at_least(distance_to_shared_part(first->triangle, second->triangle, path),
                            ulps(1, fmax(dlargest(bounds.low), dlargest(bounds.high))) -
                                double_error_bound(higher, path));
        }
    }
}

/* Each hit is true, and each piece that the ray goes well through is there once. */
void judge_all_ray_hits(const reference *scene, const query_input *query, const hit_list *list) {
    const dvec origin = widen(query->capsule.a);
    const double reach = fmin(query->max_distance, reference_farthest(scene, origin));
    const dsegment path = {origin, dmove(origin, dunit(widen(query->direction)), reach)};
    for (size_t i = 0; i < list->count; i++) {
        judge_ray_hit(scene, query, &list->hits[i]);
    }
    const region area = region_around(path, 0);
    for (const piece *shape = NULL; (shape = reference_next(scene, &area, shape)) != NULL;) {
        const dbox bounds = piece_bounds(shape);
        const double extent = shape->pivot + fmax(dlargest(bounds.low), dlargest(bounds.high));
        const double margin = ulps(64, extent) + double_error_bound(shape, path);
        assert_between((double)times_listed(list, shape),
                       piece_certainly_blocks(shape, path, margin), 1);
    }
    judge_no_repeats(scene, list, path);
}

/* ---- Sweeps ---- */

/* A collider's pieces are together in the reference, so a part of it is that collider alone. */
void judge_all_sweep_hits(const reference *scene, const query_input *query, const hit_list *list) {
    size_t accounted_for = 0;
    for (size_t first = 0, end = 0; first < scene->count; first = end) {
        const fh_collider collider = scene->pieces[first].collider;
        while (end < scene->count && scene->pieces[end].collider == collider) {
            end++;
        }
        const fh_hit *own = NULL;
        for (size_t i = 0; i < list->count; i++) {
            own = list->hits[i].collider == collider ? &list->hits[i] : own;
        }
        reference alone = *scene;
        alone.pieces += first;
        alone.bounds += first;
        alone.count = end - first;
        judge_sweep(&alone, query, own);
        accounted_for += own != NULL;
    }
    assert_that(accounted_for == list->count);
}

/* ---- Triangles ---- */

triangle_list ask_world_triangles(const fh_world *world, const fh_filter *filter, fh_aabb box) {
    const size_t count = fh_world_triangles(world, box, filter, NULL, NULL, 0);
    const triangle_list list = {checked_realloc(NULL, count + 1, sizeof(fh_triangle)),
                                checked_realloc(NULL, count + 1, sizeof(fh_collider)), count};
    list.owners[count / 2] = 0;
    assert_that(fh_world_triangles(world, box, filter, NULL, list.owners, count / 2) == count);
    assert_that(list.owners[count / 2] == 0);
    assert_that(fh_world_triangles(world, box, filter, list.triangles, list.owners, count) ==
                count);
    return list;
}

void triangle_list_free(triangle_list *list) {
    free(list->triangles);
    free(list->owners);
}

static bool touches_grown_box(dtriangle triangle, fh_aabb box, double margin) {
    const dvec pad = dv(margin, margin, margin);
    return oracle_triangle_in_box(triangle, dsub(widen(box.min), pad), dadd(widen(box.max), pad));
}

static double rounding_of_piece(const piece *shape) {
    const dbox bounds = piece_bounds(shape);
    return FLT_MIN + ulps(2, shape->pivot + fmax(dlargest(bounds.low), dlargest(bounds.high)));
}

static bool has_corners_on(const piece *shape, fh_triangle triangle) {
    bool is_on = true;
    for (int i = 0; i < 3 && is_on; i++) {
        const dvec corner = edge_of(widen_triangle(triangle), i).a;
        is_on = fabs(piece_distance(shape, point_segment(corner))) <= rounding_of_piece(shape);
    }
    return is_on;
}

/* Each that is listed touches the box and lies on a piece of its owner, and each triangle of a mesh
 * that is well within the box has one on it. */
void judge_world_triangles(const reference *scene, fh_aabb box, const triangle_list *list) {
    enum { MOST_JUDGED = 40 }; /* each takes a search */
    const dsegment diagonal = {widen(box.min), widen(box.max)};
    const region area =
        region_around(diagonal, ddistance(diagonal.a, diagonal.b) + ulps(4, dlargest(diagonal.a)));
    for (size_t i = 0; i < list->count; i += 1 + list->count / MOST_JUDGED) {
        const piece *shape = NULL;
        do {
            shape = reference_next(scene, &area, shape);
            assert_non_null(shape);
        } while (shape->collider != list->owners[i] || !has_corners_on(shape, list->triangles[i]));
        assert_that(
            touches_grown_box(widen_triangle(list->triangles[i]), box, rounding_of_piece(shape)));
    }
    size_t judged = 0;
    for (const piece *shape = NULL;
         judged < MOST_JUDGED && (shape = reference_next(scene, &area, shape)) != NULL;) {
        if (shape->kind == PIECE_TRIANGLE &&
            touches_grown_box(shape->triangle, box, -rounding_of_piece(shape))) {
            bool found = false;
            for (size_t i = 0; i < list->count && !found; i++) {
                found =
                    list->owners[i] == shape->collider && has_corners_on(shape, list->triangles[i]);
            }
            assert_that(found);
            judged++;
        }
    }
}
