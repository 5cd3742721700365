/* Questions to soups, grids and hulls. */
#include "../../support/kept_meshes.h"
#include "sections.h"

#include <stdlib.h>

enum { BATCH = 11, MOST_IN_A_BOX = 256 }; /* a batch that fills no whole number of registers */

enum { MOST_HULL_POINTS = 600 };

typedef void question(digest *sum, scene *setup, const fh_mesh *mesh);

static void ask_heights(digest *sum, scene *setup, const fh_mesh *mesh) {
    fh_vec3 points[BATCH], normals[BATCH];
    float heights[BATCH];
    uint16_t materials[BATCH];
    for (int i = 0; i < BATCH; i++)
        points[i] = to_point(setup, draw_point(setup));
    digest_heights(sum, fh_mesh_heights(mesh, points, BATCH, 0, heights, normals, materials),
                   heights, normals, materials, BATCH);

    fh_hit hit;
    digest_hit(sum, fh_mesh_ground(mesh, points[0], draw_length(setup, 4 * METRE), &hit), &hit);
    const float x = points[0].x, z = across(setup, points[0]);
    if (digest_answer(sum, fh_mesh_height(mesh, x, z, heights)))
        digest_float(sum, heights[0]);

    uint32_t triangles[CAPACITY];
    const size_t found = fh_mesh_locate(mesh, x, z, triangles, CAPACITY);
    digest_answer(sum, found);
    for (size_t i = 0; i < found && i < CAPACITY; i++)
        digest_word(sum, triangles[i]);
}

static void ask_rays(digest *sum, scene *setup, const fh_mesh *mesh) {
    const fh_vec3 origin = to_point(setup, draw_point(setup));
    const fh_vec3 direction = draw_direction(setup);
    fh_hit hit;
    digest_hit(sum, fh_mesh_raycast(mesh, origin, direction, FLT_MAX, &hit), &hit);
    const float max_distance = draw_length(setup, 4 * METRE);
    digest_answer(sum, fh_mesh_raycast(mesh, origin, direction, max_distance, NULL));
}

static void ask_sweeps(digest *sum, scene *setup, const fh_mesh *mesh) {
    const fh_capsule capsule = draw_capsule(setup, draw_point(setup));
    const fh_vec3 direction = draw_direction(setup);
    const float max_distance = draw_length(setup, 8 * METRE);
    fh_hit hit;
    digest_hit(sum, fh_mesh_sweep(mesh, capsule, direction, max_distance, &hit), &hit);
    digest_answer(sum, fh_mesh_sweep(mesh, capsule, direction, FLT_MAX, NULL));
    digest_hit(sum, fh_mesh_closest(mesh, capsule.a, max_distance, &hit), &hit);
}

/* Their order is not promised, so they are summed. */
static void ask_box(digest *sum, const fh_mesh *mesh, fh_aabb box) {
    uint32_t triangles[MOST_IN_A_BOX], total = 0;
    const size_t found = fh_mesh_overlap_aabb(mesh, box, triangles, MOST_IN_A_BOX);
    for (size_t i = 0; found <= MOST_IN_A_BOX && i < found; i++)
        total += triangles[i] * triangles[i];
    digest_answer(sum, found);
    digest_word(sum, total);
}

static void ask_overlaps(digest *sum, scene *setup, const fh_mesh *mesh) {
    const tick_vector center = draw_point(setup);
    const fh_capsule capsule = draw_capsule(setup, center);
    const fh_two_spheres body = draw_two_spheres(setup, center);
    const fh_sphere sphere = {capsule.b, capsule.radius};
    fh_contact found[CAPACITY];
    digest_contacts(sum, fh_mesh_overlap_sphere(mesh, sphere, found, CAPACITY), found, CAPACITY);
    digest_contacts(sum, fh_mesh_overlap_two_spheres(mesh, body, found, CAPACITY), found, CAPACITY);
    digest_contacts(sum, fh_mesh_overlap_capsule(mesh, capsule, found, CAPACITY), found, CAPACITY);
    ask_box(sum, mesh, draw_box(setup, center));
}

static void ask_soup(digest *sum, scene *setup, question *ask) {
    fh_mesh *soup = make_soup(setup);
    for (int i = 0; i < questions_in(setup); i++)
        ask(sum, setup, soup);
    fh_mesh_destroy(soup);
}

void hash_heights(digest *sum, scene *setup) {
    ask_soup(sum, setup, ask_heights);
}

void hash_rays(digest *sum, scene *setup) {
    ask_soup(sum, setup, ask_rays);
}

void hash_sweeps(digest *sum, scene *setup) {
    ask_soup(sum, setup, ask_sweeps);
}

void hash_overlaps(digest *sum, scene *setup) {
    ask_soup(sum, setup, ask_overlaps);
}

/* In half ticks, which a 16-bit grid has to round. */
static void edit_sample(digest *sum, scene *setup, fh_mesh *grid) {
    const uint32_t column = (uint32_t)draw_between(setup, 0, CELLS);
    const uint32_t row = (uint32_t)draw_between(setup, 0, CELLS);
    float height = 0.5f * (float)draw_between(setup, 0, 2 * UINT16_MAX);
    fh_error error;
    require(fh_mesh_set_heights(grid, column, row, 1, 1, &height, &error), &error);
    require(fh_mesh_get_heights(grid, column, row, 1, 1, &height, &error), &error);
    digest_float(sum, height);
}

void hash_grids(digest *sum, scene *setup) {
    enum { KINDS = 6 };
    for (int kind = 0; kind < KINDS; kind++) {
        fh_mesh *grid = make_grid(setup, (fh_diagonal)(kind / 2), kind % 2);
        for (int i = 0; i < questions_in(setup) / KINDS; i++) {
            edit_sample(sum, setup, grid);
            ask_heights(sum, setup, grid);
            ask_rays(sum, setup, grid);
            ask_sweeps(sum, setup, grid);
            ask_overlaps(sum, setup, grid);
        }
        fh_mesh_destroy(grid);
    }
}

static fh_mesh *make_hull(scene *setup, size_t count) {
    fh_vec3 points[MOST_HULL_POINTS];
    const tick_vector middle = draw_near(setup, (tick_vector){FIELD / 2, 0, FIELD / 2}, METRE);
    for (size_t i = 0; i < count; i++)
        points[i] =
            to_point(setup, count < 20 ? draw_point(setup) : draw_near(setup, middle, 8 * METRE));
    fh_error error;
    fh_mesh *hull = fh_mesh_create_hull(
        &(fh_mesh_def){.positions = points, .vertex_count = count, .up = setup->up}, &error);
    require(hull != NULL, &error);
    return hull;
}

static void ask_stretched_hull(digest *sum, scene *setup, const fh_mesh *hull) {
    fh_error error;
    fh_world *world = fh_world_create(&(fh_world_def){.up = setup->up}, &error);
    const fh_collider_def def = {.axis_scale = {1.25f, 0.75f, 1.0f}};
    require(world != NULL && fh_world_add_mesh(world, hull, &def, &error) != 0, &error);
    for (int i = 0; i < 40; i++) {
        const fh_capsule capsule = draw_capsule(setup, draw_point(setup));
        const fh_vec3 direction = draw_direction(setup);
        fh_hit hit;
        fh_contact contact;
        digest_hit(sum, fh_world_ground(world, capsule.a, FLT_MAX, NULL, &hit), &hit);
        digest_hit(sum, fh_world_raycast(world, capsule.a, direction, FLT_MAX, NULL, &hit), &hit);
        digest_hit(sum, fh_world_sweep(world, capsule, direction, FLT_MAX, NULL, &hit), &hit);
        digest_contacts(sum, fh_world_overlap_capsule(world, capsule, NULL, &contact, 1), &contact,
                        1);
    }
    fh_world_destroy(world);
}

void hash_hulls(digest *sum, scene *setup) {
    static const size_t counts[] = {12, 60, MOST_HULL_POINTS};
    for (size_t kind = 0; kind < sizeof counts / sizeof *counts; kind++) {
        fh_mesh *hull = make_hull(setup, counts[kind]);
        digest_long(sum, fh_mesh_describe(hull).triangle_count);
        for (int i = 0; i < questions_in(setup) / 6; i++) {
            ask_heights(sum, setup, hull);
            ask_rays(sum, setup, hull);
            ask_sweeps(sum, setup, hull);
            ask_overlaps(sum, setup, hull);
        }
        ask_stretched_hull(sum, setup, hull);
        fh_mesh_destroy(hull);
    }
}

static fh_mesh *load_mesh(const uint8_t *bytes, size_t size) {
    fh_error error;
    fh_mesh *mesh = fh_mesh_load(bytes, size, NULL, &error);
    require(mesh != NULL, &error);
    return mesh;
}

/* Hashes a mesh's save, and the answers of what that loads as. Then it destroys the mesh. */
static void ask_baked(digest *sum, scene *setup, fh_mesh *mesh) {
    const size_t size = fh_mesh_save(mesh, NULL, 0);
    uint8_t *bytes = malloc(size);
    require(bytes != NULL, &(fh_error){FH_ERROR_MEMORY, "out of memory"});
    digest_long(sum, fh_mesh_save(mesh, bytes, size));
    for (size_t i = 0; i < size; i++)
        digest_word(sum, bytes[i]);
    fh_mesh *loaded = load_mesh(bytes, size);
    for (int i = 0; i < questions_in(setup) / 20; i++) {
        ask_heights(sum, setup, loaded);
        ask_rays(sum, setup, loaded);
        ask_sweeps(sum, setup, loaded);
    }
    fh_mesh_destroy(loaded);
    fh_mesh_destroy(mesh);
    free(bytes);
}

void hash_baked(digest *sum, scene *setup) {
    ask_baked(sum, setup, make_soup(setup));
    ask_baked(sum, setup, make_hull(setup, 60));
    for (int kind = 0; kind < 3; kind++) {
        fh_mesh *grid = make_grid(setup, (fh_diagonal)kind, kind % 2);
        edit_sample(sum, setup, grid);
        ask_baked(sum, setup, grid);
    }
}

/* Drops points on a save from another platform. They are at whole eighths, so they are exact. */
static void ask_kept(digest *sum, scene *setup, const uint8_t *bytes, size_t size) {
    fh_mesh *mesh = load_mesh(bytes, size);
    const fh_aabb bounds = fh_mesh_describe(mesh).bounds;
    for (int i = 0; i < 20; i++) {
        fh_vec3 point = bounds.max;
        point.x -= 0.125f * (float)draw_between(setup, 0, 32);
        point.y -= 0.125f * (float)draw_between(setup, 0, 16);
        point.z -= 0.125f * (float)draw_between(setup, 0, 48);
        fh_hit hit;
        digest_hit(sum, fh_mesh_ground(mesh, point, FLT_MAX, &hit), &hit);
        digest_hit(sum, fh_mesh_closest(mesh, point, FLT_MAX, &hit), &hit);
    }
    fh_mesh_destroy(mesh);
}

void hash_kept_meshes(digest *sum, scene *setup) {
    ask_kept(sum, setup, kept_soup, sizeof kept_soup);
    ask_kept(sum, setup, kept_grid16, sizeof kept_grid16);
    ask_kept(sum, setup, kept_grid32, sizeof kept_grid32);
    ask_kept(sum, setup, kept_hull, sizeof kept_hull);
}
