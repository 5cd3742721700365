/* A world's batch gives the bits of single queries, however its tiles are placed. */
#include "support/field.h"
#include "support/judge.h"

enum { SIDE = 3, CELLS = 8, PROPS = 60, POINTS = 1700, ROW = 41 };

typedef enum placing { IN_A_GRID, TURNED, HEAPED, PLACINGS } placing;

typedef struct land {
    fh_world *world;
    fh_up up;
    rng *random;
    double turn; /* of the whole land, about the up */
    dvec origin; /* with y up, as are the points that the functions below take */
    fh_collider last_tile;
} land;

static fh_vec3 land_point(const land *l, dvec p) {
    const double c = cos(l->turn), s = sin(l->turn);
    return turn_up(narrow(dadd(l->origin, dv(c * p.x + s * p.z, p.y, c * p.z - s * p.x))), l->up);
}

static fh_quat turn_about_up(fh_up up, double angle) {
    const fh_vec3 axis = turn_up(v3(0, sin(angle / 2), 0), up);
    return (fh_quat){axis.x, axis.y, axis.z, (float)cos(angle / 2)};
}

/* A soup has a second sheet just over the first, which an offset rounds to the same height. */
static fh_mesh *make_tile(const land *l, bool as_soup) {
    float heights[(CELLS + 1) * (CELLS + 1)];
    uint16_t materials[4 * CELLS * CELLS];
    const bool is_flat = random_chance(l->random, 0.3);
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        heights[i] = is_flat ? 0.5f : (float)random_between(l->random, 0, 1);
    }
    for (size_t i = 0; i < COUNT_OF(materials); i++) {
        materials[i] = !as_soup && i == 20 ? FH_HOLE : (uint16_t)i;
    }
    const double half = CELLS / 2.0;
    const fh_grid_def def = {.heights = heights,
                             .columns = CELLS + 1,
                             .rows = CELLS + 1,
                             .origin = l->up == FH_UP_Z ? v3(-half, -half, 0) : v3(-half, 0, -half),
                             .materials = random_chance(l->random, 0.7) ? materials : NULL,
                             .up = l->up};
    fh_mesh *grid = checked_grid(&def);
    if (!as_soup) {
        return grid;
    }
    fh_triangle triangles[4 * CELLS * CELLS];
    const uint32_t sheet = 2 * CELLS * CELLS;
    for (uint32_t i = 0; i < sheet; i++) {
        fh_triangle *t = &triangles[i];
        assert_that(fh_mesh_triangle(grid, i, t));
        const dvec lift = widen(turn_up(v3(0, 2e-7, 0), l->up));
        t[sheet] = (fh_triangle){narrow(dadd(widen(t->a), lift)), narrow(dadd(widen(t->b), lift)),
                                 narrow(dadd(widen(t->c), lift))};
    }
    fh_mesh_destroy(grid);
    return fh_mesh_create(&(fh_mesh_def){.positions = triangles,
                                         .vertex_count = 3 * COUNT_OF(triangles),
                                         .materials = def.materials,
                                         .up = l->up},
                          NULL);
}

/* Tiles meet edge to edge, unless they are heaped: then each has its own heading, and some are
 * scaled, mirrored or tilted. */
static void add_tile(land *l, placing how, int column, int row) {
    fh_mesh *mesh = make_tile(l, random_chance(l->random, 0.5));
    const dvec middle = dv(CELLS * (column + 0.5), 0, CELLS * (row + 0.5));
    fh_collider_def def = {.pose.position = land_point(l, middle), .material = 7000};
    double heading = l->turn + acos(0) * random_below(l->random, 4);
    heading += how == HEAPED ? random_between(l->random, 0, 1) : 0;
    def.pose.rotation = turn_about_up(l->up, heading);
    def.layers = 1 + random_below(l->random, 3);
    def.id = random_chance(l->random, 0.5) ? (uint64_t)(100 - SIDE * row - column) : 0;
    if (how == HEAPED && random_chance(l->random, 0.4)) {
        def.axis_scale = random_axis_scale(l->random, 1.5, false);
    } else if (how == HEAPED && random_chance(l->random, 0.2)) {
        def.pose.rotation = random_rotation(l->random);
    } else if (random_chance(l->random, 0.2)) {
        def.axis_scale = v3(-1, 1, 1);
    }
    for (int copies = 1 + random_chance(l->random, 0.2); copies > 0; copies--) {
        l->last_tile = fh_world_add_mesh(l->world, mesh, &def, NULL);
        assert_that(l->last_tile != 0 && fh_world_move(l->world, l->last_tile, def.pose, 0.1f));
        def.id = 0;
        def.material++;
    }
    fh_mesh_destroy(mesh);
}

static dvec random_place(const land *l) {
    const dvec p = random_near(l->random, dv(0.5, 0, 0.5), 0.55);
    return dv(p.x * SIDE * CELLS, 0.5 + p.y, p.z * SIDE * CELLS);
}

static void add_prop(const land *l) {
    fh_collider_def def = {.pose.position = land_point(l, random_place(l)), .material = 999};
    def.pose.rotation =
        random_chance(l->random, 0.5) ? random_rotation(l->random) : (fh_quat){0, 0, 0, 1};
    def.layers = 1 + random_below(l->random, 3);
    def.sensor = random_chance(l->random, 0.2);
    def.group = random_below(l->random, 3);
    const fh_vec3 low = {-0.5f, -0.5f, -0.5f}, high = {0.5f, 0.5f, 0.5f};
    assert_that(random_chance(l->random, 0.7)
                    ? fh_world_add_box(l->world, (fh_aabb){low, high}, &def, NULL)
                    : fh_world_add_capsule(l->world, (fh_capsule){low, high, 0.3f}, &def, NULL));
}

static land make_land(rng *random, fh_up up, placing how, bool is_shifted) {
    land l = {fh_world_create(&(fh_world_def){.up = up}, NULL), up, random, 0, dv(0, 0, 0), 0};
    l.turn = how == TURNED ? random_between(random, 0, 6) : 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        add_tile(&l, how, i % SIDE, i / SIDE);
    }
    for (int i = 0; i < PROPS; i++) {
        add_prop(&l);
    }
    if (is_shifted) {
        const double distance = random_magnitude(random, 1, 5000);
        l.origin = widen(narrow(random_near(random, dv(0, 0, 0), distance)));
        assert_that(fh_world_shift(l.world, turn_up(narrow(l.origin), up), NULL));
    }
    return l;
}

/* Returns how many points hit. */
static size_t assert_batch_matches(const land *l, const fh_filter *filter, const fh_vec3 *points,
                                   size_t count) {
    static float heights[POINTS], alone[POINTS];
    static fh_vec3 normals[POINTS];
    static uint16_t materials[POINTS];
    const size_t hits =
        fh_world_heights(l->world, points, count, 0, filter, heights, normals, materials);
    assert_int_equal(fh_world_heights(l->world, points, count, 0, filter, alone, NULL, NULL), hits);
    assert_memory_equal(alone, heights, count * sizeof *heights);
    size_t single_hits = 0;
    for (size_t i = 0; i < count; i++) {
        maybe_hit single;
        single.found = fh_world_ground(l->world, points[i], INFINITY, filter, &single.hit);
        check_batch_of_one(&single, l->up, heights[i], normals[i], materials[i]);
        single_hits += single.found;
    }
    assert_int_equal(single_hits, hits);
    return hits;
}

/* Some points start on the ground, or a float to either side of it. */
static void assert_points_match(const land *l, fh_vec3 *points) {
    for (size_t i = 0; i < POINTS; i += 1 + random_below(l->random, 8)) {
        fh_hit hit;
        if (fh_world_ground(l->world, points[i], INFINITY, NULL, &hit)) {
            float *height = l->up == FH_UP_Z ? &hit.point.z : &hit.point.y;
            *height = nextafterf(*height, *height + (float)random_below(l->random, 3) - 1);
            points[i] = hit.point;
        }
    }
    assert_that(assert_batch_matches(l, NULL, points, POINTS) > POINTS / 4);
    const fh_filter filters[] = {
        {.only_layers = 2}, {.skip_layers = 1}, {.skip = l->last_tile, .skip_group = 1}};
    assert_batch_matches(l, &filters[random_below(l->random, COUNT_OF(filters))], points, POINTS);
    const size_t few = 1 + random_below(l->random, 200);
    spoil(&points[random_below(l->random, few)], sizeof(fh_vec3), random_below(l->random, 20));
    assert_batch_matches(l, NULL, points, few);
}

static void for_each_land(uint64_t seed, fh_vec3 (*point_of)(const land *l, size_t index)) {
    static fh_vec3 points[POINTS];
    rng random = {seed};
    for (int i = 0; i < 8 * PLACINGS; i++) {
        const land l = make_land(&random, i % 2 ? FH_UP_Z : FH_UP_Y, (placing)(i / 8), i % 8 >= 2);
        for (size_t point = 0; point < POINTS; point++) {
            points[point] = point_of(&l, point);
        }
        assert_points_match(&l, points);
        fh_world_destroy(l.world);
    }
}

static fh_vec3 scattered_point(const land *l, size_t index) {
    return land_point(l, dadd(random_place(l), dv(0, index % 4 != 0, 0)));
}

/* It spans the corner where four tiles meet, and lies along their edges and diagonals. */
static fh_vec3 point_of_patch(const land *l, size_t index) {
    const size_t column = index % ROW, row = index / ROW;
    return land_point(l, dv(CELLS - 4 + (double)column / 4, 3, CELLS - 4 + (double)row / 4));
}

/* The first half runs along a seam, and the rest are anywhere on any. */
static fh_vec3 point_on_seam(const land *l, size_t index) {
    const bool is_in_order = index < POINTS / 2;
    const double along = is_in_order ? (double)index / POINTS : random_between(l->random, 0, 1);
    const double seam = is_in_order ? CELLS : CELLS * random_below(l->random, SIDE + 1);
    const double across = seam + random_between(l->random, -1e-6, 1e-6);
    return land_point(l, dv(across, 3, along * SIDE * CELLS));
}

TEST(scattered_points_get_what_single_queries_get) {
    for_each_land(1, scattered_point);
}

TEST(a_patch_gets_what_single_queries_get) {
    for_each_land(2, point_of_patch);
}

TEST(points_on_seams_get_what_single_queries_get) {
    for_each_land(3, point_on_seam);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scattered_points_get_what_single_queries_get),
        cmocka_unit_test(a_patch_gets_what_single_queries_get),
        cmocka_unit_test(points_on_seams_get_what_single_queries_get),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
