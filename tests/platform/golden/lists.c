/* The queries that list every hit, and a world's triangles, among colliders with ids and groups. */
#include "sections.h"

enum { LISTED_PROPS = 24, MOST_TRIANGLES = 64 };

static void digest_hits(digest *sum, size_t found, const fh_hit *hits) {
    digest_answer(sum, found);
    for (size_t i = 0; i < found && i < CAPACITY; i++)
        digest_hit(sum, true, &hits[i]);
}

/* Their order is not promised, so their hashes are summed. */
static void ask_triangles(digest *sum, const fh_world *world, fh_aabb box,
                          const fh_filter *filter) {
    fh_triangle triangles[MOST_TRIANGLES];
    fh_collider owners[MOST_TRIANGLES];
    const size_t found = fh_world_triangles(world, box, filter, triangles, owners, MOST_TRIANGLES);
    uint64_t total = 0;
    for (size_t i = 0; found <= MOST_TRIANGLES && i < found; i++) {
        digest one = {.hash = owners[i]};
        digest_vec3(&one, triangles[i].a);
        digest_vec3(&one, triangles[i].b);
        digest_vec3(&one, triangles[i].c);
        total += one.hash;
    }
    digest_answer(sum, found);
    digest_long(sum, total);
}

static void add_listed_props(scene *setup, fh_world *world) {
    const tick_vector origin = {-setup->offset, 0, -setup->offset};
    for (uint32_t i = 0; i < LISTED_PROPS; i++) {
        fh_collider_def def = {.one_way = i % 5 == 0, .id = i % 3 ? 100 - i : 0, .group = i % 4};
        def.pose.position = to_point(setup, draw_point(setup));
        def.pose.rotation = draw_rotation(setup);
        fh_error error;
        require(i % 2 ? fh_world_add_box(world, draw_box(setup, origin), &def, &error)
                      : fh_world_add_capsule(world, draw_capsule(setup, origin), &def, &error),
                &error);
    }
}

void hash_lists(digest *sum, scene *setup) {
    fh_error error;
    fh_world *world = fh_world_create(&(fh_world_def){.up = setup->up}, &error);
    require(world, &error);
    fh_mesh *soup = make_soup(setup);
    fh_mesh *grid = make_grid(setup, FH_DIAGONAL_ALTERNATE, true);
    require(fh_world_add_mesh(world, soup, NULL, &error), &error);
    require(fh_world_add_mesh(world, grid, NULL, &error), &error);
    add_listed_props(setup, world);

    fh_collider first[CAPACITY];
    digest_answer(sum, fh_world_colliders(world, first, CAPACITY));
    for (int i = 0; i < CAPACITY; i++)
        digest_long(sum, first[i]);

    for (uint32_t i = 0; i < (uint32_t)questions_in(setup); i++) {
        const fh_filter filter = {
            .skip_group = i % 4, .skip_one_way = i % 3 == 0, .front_faces_only = i % 5 == 0};
        const tick_vector center = draw_point(setup);
        const fh_capsule capsule = draw_capsule(setup, center);
        const fh_vec3 direction = draw_direction(setup);
        fh_hit hits[CAPACITY];
        digest_hits(
            sum,
            fh_mesh_raycast_all(i % 2 ? soup : grid, capsule.a, direction, FLT_MAX, hits, CAPACITY),
            hits);
        digest_hits(
            sum,
            fh_world_raycast_all(world, capsule.a, direction, FLT_MAX, &filter, hits, CAPACITY),
            hits);
        digest_hits(sum,
                    fh_world_sweep_all(world, capsule, direction, FLT_MAX, &filter, hits, CAPACITY),
                    hits);
        digest_hit(sum, fh_world_raycast(world, capsule.a, direction, FLT_MAX, &filter, hits),
                   hits);
        ask_triangles(sum, world, draw_box(setup, center), &filter);
    }
    fh_world_destroy(world);
    fh_mesh_destroy(soup);
    fh_mesh_destroy(grid);
}
