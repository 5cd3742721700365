/* An oriented box swept against a mesh's triangles. geometry/obb.h defines OBB space.
 *
 * The traversal stays in the mesh's space, where it moves the box's bounds: a short sweep visits
 * everything in its way, and a long one the nearest things first. Triangles are culled in floats
 * along the box's three axes, and along the three at right angles to those and to the move, which
 * together enclose just what the box passes through. Those that are left go into OBB space for the
 * exact test. */
#include "geometry/obb.h"
#include "mesh/mesh.h"
#include "mesh/traverse.h"

/* A sweep of up to this many of its bounds' least half sizes fills much of what is visited. */
#define SHORT_OBB_SWEEP 2.0

/* Far more than the error of the map's inverse, as a part of the distances that it spans. */
#define OBB_MAP_ERROR 0x1p-36

/* ---- Culling against the swept box ---- */

/* Three axes in the mesh's space, and the swept box's range along each, with an axis in each lane.
 */
typedef struct obb_cull_axes {
    float x[4], y[4], z[4];
    float low[4], high[4];
} obb_cull_axes;

typedef struct obb_query {
    fh_obb_sweep sweep; /* its limits shrink as hits are found */
    const fh_affine_map *map;
    float origin[4]; /* of the culls: the point of the mesh's bounds that is nearest to the box */
    obb_cull_axes own, lateral;
    fh_d4 own_middle, own_radius; /* the box's range along its own axes, before it moves */
    fh_slabs slabs;
    double
        local_per_unit; /* how far the box moves in the mesh's space for each unit of the sweep */
    bool found;
    fh_obb_hit *best;
    fh_face best_face; /* in OBB space */
} obb_query;

FH_INLINE void set_cull_directions(obb_cull_axes *axes, const fh_dvec columns[3]) {
    fh_d4_store_floats(axes->x, fh_axes_of(columns[0]));
    fh_d4_store_floats(axes->y, fh_axes_of(columns[1]));
    fh_d4_store_floats(axes->z, fh_axes_of(columns[2]));
}

/* A side too far away for floats is clamped, and is still beyond any mesh. */
FH_INLINE void set_cull_ranges(obb_cull_axes *axes, fh_d4 low, fh_d4 high) {
    fh_store_within(axes->low, low, FH_LARGEST_CULL_COORDINATE);
    fh_store_within(axes->high, high, FH_LARGEST_CULL_COORDINATE);
}

/* Fits the range along the box's own axes to the sweep's limit. */
FH_INLINE void fit_obb_cull(obb_query *query) {
    const double distance = query->sweep.max_distance * (1.0 + (double)FH_CULL_ERROR);
    const fh_d4 move = fh_axes_of(fh_scale(query->sweep.direction, distance));
    const fh_d4 zero = fh_d4_splat(0.0);
    set_cull_ranges(
        &query->own,
        fh_d4_add(fh_d4_sub(query->own_middle, query->own_radius), fh_d4_min(move, zero)),
        fh_d4_add(fh_d4_add(query->own_middle, query->own_radius), fh_d4_max(move, zero)));
}

FH_INLINE void set_obb_culls(obb_query *query, const fh_bounds *bounds, fh_dvec local_center) {
    const fh_affine_map *map = query->map;
    const fh_dvec *columns = map->columns;
    const fh_aabb aabb = fh_bounds_to_aabb(*bounds);
    const fh_dbox box = {fh_widen(aabb.min), fh_widen(aabb.max)};
    fh_d4_store_floats(query->origin, fh_axes_of(fh_clamp_to_box(local_center, &box)));
    const fh_dvec origin = {query->origin[0], query->origin[1], query->origin[2]};
    const fh_dvec middle = fh_negate(fh_map_point(map, origin));

    /* Pad the box for the rounding of floats, over all that may be measured from the origin. */
    const fh_affine_map unsigned_map = {
        fh_add(fh_abs3(middle), query->sweep.half_size),
        {fh_abs3(columns[0]), fh_abs3(columns[1]), fh_abs3(columns[2])},
        false};
    const double measured = fh_magnitude(fh_map_point(&unsigned_map, fh_sub(box.max, box.min)));
    const double padding = 2.0 * (double)FH_CULL_ERROR * measured +
                           OBB_MAP_ERROR * fh_magnitude(map->origin) +
                           (double)FH_CULL_TINY * (double)FH_MAX_COORDINATE;
    const fh_dvec half = fh_add(query->sweep.half_size, (fh_dvec){padding, padding, padding});
    set_cull_directions(&query->own, columns);
    query->own_middle = fh_axes_of(middle);
    query->own_radius = fh_axes_of(half);
    fit_obb_cull(query);

    /* A cross product with the direction gives the coordinates along the lateral axes. */
    const fh_dvec heading = query->sweep.direction;
    const fh_dvec lean = fh_abs3(heading);
    const fh_dvec across[3] = {fh_cross(heading, columns[0]), fh_cross(heading, columns[1]),
                               fh_cross(heading, columns[2])};
    const fh_d4 centers = fh_axes_of(fh_cross(heading, middle));
    const fh_d4 radii = fh_d4_add(
        fh_axes_of((fh_dvec){lean.y * half.z + lean.z * half.y, lean.z * half.x + lean.x * half.z,
                             lean.x * half.y + lean.y * half.x}),
        fh_d4_splat((double)FH_CULL_ERROR * padding));
    set_cull_directions(&query->lateral, across);
    set_cull_ranges(&query->lateral, fh_d4_sub(centers, radii), fh_d4_add(centers, radii));
}

/* The mask of the triangles that one of the three axes separates from the swept box. */
FH_INLINE uint32_t separated_by_cull_axes(const obb_cull_axes *axes, fh_f8x3 corners) {
    uint64_t outside = 0;
    for (uint32_t i = 0; i < 3; i++) {
        const fh_f8x3 axis = {fh_f8_splat(axes->x[i]), fh_f8_splat(axes->y[i]),
                              fh_f8_splat(axes->z[i])};
        outside |= fh_corners_outside(fh_f8x3_dot(corners, axis), fh_f8_splat(axes->low[i]),
                                      fh_f8_splat(axes->high[i]))
                   << 16 * i;
    }
    return fh_triangles_outside(outside);
}

/* ---- The exact test ---- */

/* Keeps the triangle's hit if it is the best. The lower triangle index breaks a tie. */
static FH_NOINLINE void sweep_obb_at_triangle(obb_query *query, const fh_quad *quad,
                                              uint32_t which) {
    fh_face face = fh_quad_face(quad, which);
    face.corners = fh_map_triangle(query->map, &face.corners);
    fh_obb_hit found;
    if (!FH_KERNEL(fh_obb_sweep_triangle)(&query->sweep, query->map, &face.corners, &found)) {
        return;
    }
    const int32_t order = query->found ? fh_compare_hits(&found.hit, &query->best->hit, 1.0) : -1;
    if (order < 0 || (order == 0 && face.triangle < query->best_face.triangle)) {
        query->found = true;
        *query->best = found;
        query->best_face = face;
        fh_shorten_obb_sweep(&query->sweep, &found.hit);
        fit_obb_cull(query);
        fh_limit_slabs(&query->slabs, query->sweep.max_distance * query->local_per_unit);
    }
}

FH_INLINE bool obb_sweep_visit(void *context, const fh_quad_packet *packet) {
    obb_query *query = context;
    const fh_f8x3 corners = fh_f8x3_sub(
        (fh_f8x3){fh_packet_axis(packet, 0), fh_packet_axis(packet, 1), fh_packet_axis(packet, 2)},
        fh_f8x3_at(query->origin));
    uint32_t mask = packet->mask & ~separated_by_cull_axes(&query->own, corners);
    if (mask != 0) {
        mask &= ~separated_by_cull_axes(&query->lateral, corners);
    }
    for (; mask != 0; mask &= mask - 1) {
        const uint32_t bit = fh_lowest_bit(mask);
        sweep_obb_at_triangle(query, fh_quad_of_bit(packet, bit), fh_triangle_of_bit(bit));
        if (query->found && query->sweep.any) {
            return false;
        }
    }
    return true;
}

/* ---- The traversal ---- */

/* The box's bounds in the mesh's space, and how far they move for each unit of the sweep. */
typedef struct local_obb {
    fh_dvec center, half_size, velocity;
} local_obb;

FH_INLINE fh_dvec padded_obb_half_size(const fh_obb_sweep *sweep, const fh_affine_map *map) {
    const double error =
        OBB_MAP_ERROR * (fh_magnitude(map->origin) + fh_magnitude(sweep->half_size));
    return fh_add(sweep->half_size, (fh_dvec){error, error, error});
}

/* The map's columns are at right angles, so each over its squared length is a row of the inverse.
 */
FH_INLINE local_obb obb_to_mesh_space(const fh_obb_sweep *sweep, const fh_affine_map *map) {
    const fh_dvec *columns = map->columns;
    const fh_d4x3 transposed = {fh_axes_of((fh_dvec){columns[0].x, columns[1].x, columns[2].x}),
                                fh_axes_of((fh_dvec){columns[0].y, columns[1].y, columns[2].y}),
                                fh_axes_of((fh_dvec){columns[0].z, columns[1].z, columns[2].z})};
    const fh_d4x3 rows =
        fh_d4x3_scale(transposed, fh_d4_div(fh_d4_splat(1.0), fh_d4x3_dot(transposed, transposed)));
    const fh_d4x3 sizes = {fh_d4_times_sign(rows.x, rows.x), fh_d4_times_sign(rows.y, rows.y),
                           fh_d4_times_sign(rows.z, rows.z)};
    const fh_dvec padded = padded_obb_half_size(sweep, map);
    double center[4];
    double half[4];
    double velocity[4];
    fh_d4_store(center, fh_d4x3_dot(rows, fh_d4x3_splat(fh_negate(map->origin))));
    fh_d4_store(half, fh_d4x3_dot(sizes, fh_d4x3_splat(padded)));
    fh_d4_store(velocity, fh_d4x3_dot(rows, fh_d4x3_splat(sweep->direction)));
    return (local_obb){{center[0], center[1], center[2]},
                       {half[0], half[1], half[2]},
                       {velocity[0], velocity[1], velocity[2]}};
}

static bool obb_sweep_is_short(const fh_mesh *mesh, fh_dvec half_size, double length) {
    const fh_grid_axis *axes = mesh->as.grid.axes;
    return length <= SHORT_OBB_SWEEP * fh_min(fh_min(half_size.x, half_size.y), half_size.z) ||
           (mesh->kind == FH_MESH_GRID &&
            length <= fh_min(fabsf(axes[0].step), fabsf(axes[1].step)));
}

static FH_NOINLINE void traverse_long_obb_sweep(const fh_mesh *mesh, const local_obb *box,
                                                obb_query *query) {
    const double extent = fh_greatest_extent(&mesh->bounds, box->center);
    const fh_dvec direction = fh_scale(box->velocity, 1.0 / query->local_per_unit);
    const fh_d4 half_size =
        fh_d4_add(fh_axes_of(box->half_size), fh_d4_splat(OBB_MAP_ERROR * extent));
    fh_set_slabs(&query->slabs, box->center, half_size, direction, 1.0,
                 extent + fh_magnitude(box->half_size));
    fh_limit_slabs(&query->slabs, query->sweep.max_distance * query->local_per_unit);
    fh_traverse_nearest(mesh, fh_slab_test(&query->slabs), box->center, false,
                        (fh_quad_visitor){obb_sweep_visit, NULL, query});
}

/* Traverses the mesh and returns true, if the box is oblique in the mesh's space. */
static FH_NOINLINE bool traverse_if_obb_is_oblique(const fh_mesh *mesh, const local_obb *box,
                                                   obb_query *query) {
    const fh_dvec *columns = query->map->columns;
    const fh_dvec rows[3] = {fh_scale(columns[0], 1.0 / fh_dot(columns[0], columns[0])),
                             fh_scale(columns[1], 1.0 / fh_dot(columns[1], columns[1])),
                             fh_scale(columns[2], 1.0 / fh_dot(columns[2], columns[2]))};
    const fh_dvec half = padded_obb_half_size(&query->sweep, query->map);
    const fh_swept_shape shape = {box->center,
                                  {fh_scale((fh_dvec){rows[0].x, rows[1].x, rows[2].x}, half.x),
                                   fh_scale((fh_dvec){rows[0].y, rows[1].y, rows[2].y}, half.y),
                                   fh_scale((fh_dvec){rows[0].z, rows[1].z, rows[2].z}, half.z)},
                                  0.0,
                                  fh_scale(box->velocity, 1.0 / query->local_per_unit),
                                  &query->sweep.max_distance};
    fh_oblique_slabs slabs;
    if (!fh_is_oblique_in_mesh(mesh, &shape, 1.0 / query->local_per_unit, &slabs)) {
        return false;
    }
    FH_KERNEL(fh_traverse_oblique)
    (mesh, &slabs, &box->center, &(fh_quad_visitor){obb_sweep_visit, NULL, query});
    return true;
}

FH_INLINE void traverse_obb_sweep(const fh_mesh *mesh, const local_obb *box, obb_query *query) {
    const double distance = query->sweep.max_distance;
    if (FH_UNLIKELY(fh_box_is_slender(query->sweep.half_size)) &&
        traverse_if_obb_is_oblique(mesh, box, query)) {
        return;
    }
    if (!obb_sweep_is_short(mesh, box->half_size, distance * query->local_per_unit)) {
        traverse_long_obb_sweep(mesh, box, query);
        return;
    }
    const fh_dvec end = fh_advance(box->center, box->velocity, distance);
    const fh_bounds bounds =
        fh_bounds_around(fh_sub(fh_min3(box->center, end), box->half_size),
                         fh_add(fh_max3(box->center, end), box->half_size), 0.0);
    const fh_bounds within = fh_bounds_intersect(bounds, mesh->bounds);
    if (fh_bounds_overlap(&bounds, &mesh->bounds)) {
        fh_traverse_box(mesh, &within, (fh_quad_visitor){obb_sweep_visit, NULL, query});
    }
}

bool FH_KERNEL(fh_mesh_cast_obb)(const fh_mesh *mesh, const fh_obb_sweep *sweep,
                                 const fh_affine_map *map, fh_obb_hit *found) {
    const local_obb box = obb_to_mesh_space(sweep, map);
    obb_query query;
    query.sweep = *sweep;
    query.map = map;
    query.local_per_unit = fh_length(box.velocity);
    query.found = false;
    query.best = found;
    set_obb_culls(&query, &mesh->bounds, box.center);
    traverse_obb_sweep(mesh, &box, &query);

    if (query.found && !sweep->any) {
        found->hit.triangle = query.best_face.triangle;
        found->hit.material = query.best_face.material;
        fh_describe_obb_face(sweep, &query.best_face.corners, &found->hit);
    }
    return query.found;
}
