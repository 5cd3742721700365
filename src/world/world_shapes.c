/* Reading the colliders' shapes back: as they were given, and as triangles in world space.
 *
 * Each kind of shape is cut into triangles that wind counter-clockwise from their front. Those that
 * have an area and touch the caller's box, before they are rounded, are listed. */
#include "world/world.h"

/* ---- As given ---- */

bool fh_world_shape(const fh_world *world, fh_collider collider, fh_shape_info *info) {
    const fh_collider_data *data = fh_lookup_collider(world, collider);
    if (data == NULL || info == NULL) {
        return data != NULL;
    }
    *info = (fh_shape_info){.bounds = fh_bounds_to_aabb(fh_collider_bounds(data)),
                            .enabled = data->enabled};
    switch (data->kind) {
    case FH_COLLIDER_HULL:
    case FH_COLLIDER_MESH:
        info->kind = FH_SHAPE_MESH;
        info->mesh = data->shape.mesh;
        break;
    case FH_COLLIDER_BOX:
        info->kind = FH_SHAPE_BOX;
        info->box = data->shape.box;
        break;
    case FH_COLLIDER_CAPSULE:
        info->kind = FH_SHAPE_CAPSULE;
        info->capsule = data->shape.capsule;
        break;
    }
    return true;
}

/* ---- The list of triangles ---- */

typedef struct triangle_listing {
    fh_bounds bounds; /* the caller's box, which may be infinite */
    fh_triangle *triangles;
    fh_collider *owners;
    size_t capacity, count;

    const fh_collider_data *collider; /* the one that is being listed */
    fh_dbox box;                      /* the part of the caller's box that is near it */
} triangle_listing;

static void list_world_triangle(triangle_listing *listing, fh_dvec a, fh_dvec b, fh_dvec c) {
    const fh_dtriangle triangle = {a, b, c};
    const fh_dvec below = fh_sub(listing->box.min, fh_max3(fh_max3(a, b), c));
    const fh_dvec above = fh_sub(fh_min3(fh_min3(a, b), c), listing->box.max);
    const fh_dvec apart = fh_max3(below, above);
    if (apart.x > 0.0 || apart.y > 0.0 || apart.z > 0.0 || !fh_has_area(&triangle) ||
        !fh_triangle_touches_box(&triangle, listing->box.min, listing->box.max)) {
        return;
    }
    if (listing->count < listing->capacity && listing->triangles != NULL) {
        listing->triangles[listing->count] =
            (fh_triangle){fh_narrow3(a), fh_narrow3(b), fh_narrow3(c)};
    }
    if (listing->count < listing->capacity && listing->owners != NULL) {
        listing->owners[listing->count] = listing->collider->handle;
    }
    listing->count++;
}

/* A mirror turns a triangle's winding round, so two of its corners then change places. */
static void list_local_triangle(triangle_listing *listing, fh_dvec a, fh_dvec b, fh_dvec c) {
    const fh_transform *transform = &listing->collider->transform;
    const bool mirrors = transform->is_mirrored;
    list_world_triangle(listing, fh_point_to_world(transform, a),
                        fh_point_to_world(transform, mirrors ? c : b),
                        fh_point_to_world(transform, mirrors ? b : c));
}

/* ---- Meshes ---- */

static bool list_mesh_face(void *context, const fh_face *face) {
    triangle_listing *listing = context;
    const fh_dtriangle front = fh_front_of_face(listing->collider->shape.mesh, face);
    list_local_triangle(listing, front.a, front.b, front.c);
    return true;
}

/* ---- Boxes ---- */

/* The bits of a corner's number choose the maximum of x, y and z. */
static fh_dvec local_box_corner(const fh_aabb *box, uint32_t corner) {
    return (fh_dvec){(corner & 1u) != 0 ? box->max.x : box->min.x,
                     (corner & 2u) != 0 ? box->max.y : box->min.y,
                     (corner & 4u) != 0 ? box->max.z : box->min.z};
}

static void list_box_faces(triangle_listing *listing) {
    static const uint8_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    const fh_aabb *box = &listing->collider->shape.box;
    for (uint32_t face = 0; face < 6; face++) {
        for (uint32_t half = 0; half < 2; half++) {
            list_local_triangle(listing, local_box_corner(box, faces[face][0]),
                                local_box_corner(box, faces[face][half + 1]),
                                local_box_corner(box, faces[face][half + 2]));
        }
    }
}

/* ---- Capsules ---- */

/* A capsule's skin has a corner on its surface at every 30 degrees. Four rings run from the pole of
 * the end a to its equator, and four more from the equator of the end b to its pole. */
#define SKIN_SEGMENTS 12u
#define SKIN_RINGS 8u
#define SINE_OF_60_DEGREES 0.8660254037844386

typedef struct capsule_skin {
    fh_dcapsule capsule;
    fh_dvec across[2], along; /* unit, at right angles and right-handed */
} capsule_skin;

/* The sine of a number of steps of 30 degrees. Three more steps give the cosine. */
static double sine_of_skin_steps(uint32_t steps) {
    static const double half_circle[6] = {0.0, 0.5, SINE_OF_60_DEGREES, 1.0, SINE_OF_60_DEGREES,
                                          0.5};
    return steps % SKIN_SEGMENTS < 6 ? half_circle[steps % 6] : -half_circle[steps % 6];
}

static fh_dvec skin_corner(const capsule_skin *skin, uint32_t ring, uint32_t segment) {
    const bool is_at_a = ring < SKIN_RINGS / 2;
    const uint32_t from_pole = is_at_a ? ring : ring - 1;
    const fh_dvec outward = fh_advance(fh_scale(skin->across[0], sine_of_skin_steps(segment + 3)),
                                       skin->across[1], sine_of_skin_steps(segment));
    const fh_dvec normal = fh_advance(fh_scale(outward, sine_of_skin_steps(from_pole)), skin->along,
                                      -sine_of_skin_steps(from_pole + 3));
    return fh_advance(is_at_a ? skin->capsule.a : skin->capsule.b, normal, skin->capsule.radius);
}

/* Half of each quad at a pole has no area, and nor has the side of a sphere. */
static void list_capsule_skin(triangle_listing *listing) {
    capsule_skin skin = {.capsule = fh_collider_capsule(listing->collider)};
    skin.along = fh_unit_or(fh_sub(skin.capsule.b, skin.capsule.a), (fh_dvec){0.0, 1.0, 0.0});
    const fh_dvec aside = {fabs(skin.along.x) < 0.5, fabs(skin.along.x) >= 0.5, 0.0};
    skin.across[0] = fh_unit_or(fh_cross(aside, skin.along), aside);
    skin.across[1] = fh_cross(skin.along, skin.across[0]);
    for (uint32_t ring = 0; ring + 1 < SKIN_RINGS; ring++) {
        for (uint32_t segment = 0; segment < SKIN_SEGMENTS; segment++) {
            const fh_dvec first = skin_corner(&skin, ring, segment);
            const fh_dvec opposite = skin_corner(&skin, ring + 1, segment + 1);
            list_world_triangle(listing, first, skin_corner(&skin, ring, segment + 1), opposite);
            list_world_triangle(listing, first, opposite, skin_corner(&skin, ring + 1, segment));
        }
    }
}

/* ---- The query ---- */

/* Clipped to the collider's bounds, the box is finite and touches the same triangles. */
static bool list_collider_triangles(void *context, const fh_collider_data *collider) {
    triangle_listing *listing = context;
    const fh_bounds clipped = fh_bounds_intersect(listing->bounds, fh_collider_bounds(collider));
    const fh_aabb box = fh_bounds_to_aabb(clipped);
    listing->collider = collider;
    listing->box = (fh_dbox){fh_widen(box.min), fh_widen(box.max)};
    switch (collider->kind) {
    case FH_COLLIDER_HULL:
    case FH_COLLIDER_MESH: {
        const fh_bounds local = fh_bounds_to_local(&collider->transform, &clipped);
        FH_DISPATCH(fh_mesh_visit_faces)(collider->shape.mesh, &local, list_mesh_face, listing);
        break;
    }
    case FH_COLLIDER_BOX:
        list_box_faces(listing);
        break;
    case FH_COLLIDER_CAPSULE:
        list_capsule_skin(listing);
        break;
    }
    return true;
}

// NOLINTBEGIN(readability-non-const-parameter): they are written through the listing
size_t fh_world_triangles(const fh_world *world, fh_aabb box, const fh_filter *filter,
                          fh_triangle *triangles, fh_collider *colliders, size_t capacity) {
    // NOLINTEND(readability-non-const-parameter)
    if (!fh_aabb_is_usable(box)) {
        return 0;
    }
    triangle_listing listing = {.bounds = fh_bounds_from_aabb(box),
                                .triangles = triangles,
                                .owners = colliders,
                                .capacity = capacity};
    fh_world_search(world, &listing.bounds, filter, list_collider_triangles, &listing);
    return listing.count;
}
