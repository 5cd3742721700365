/* Alters the save of a mesh, repairs its checksum, and queries whatever then loads. Such a mesh may
 * answer wrongly, but it must not crash, hang, give a NaN or name a triangle that it lacks. */
#include "fuzz/reader.h"
#include "support/baked.h"
#include "support/check.h"
#include "support/field.h"
#include "support/ledger.h"
#include "support/polyhedron.h"

#include <foothold/character.h>

#include <stdlib.h>

enum { SOUPS = 6, GRIDS = 2, HULLS = 2, SAVES = SOUPS + GRIDS + HULLS, CAPACITY = 8 };

/* The larger have subgrids and long lists, or no normals. */
static builder make_fuzzed_soup(rng *random, int number) {
    static const size_t clutter[SOUPS] = {0, 3, 20, 0, 120, 60};
    builder list = number == 3 ? make_terrain(random, 6) : make_clutter(random, clutter[number]);
    for (int storey = 0; number == 5 && storey < 70; storey++) {
        builder_floor(&list, 0.125 * storey, storey < 40 ? 4 : 0.25);
    }
    return list;
}

static fh_mesh *make_fuzzed_mesh(int number) {
    rng random = {(uint64_t)number + 1};
    fh_mesh *mesh = NULL;
    if (number < SOUPS) {
        builder list = make_fuzzed_soup(&random, number);
        uint16_t *materials = number % 2 == 1 ? make_materials(list.count) : NULL;
        mesh = builder_mesh_with(&list, materials, number == 2 ? FH_UP_Z : FH_UP_Y);
        free(materials);
        builder_free(&list);
    } else if (number < SOUPS + GRIDS) {
        field ground = make_field(&random, settings[0], 9);
        mesh = checked_grid(&ground.def);
        field_free(&ground);
    } else {
        const size_t count = number == SAVES - 1 ? 260 : 8;
        fh_vec3 *points = cloud_create(&random, CLOUD_SPHERE, count);
        mesh =
            fh_mesh_create_hull(&(fh_mesh_def){.positions = points, .vertex_count = count}, NULL);
        free(points);
    }
    return mesh;
}

static baked original_save(int number) {
    static baked saves[SAVES];
    if (saves[number].bytes == NULL) {
        fh_mesh *mesh = make_fuzzed_mesh(number);
        saves[number] = bake_mesh(mesh);
        fh_mesh_destroy(mesh);
    }
    return saves[number];
}

static uint32_t read_word(reader *in) {
    uint32_t word = 0;
    for (int i = 0; i < 4; i++) {
        word = word << 8 | read_byte(in);
    }
    return word;
}

/* The counts are at the start of each section, so half of the changes fall there. */
static size_t read_place(reader *in, baked save, size_t index) {
    const uint32_t region = read_below(in, 4);
    const size_t offset = read_word(in);
    const size_t place = region == 0 ? offset % 80 : region == 1 ? index + offset % 200 : offset;
    return place % (save.size - 4);
}

static void alter_save(reader *in, baked save, size_t index) {
    static const uint32_t words[] = {0,          1,          UINT32_MAX, 0x7fffffff,
                                     0x80000000, 0x7fc00000, 0x7f800000, 0x53000000};
    uint8_t *at = save.bytes + read_place(in, save, index);
    switch (read_below(in, 5)) {
    case 0:
        *at = read_byte(in);
        break;
    case 1:
        *at ^= (uint8_t)(1 << read_below(in, 8));
        break;
    case 2:
        put_little_endian(at, 4, get_little_endian(at, 4) + read_below(in, 33) - 16);
        break;
    case 3:
        put_little_endian(at, 4, words[read_below(in, COUNT_OF(words))]);
        break;
    default: /* a word from near by, which is likely to be of the same kind */
        put_little_endian(
            at, 4,
            get_little_endian(save.bytes + ((size_t)(at - save.bytes) + 4 * (size_t)read_byte(in)) %
                                               (save.size - 4),
                              4));
    }
}

static void assert_hit_is_sound(const fh_mesh *mesh, bool found, const fh_hit *hit) {
    if (found) {
        assert_at_most(dlength(widen(hit->point)) + dlength(widen(hit->normal)), DBL_MAX);
        assert_between(hit->distance, 0, FLT_MAX);
        assert_that(hit->triangle == FH_NO_TRIANGLE ? fh_mesh_describe(mesh).solid
                                                    : fh_mesh_triangle(mesh, hit->triangle, NULL));
    }
}

static void query_loaded_mesh(const fh_mesh *mesh, const query_input *query) {
    const fh_capsule capsule = query->capsule;
    const fh_vec3 way = query->direction;
    const float limit = query->max_distance;
    fh_hit hits[CAPACITY];
    fh_contact contacts[CAPACITY];
    uint32_t triangles[CAPACITY];
    query_announce(query);
    assert_hit_is_sound(mesh, fh_mesh_ground(mesh, capsule.a, limit, hits), hits);
    assert_hit_is_sound(mesh, fh_mesh_closest(mesh, capsule.a, limit, hits), hits);
    assert_hit_is_sound(mesh, fh_mesh_raycast(mesh, capsule.a, way, limit, hits), hits);
    assert_hit_is_sound(mesh, fh_mesh_sweep(mesh, capsule, way, limit, hits), hits);
    assert_hit_is_sound(mesh, fh_mesh_raycast_all(mesh, capsule.a, way, limit, hits, CAPACITY) > 0,
                        hits);
    if (fh_mesh_overlap_capsule(mesh, capsule, contacts, CAPACITY) > 0) {
        assert_unit(contacts[0].normal);
    }
    fh_mesh_overlap_two_spheres(mesh, query_body(query), contacts, CAPACITY);
    fh_mesh_overlap_aabb(mesh, query_box(query), triangles, CAPACITY);
    fh_mesh_locate(mesh, capsule.a.x, capsule.a.z, triangles, CAPACITY);
}

/* A point over each triangle reaches nearly every list of the XZ index. */
static void query_every_triangle(const fh_mesh *mesh, fh_up up) {
    enum { BATCH = 40 };
    const uint32_t count = (uint32_t)fh_mesh_describe(mesh).triangle_count;
    for (uint32_t first = 0; first < count; first += BATCH) {
        fh_vec3 points[BATCH];
        for (uint32_t i = 0; i < BATCH; i++) {
            fh_triangle t = {0};
            fh_mesh_triangle(mesh, first + i, &t);
            points[i] = narrow(dscale(dadd(dadd(widen(t.a), widen(t.b)), widen(t.c)), 1.0 / 3));
            points[i] = i % 2 == 0 ? at_height(points[i], up, FLT_MAX) : points[i];
            fh_hit hit;
            assert_hit_is_sound(mesh, fh_mesh_ground(mesh, points[i], INFINITY, &hit), &hit);
        }
        float heights[BATCH];
        fh_vec3 normals[BATCH];
        uint16_t materials[BATCH];
        fh_mesh_heights(mesh, points, BATCH, 0, heights, NULL, materials);
        fh_mesh_heights(mesh, points, BATCH, 0, heights, normals, NULL);
        for (uint32_t i = 0; i < BATCH; i++) {
            assert_at_most(fabs((double)heights[i]) + dlength(widen(normals[i])), DBL_MAX);
        }
    }
}

static void walk_on_loaded_mesh(reader *in, const fh_mesh *mesh, fh_up up) {
    fh_world *world = fh_world_create(&(fh_world_def){.up = up}, NULL);
    const query_input query = read_query(in);
    const fh_character_def def = fh_character_scaled_def(1, up);
    fh_character walker;
    fh_hit hit;
    if (fh_world_add_mesh(world, mesh, NULL, NULL) != 0 &&
        fh_character_init(&walker, &def, query.capsule.a, NULL)) {
        fh_world_ground(world, query.capsule.a, INFINITY, NULL, &hit);
        fh_world_sweep_obb(world, (fh_obb){query.capsule.a, {1, 1, 1}, {0, 0, 0, 1}},
                           query.direction, query.max_distance, NULL, &hit);
        for (int step = 0; step < 2; step++) {
            fh_character_step(&walker, world, &(fh_character_input){.walk = query.direction}, 0.1f,
                              NULL);
        }
        assert_at_most(dlength(widen(walker.position)), DBL_MAX);
    }
    fh_world_destroy(world);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    reader in = reader_of(bytes, size);
    in.where = settings[0];
    const baked original = original_save((int)read_below(&in, SAVES));
    const baked save = baked_copy(original.bytes, original.size);
    for (uint32_t left = 1 + read_below(&in, 4); left > 0; left--) {
        alter_save(&in, save, baked_index(original));
    }
    repair_save(save.bytes, save.size);

    ledger account = {.byte_cap = 16 * save.size + 65536};
    const fh_allocator allocator = ledger_allocator(&account);
    fh_error error;
    fh_mesh *mesh = fh_mesh_load(save.bytes, save.size, &allocator, &error);
    assert_error(error, mesh != NULL ? FH_OK : FH_ERROR_FORMAT, mesh != NULL ? "" : "save");
    const fh_up up = save.bytes[BAKED_GEOMETRY + 1] == 1 ? FH_UP_Z : FH_UP_Y;
    free(save.bytes);
    if (mesh != NULL) {
        query_every_triangle(mesh, up);
        for (int i = 0; i < 3; i++) {
            const query_input query = read_query(&in);
            query_loaded_mesh(mesh, &query);
        }
        walk_on_loaded_mesh(&in, mesh, up);
        free(bake_mesh(mesh).bytes);
        fh_mesh_destroy(mesh);
    }
    assert_that(account.blocks == 0);
    return 0;
}
