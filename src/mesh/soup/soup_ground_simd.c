/* One height on a soup. What a query costs is the length of its chain of dependent steps, and the
 * branches that are guessed wrongly. So the first try has no branch, and most queries end there. */
#include "mesh/mesh_ground.h"
#include "mesh/soup/search.h"

typedef struct progress {
    fh_candidates rest;
    fh_winner winner;
} progress;

FH_INLINE void search_on(const fh_mesh *mesh, const fh_vertical_ray *plumb, bool placed,
                         progress *p) {
    fh_candidates rest = p->rest;
    while (fh_has_candidate(&mesh->as.soup.xz_index, &rest, plumb, placed, p->winner.height)) {
        fh_try_couple(mesh, fh_take_couple(&rest), plumb, placed, &p->winner);
    }
}

/* These two are apart from the first try, which then has the registers to itself. */
static FH_NOINLINE void search_on_placed(const fh_mesh *mesh, const fh_vertical_ray *plumb,
                                         progress *p) {
    search_on(mesh, plumb, true, p);
}

static FH_NOINLINE void search_on_unplaced(const fh_mesh *mesh, float x, float z, float top,
                                           progress *p) {
    const fh_vertical_ray plumb = fh_vertical_ray_at(x, z, top);
    search_on(mesh, &plumb, false, p);
}

/* point is the plumb line in the plan's lanes. False for a miss. A first try that finds nothing
 * never returns early: even level 0, which ends a list, is above FH_NO_HEIGHT. */
FH_INLINE bool search(const fh_mesh *mesh, uint32_t up_axis, const fh_vertical_ray *plumb,
                      bool placed, fh_d4 point, fh_winner *winner) {
    const fh_soup *soup = &mesh->as.soup;
    const fh_candidates all = fh_candidates_under(&soup->xz_index, point);
    fh_candidates rest = all;
    const fh_slot_couple couple = fh_take_couple(&rest);
    const uint32_t ceiling = fh_ceiling_of(&rest);
    fh_prefetch(fh_normals_at(soup, couple.first) + 1);
    fh_prefetch(fh_normals_at(soup, couple.second) + 1);
    progress p;
    if (FH_UNLIKELY(!fh_try_first(soup, up_axis, couple, plumb, placed, winner))) {
        winner->height = FH_NO_HEIGHT;
        p = (progress){all, *winner};
    } else if (FH_UNLIKELY(fh_may_reach(&soup->xz_index, ceiling, plumb, placed, winner->height))) {
        p = (progress){rest, *winner};
    } else {
        return true;
    }
    if (placed) {
        search_on_placed(mesh, plumb, &p);
    } else {
        search_on_unplaced(mesh, (float)plumb->x, (float)plumb->z, plumb->top, &p);
    }
    *winner = p.winner;
    return winner->height > FH_NO_HEIGHT;
}

FH_INLINE fh_d4 widen(fh_f4 floats) {
    float four[4];
    fh_f4_store(four, floats);
    return fh_d4_load_floats(four);
}

static bool find_height(const fh_mesh *mesh, float x, float z, float *height) {
    const fh_vertical_ray plumb = fh_vertical_ray_at(x, z, FLT_MAX);
    fh_winner winner;
    const bool found = search(mesh, mesh->up_axis, &plumb, false,
                              widen(fh_f4_set(x, z, FLT_MAX, FLT_MAX)), &winner);
    if (found && height != NULL) {
        *height = winner.height;
    }
    return found;
}

/* With a fourth float, from the normal that always follows it. */
FH_INLINE fh_f4 normal_of(const fh_winner *winner) {
    return fh_f4_load((const float *)winner->normal);
}

static bool find_floor(const fh_mesh *mesh, const fh_vertical_ray *plumb, fh_ground_hit *floor) {
    const double top = fh_local_top(plumb);
    fh_winner w;
    if (!search(mesh, mesh->up_axis, plumb, true, fh_d4_set(plumb->x, plumb->z, top, top), &w)) {
        return false;
    }
    fh_set_ground_hit(floor, normal_of(&w), w.u, w.v, w.height, w.label->triangle,
                      (uint16_t)w.label->attributes);
    return true;
}

/* For a plan that keeps no normals. A batch comes this way too, so the top may be NaN. */
static bool find_floor_and_normal(const fh_mesh *mesh, const fh_vertical_ray *plumb,
                                  fh_ground_hit *floor) {
    if (!(plumb->top >= -FLT_MAX) || !find_floor(mesh, plumb, floor)) {
        return false;
    }
    const fh_face face = fh_soup_face(&mesh->as.soup, floor->triangle);
    fh_f4_store(floor->normal,
                fh_normal_lanes(fh_upward_normal(mesh, fh_area_normal(&face.corners))));
    return true;
}

static size_t find_heights_and_normals(const fh_mesh *mesh, const fh_point_batch *batch) {
    return batch->normals != NULL ? fh_generic_heights(mesh, batch)
                                  : FH_KERNEL(fh_soup_heights)(mesh, batch);
}

/* As fh_write_ground, but with no lanes to be put together. */
FH_INLINE void write_hit(fh_vec3 point, float distance, const fh_winner *winner, fh_hit *hit) {
    const fh_triangle_info label = *winner->label;
    const fh_f4 normal = normal_of(winner);
    hit->point = point;
    fh_f4_store((float *)hit + offsetof(fh_hit, normal) / sizeof(float), normal);
    fh_f4_store((float *)hit + offsetof(fh_hit, face_normal) / sizeof(float), normal);
    hit->distance = distance;
    hit->u = winner->u;
    hit->v = winner->v;
    hit->triangle = label.triangle;
    hit->material = (uint16_t)label.attributes;
    hit->started_inside = false;
    hit->collider = 0;
}

FH_INLINE bool find_ground(const fh_mesh *mesh, uint32_t up_axis, fh_vec3 point, float max_distance,
                           fh_hit *hit) {
    const fh_vec3 p = fh_point_from_registers(point);
    const float z = up_axis == 1 ? p.z : p.y;
    const float top = up_axis == 1 ? p.y : p.z;
    const fh_vertical_ray plumb = fh_vertical_ray_at(p.x, z, top);
    fh_winner w;
    float distance = 0.0f;
    if (!search(mesh, up_axis, &plumb, false, widen(fh_f4_set(p.x, z, top, top)), &w) ||
        FH_UNLIKELY(!fh_is_within_distance(top, w.height, max_distance, &distance))) {
        return false;
    }
    if (FH_UNLIKELY(hit == NULL)) {
        return true;
    }
    write_hit(up_axis == 1 ? (fh_vec3){p.x, w.height, z} : (fh_vec3){p.x, z, w.height}, distance,
              &w, hit);
    return true;
}

static bool ground_y_up(const fh_mesh *mesh, fh_vec3 point, float max_distance, fh_hit *hit) {
    return find_ground(mesh, 1, point, max_distance, hit);
}

static bool ground_z_up(const fh_mesh *mesh, fh_vec3 point, float max_distance, fh_hit *hit) {
    return find_ground(mesh, 2, point, max_distance, hit);
}

void FH_KERNEL(fh_soup_choose_kernels)(fh_mesh *mesh) {
    const fh_ground_kernels planned = {find_height, mesh->up_axis == 1 ? ground_y_up : ground_z_up,
                                       find_floor, FH_KERNEL(fh_soup_heights)};
    const fh_ground_kernels lean = {find_height, fh_generic_ground, find_floor_and_normal,
                                    find_heights_and_normals};
    const fh_ground_kernels unplanned = {fh_generic_height, fh_generic_ground, fh_ground_by_bvh,
                                         fh_generic_heights};
    const fh_xz_index *xz_index = &mesh->as.soup.xz_index;
    mesh->kernels = xz_index->cells == NULL ? unplanned : (xz_index->has_normals ? planned : lean);
}

float FH_KERNEL(fh_indexed_height)(const fh_mesh *mesh, const fh_vertical_ray *plumb,
                                   uint32_t triangle) {
    const fh_soup *soup = &mesh->as.soup;
    const size_t slot = (size_t)soup->quad_of[triangle] * FH_PLAN_SLOT_SCALE;
    const fh_slot_couple couple = {slot, slot};
    const uint32_t lane = fh_quad_at(soup, slot)->infos[0].triangle == triangle ? 1 : 3;
    const fh_probed probed = fh_probe_couple(soup, mesh->up_axis, couple, plumb, false);
    float heights[8];
    fh_f8_store(heights, probed.heights);
    fh_winner exact = fh_winner_in(soup, couple, &probed, FH_NO_HEIGHT, lane);
    fh_try_doubted(mesh, couple, probed.doubted & 1u << lane, *plumb, &exact);
    return heights[lane] > exact.height ? heights[lane] : exact.height;
}
