/* Answers stay right while the broad phase reshapes itself: as boxes pile up on many layers, and as
 * their typical size changes. The boxes stand along the axes, so a loop gives the right answer. */
#include "support/check.h"
#include "support/random.h"

#include <foothold/foothold.h>

enum { MOST_CRATES = 1200, POINTS = 16 };

typedef struct crate {
    fh_collider handle;
    fh_aabb box;
    uint32_t layers;
    bool sensor;
} crate;

typedef struct yard {
    fh_world *world;
    rng random;
    size_t count;
    crate crates[MOST_CRATES];
} yard;

static uint32_t random_layers(rng *random) {
    return 1 + random_below(random, 31);
}

/* One in ten is far wider than the rest. No two have the same top. */
static void respawn(yard *y, size_t index, double size) {
    crate *c = &y->crates[index];
    fh_world_remove(y->world, c->handle);
    const dvec middle = random_near(&y->random, dv(0, 0, 0), 100);
    const double half = random_chance(&y->random, 0.1) ? 30 * size : size;
    c->box = (fh_aabb){{(float)(middle.x - half), 0, (float)(middle.z - half)},
                       {(float)(middle.x + half), 1 + (float)index / 64, (float)(middle.z + half)}};
    c->layers = random_layers(&y->random);
    c->sensor = random_chance(&y->random, 0.4);
    c->handle = fh_world_add_box(
        y->world, c->box, &(fh_collider_def){.layers = c->layers, .sensor = c->sensor}, NULL);
    assert_that(c->handle != 0);
}

static const crate *highest_crate(const yard *y, fh_vec3 point, fh_filter filter) {
    for (size_t i = y->count; i-- > 0;) {
        const crate *c = &y->crates[i];
        const bool wanted = filter.only_layers ? (c->layers & filter.only_layers) != 0 : !c->sensor;
        if (wanted && (c->layers & filter.skip_layers) == 0 && c->box.min.x <= point.x &&
            point.x <= c->box.max.x && c->box.min.z <= point.z && point.z <= c->box.max.z) {
            return c;
        }
    }
    return NULL;
}

static void check_ground(yard *y) {
    fh_filter filter = {0};
    filter.only_layers = random_chance(&y->random, 0.5) ? random_layers(&y->random) : 0;
    filter.skip_layers = random_chance(&y->random, 0.5) ? random_layers(&y->random) : 0;
    const fh_filter *given = filter.only_layers || filter.skip_layers ? &filter : NULL;
    fh_vec3 points[POINTS];
    float heights[POINTS];
    for (size_t i = 0; i < POINTS; i++) {
        const fh_aabb box = y->crates[random_below(&y->random, y->count)].box;
        points[i] = (fh_vec3){(box.min.x + box.max.x) / 2, 50, (box.min.z + box.max.z) / 2};
    }
    fh_world_heights(y->world, points, POINTS, sizeof *points, given, heights, NULL, NULL);
    for (size_t i = 0; i < POINTS; i++) {
        const crate *expected = highest_crate(y, points[i], filter);
        fh_hit ground = {0};
        fh_hit ray = {0};
        const bool found = fh_world_ground(y->world, points[i], 99, given, &ground);
        assert_that(found == (expected != NULL));
        assert_that(found ==
                    fh_world_raycast(y->world, points[i], (fh_vec3){0, -1, 0}, 99, given, &ray));
        assert_that(heights[i] == (expected ? expected->box.max.y : FH_NO_HEIGHT));
        assert_that(!expected ||
                    (ground.collider == expected->handle && ray.collider == expected->handle));
    }
}

static void churn(size_t count, bool reserved) {
    static yard y;
    y = (yard){.world = fh_world_create(NULL, NULL), .random = {count}};
    assert_that(fh_world_reserve(y.world, reserved ? count : 0, NULL));
    const double sizes[] = {0.3, 2, 0.02};
    for (size_t pass = 0; pass < COUNT_OF(sizes); pass++) {
        for (size_t i = 0; i < count; i++) {
            check_context("%zu crates, pass %zu, crate %zu", count, pass, i);
            y.count += pass == 0;
            respawn(&y, i, sizes[pass]);
            crate *other = &y.crates[random_below(&y.random, y.count)];
            other->layers = random_layers(&y.random);
            assert_that(fh_world_set_layers(y.world, other->handle, other->layers));
            if (i % 3 == 0) {
                check_ground(&y);
            }
        }
    }
    fh_world_destroy(y.world);
}

TEST(a_small_world_finds_its_ground_on_every_layer) {
    churn(40, false);
}

TEST(a_growing_world_finds_its_ground_while_sizes_change) {
    churn(MOST_CRATES, false);
}

TEST(a_reserved_world_finds_its_ground_while_sizes_change) {
    churn(MOST_CRATES, true);
}

TEST(layers_that_change_while_disabled_hold_once_enabled) {
    fh_world *world = fh_world_create(NULL, NULL);
    const fh_collider slab =
        fh_world_add_box(world, (fh_aabb){{-5, -1, -5}, {5, 0, 5}}, NULL, NULL);
    assert_that(fh_world_set_enabled(world, slab, false) && fh_world_set_layers(world, slab, 2) &&
                fh_world_set_enabled(world, slab, true));
    const fh_vec3 above = {0, 1, 0};
    assert_that(fh_world_ground(world, above, 9, &(fh_filter){.only_layers = 2}, NULL));
    assert_that(!fh_world_ground(world, above, 9, &(fh_filter){.only_layers = 1}, NULL));
    fh_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_world_finds_its_ground_on_every_layer),
        cmocka_unit_test(a_growing_world_finds_its_ground_while_sizes_change),
        cmocka_unit_test(a_reserved_world_finds_its_ground_while_sizes_change),
        cmocka_unit_test(layers_that_change_while_disabled_hold_once_enabled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
