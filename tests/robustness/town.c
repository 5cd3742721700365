#include "robustness/town.h"

#include "support/check.h"
#include "support/field.h"

#include <string.h>

static fh_mesh *soup_of(builder list, fh_allocator allocator, reference *scene) {
    fh_mesh_def def = builder_def(&list);
    def.allocator = allocator;
    fh_mesh *mesh = fh_mesh_create(&def, NULL);
    reference_add_mesh(scene, &list, NULL, &(fh_collider_def){.scale = 1}, 0);
    builder_free(&list);
    return mesh;
}

static fh_mesh *grid_of(rng *random, fh_allocator allocator) {
    enum { SIDE = 60 };
    uint16_t heights[SIDE * SIDE];
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        heights[i] = (uint16_t)random_below(random, 100);
    }
    return checked_grid(&(fh_grid_def){.heights16 = heights,
                                       .columns = SIDE,
                                       .rows = SIDE,
                                       .origin = {-15, -1, -15},
                                       .scale = {0.5f, 0.004f, 0.5f},
                                       .allocator = allocator});
}

static fh_mesh *boulder_of(rng *random, fh_allocator allocator) {
    fh_vec3 points[100];
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        points[i] = narrow(dscale(random_direction(random), 4));
    }
    return fh_mesh_create_hull(&(fh_mesh_def){.positions = points,
                                              .vertex_count = COUNT_OF(points),
                                              .allocator = allocator},
                               NULL);
}

static void add_props(rng *random, town *site) {
    for (int i = 0; i < TOWN_PROPS; i++) {
        fh_collider_def def = {.pose.position = narrow(random_near(random, dv(0, 3, 0), 12)),
                               .one_way = i % 7 == 0};
        def.pose.rotation = random_rotation(random);
        site->movers[TOWN_MESHES + i] =
            fh_world_add_box(site->world, (fh_aabb){{-1, 0, -1}, {1, 0.3f, 1}}, &def, NULL);
        fh_world_add_capsule(site->world, (fh_capsule){{2, 0, 0}, {2, 1, 0}, 0.3f}, &def, NULL);
        if (i < TOWN_MESHES) {
            def.scale = 0.2f;
            fh_world_add_mesh(site->world, site->meshes[i], &def, NULL);
            def.axis_scale = v3(-3, 0.5, 2);
            assert_true(fh_world_add_mesh(site->world, site->meshes[i], &def, NULL) != 0);
        }
    }
}

void town_create(town *site, fh_allocator allocator) {
    rng random = {1};
    reference scene = {0};
    site->meshes[0] = grid_of(&random, allocator);
    site->meshes[1] = soup_of(make_terrain(&random, 24), allocator, &scene);
    site->meshes[2] = soup_of(make_building(&random), allocator, &scene);
    site->meshes[3] = soup_of(make_clutter(&random, 200), allocator, &scene);
    site->meshes[4] = boulder_of(&random, allocator);
    site->world = fh_world_create(&(fh_world_def){.allocator = allocator}, NULL);
    for (int i = 0; i < TOWN_MESHES; i++) {
        site->movers[i] = fh_world_add_mesh(site->world, site->meshes[i], NULL, NULL);
        assert_true(site->movers[i] != 0);
    }
    add_props(&random, site);
    for (int i = 0; i < TOWN_QUERIES; i++) {
        site->queries[i] = random_query(&random, &scene, 1);
    }
    reference_free(&scene);
}

void town_move(town *site, int tick) {
    rng random = {(uint64_t)tick};
    for (size_t i = 0; i < COUNT_OF(site->movers); i++) {
        fh_collider_def def;
        assert_true(fh_world_describe(site->world, site->movers[i], &def));
        def.pose.position = narrow(random_near(&random, widen(def.pose.position), 0.2));
        def.pose.rotation = quat_about(i < TOWN_MESHES ? dv(0, 1, 0) : dv(1, 0, 0),
                                       (i < TOWN_MESHES ? 0.01 : 0.2) * tick);
        assert_true(fh_world_move(site->world, site->movers[i], def.pose, 0.1f));
    }
}

void town_destroy(town *site) {
    fh_world_destroy(site->world);
    for (int i = 0; i < TOWN_MESHES; i++) {
        fh_mesh_destroy(site->meshes[i]);
    }
}

void errand_start(errand *job, const town *site, size_t index) {
    memset(job, 0, sizeof *job);
    job->mesh = site->meshes[index % TOWN_MESHES];
    job->world = site->world;
    job->query = site->queries[index];
    for (size_t i = 0; i < COUNT_OF(job->points); i++) {
        job->points[i] = site->queries[(index + i) % TOWN_QUERIES].capsule.a;
    }
    fh_character_init(&job->body, NULL, job->query.capsule.a, NULL);
    job->input.walk = narrow(dscale(dunit(widen(job->query.direction)), 5));
    job->input.crouch = index % 3 == 0;
    job->input.jump_speed = index % 5 == 0 ? 5 : 0;
}

uint64_t errand_hash(const errand *job) {
    const float values[] = {job->hit.distance, job->hit.normal.x, job->contacts[0].depth,
                            job->heights[0], job->normals[1].y};
    rng mixer = {fh_character_hash(&job->body) + job->count + job->triangles[0] +
                 job->colliders[0]};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        mixer.state = random_bits(&mixer) ^ bits;
    }
    return random_bits(&mixer);
}

static fh_obb box_of(const query_input *query) {
    const fh_vec3 turn = query->capsule.b;
    const float size = query->capsule.radius;
    return (fh_obb){query->capsule.a, {size, 2 * size, size}, {turn.x, turn.y, turn.z, 1}};
}

#define ARRAY(member) job->member, COUNT_OF(job->member)

/* Each entry is a function and its arguments, in terms of an errand and its input. */
#define EACH_READING_CALL(X)                                                                      \
    X(fh_mesh_locate, job->mesh, q->capsule.a.x, q->capsule.a.z, ARRAY(triangles))                \
    X(fh_mesh_height, job->mesh, q->capsule.a.x, q->capsule.a.z, job->heights)                    \
    X(fh_mesh_ground, job->mesh, q->capsule.a, q->max_distance, &job->hit)                        \
    X(fh_mesh_heights, job->mesh, ARRAY(points), 0, job->heights, job->normals, NULL)             \
    X(fh_mesh_raycast, job->mesh, q->capsule.a, q->direction, q->max_distance, &job->hit)         \
    X(fh_mesh_sweep, job->mesh, q->capsule, q->direction, q->max_distance, &job->hit)             \
    X(fh_mesh_closest, job->mesh, q->capsule.a, q->max_distance, &job->hit)                       \
    X(fh_mesh_overlap_sphere, job->mesh, query_sphere(q), ARRAY(contacts))                        \
    X(fh_mesh_overlap_two_spheres, job->mesh, query_body(q), ARRAY(contacts))                     \
    X(fh_mesh_overlap_capsule, job->mesh, q->capsule, ARRAY(contacts))                            \
    X(fh_mesh_overlap_aabb, job->mesh, query_box(q), ARRAY(triangles))                            \
    X(fh_world_ground, job->world, q->capsule.a, q->max_distance, NULL, &job->hit)                \
    X(fh_world_heights, job->world, ARRAY(points), 0, NULL, job->heights, job->normals, NULL)     \
    X(fh_world_raycast, job->world, q->capsule.a, q->direction, q->max_distance, NULL, &job->hit) \
    X(fh_world_sweep, job->world, q->capsule, q->direction, q->max_distance, NULL, &job->hit)     \
    X(fh_world_sweep_obb, job->world, box_of(q), q->direction, q->max_distance, NULL, &job->hit)  \
    X(fh_world_overlap_obb, job->world, box_of(q), NULL, ARRAY(colliders))                        \
    X(fh_world_overlap_capsule, job->world, q->capsule, NULL, ARRAY(contacts))                    \
    X(fh_world_overlap_colliders, job->world, q->capsule, NULL, ARRAY(colliders))                 \
    X(fh_mesh_raycast_all, job->mesh, q->capsule.a, q->direction, q->max_distance, ARRAY(hits))   \
    X(fh_world_raycast_all, job->world, q->capsule.a, q->direction, FLT_MAX, NULL, ARRAY(hits))   \
    X(fh_world_sweep_all, job->world, q->capsule, q->direction, q->max_distance, NULL,            \
      ARRAY(hits))                                                                                \
    X(fh_world_triangles, job->world, query_box(q), NULL, job->faces, ARRAY(colliders))           \
    X(fh_world_colliders, job->world, ARRAY(colliders))                                           \
    X(fh_character_step, &job->body, job->world, &job->input, 0.1f, &job->report)                 \
    X(fh_character_move, &job->body, job->world, job->input.walk, &job->report)

#define DEFINE_CALL(function, ...)             \
    static void call_##function(errand *job) { \
        const query_input *q = &job->query;    \
        (void)q;                               \
        job->count += function(__VA_ARGS__);   \
    }
#define LIST_CALL(function, ...) {#function, call_##function},

EACH_READING_CALL(DEFINE_CALL)

const reading_call reading_calls[] = {EACH_READING_CALL(LIST_CALL)};
const size_t reading_call_count = COUNT_OF(reading_calls);
