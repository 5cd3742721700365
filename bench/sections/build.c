/* What a mesh costs before its first query: time to build or load, and memory, on ordinary meshes,
 * on very large ones, and on those that defeat a simple index. */
#include "sections/sections.h"

#include "harness/contest.h"
#include "harness/memory.h"
#include "harness/options.h"
#include "harness/race.h"
#include "harness/table.h"
#include "scenes/generate.h"

#include <stdlib.h>

typedef struct Builder {
    Subject *subject;
    PeerId id;
} Builder;

static void drop_mesh(void *context) {
    const Builder *builder = context;
    subject_drop_mesh(builder->subject, builder->id);
}

static void build_mesh(void *context) {
    const Builder *builder = context;
    subject_mesh(builder->subject, builder->id);
}

static double per_triangle(const Subject *subject, double total) {
    return total / (double)subject->scene.triangle_count;
}

static double bytes_a_triangle(Subject *subject, PeerId id) {
    return per_triangle(subject, (double)peer_of(id)->bytes(subject_mesh(subject, id)));
}

static void race_builders(Subject *subject) {
    static const PeerId ids[] = {FOOTHOLD, EMBREE, JOLT};
    static const Goal goals[PEER_COUNT] = {
        [EMBREE] = {"Build / Embree", .goal = 1}, [JOLT] = {"Build / Jolt", .floor = 1}};
    static const char *const columns[PEER_COUNT] = {[EMBREE] = "x Embree", [JOLT] = "x Jolt"};
    Builder builders[COUNT_OF(ids)];
    Runner runners[COUNT_OF(ids)];
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        if (peer_of(ids[i])) {
            builders[count] = (Builder){subject, ids[i]};
            runners[count] = (Runner){drop_mesh, build_mesh, &builders[count], 0};
            count++;
        }
    }
    race(runners, count, options.rounds);
    for (size_t i = 0; i < count; i++) {
        table_number(peer_of(builders[i].id)->name, MILLI * runners[i].seconds);
    }
    for (size_t i = 1; i < count; i++) {
        const double speed = runners[i].seconds / runners[0].seconds;
        table_number(columns[builders[i].id], speed);
        goal_record(&goals[builders[i].id], &subject->scene, speed);
    }
}

void section_build(void) {
    table_begin("build", "Building a soup on one thread, ms", "mesh");
    size_t cursor = 0;
    for (Subject *subject; (subject = catalog_next(&cursor, USE_SOUP)) != NULL;) {
        subject_row(subject);
        race_builders(subject);
    }
    table_end();
}

typedef struct Loader {
    const Peer *peer;
    const Scene *scene;
    void *bytes, *mesh;
    size_t size;
} Loader;

static void drop_loaded_mesh(void *context) {
    Loader *loader = context;
    if (loader->mesh) {
        loader->peer->destroy(loader->mesh);
    }
    loader->mesh = NULL;
}

static void load_mesh(void *context) {
    Loader *loader = context;
    loader->mesh = loader->peer->load(loader->scene, loader->bytes, loader->size);
}

static void race_loaders(Subject *subject) {
    static const PeerId ids[] = {FOOTHOLD, JOLT};
    static const Goal goal = {"Soup build / its load", .floor = 10, .each = 10};
    const size_t count = peer_of(JOLT) ? 2 : 1;
    Builder builder = {subject, FOOTHOLD};
    Loader loaders[COUNT_OF(ids)];
    Runner runners[1 + COUNT_OF(ids)] = {{drop_mesh, build_mesh, &builder, 0}};
    for (size_t i = 0; i < count; i++) {
        loaders[i] = (Loader){.peer = peer_of(ids[i]), .scene = &subject->scene};
        loaders[i].bytes = loaders[i].peer->save(subject_mesh(subject, ids[i]), &loaders[i].size);
        runners[1 + i] = (Runner){drop_loaded_mesh, load_mesh, &loaders[i], 0};
    }
    race(runners, 1 + count, options.rounds);
    table_number("bytes a triangle", per_triangle(subject, (double)loaders[0].size));
    table_number("build", MILLI * runners[0].seconds);
    for (size_t i = 0; i < count; i++) {
        table_number(loaders[i].peer->name, MILLI * runners[1 + i].seconds);
        drop_loaded_mesh(&loaders[i]);
        free(loaders[i].bytes);
    }
    const double speed = runners[0].seconds / runners[1].seconds;
    table_number("x build", speed);
    goal_record(&goal, &subject->scene, speed);
}

void section_load(void) {
    table_begin("load", "Loading a baked soup from memory, ms", "mesh");
    size_t cursor = 0;
    for (Subject *subject; (subject = catalog_next(&cursor, USE_SOUP)) != NULL;) {
        subject_row(subject);
        race_loaders(subject);
    }
    table_end();
}

static double grid_bytes_with_materials(const Subject *subject) {
    uint16_t *materials = ALLOCATE(uint16_t, subject->scene.triangle_count / 2);
    for (size_t cell = 0; cell < subject->scene.triangle_count / 2; cell++) {
        materials[cell] = (uint16_t)(cell % 1000);
    }
    Subject painted = {.scene = subject->scene};
    painted.scene.grid.materials = materials;
    const double bytes = bytes_a_triangle(&painted, FOOTHOLD);
    subject_drop_mesh(&painted, FOOTHOLD);
    free(materials);
    return bytes;
}

static void weigh(Subject *subject) {
    static const Goal beside_jolt = {.name = "Memory / Jolt"};
    static const Goal soup = {"Bytes a triangle", .floor = 70, .goal = 48, .cost = true};
    static const Goal grid = {"Bytes a 16-bit triangle", 1.5, 0, 1.5, true};
    static const Goal painted = {"Bytes a 16-bit triangle with materials", 2.5, 0, 2.5, true};
    const Scene *scene = &subject->scene;
    table_cell("triangles", "%zu", scene->triangle_count);
    for (PeerId id = FOOTHOLD; id <= JOLT; id++) {
        if (peer_of(id) && (id == FOOTHOLD || id == JOLT || !scene_is_grid(scene))) {
            table_number(peer_of(id)->name, bytes_a_triangle(subject, id));
        }
    }
    if (peer_of(JOLT)) {
        goal_record(&beside_jolt, scene,
                    bytes_a_triangle(subject, JOLT) / bytes_a_triangle(subject, FOOTHOLD));
    }
    if (!scene_is_grid(scene)) {
        goal_record(&soup, scene, bytes_a_triangle(subject, FOOTHOLD));
    } else if (scene->grid.heights16) {
        const double with_materials = grid_bytes_with_materials(subject);
        table_number("foothold with materials", with_materials);
        goal_record(&grid, scene, bytes_a_triangle(subject, FOOTHOLD));
        goal_record(&painted, scene, with_materials);
    }
}

void section_memory(void) {
    table_begin("memory", "Memory, bytes a triangle", "mesh");
    size_t cursor = 0;
    for (Subject *subject; (subject = catalog_next(&cursor, USE_SOUP | USE_GRID)) != NULL;) {
        subject_row(subject);
        weigh(subject);
    }
    table_end();
}

typedef struct Costs {
    double build, bytes, ground;
} Costs;

static Costs measure(const char *name, Scene scene, int build_rounds, const Contest *ground) {
    Subject subject = {.scene = scene};
    subject.scene.name = name;
    Builder builder = {&subject, FOOTHOLD};
    Runner runner = {drop_mesh, build_mesh, &builder, 0};
    race(&runner, 1, build_rounds);
    Costs costs = {.build = per_triangle(&subject, runner.seconds),
                   .bytes = bytes_a_triangle(&subject, FOOTHOLD)};
    subject_row(&subject);
    table_cell("triangles", "%zu", scene.triangle_count);
    table_number("build, ns a triangle", NANO * costs.build);
    table_number("bytes a triangle", costs.bytes);
    costs.ground = contest_run_on(ground, &subject);
    subject_free(&subject);
    return costs;
}

/* Builds that take this long are timed once. A quick run has a tenth of the triangles. */
void section_scaling(void) {
    static const Contest ground = {"scaling", .work = WORK_GROUND, .query_count = 200000,
                                   .cache_line = true};
    table_begin("scaling", "Ten times the triangles: build, memory, and ground in ns", "mesh");
    const Costs small =
        measure("smaller", generate_terrain(options.quick ? 316 : 1000), 1, &ground);
    const Costs large =
        measure("larger", generate_terrain(options.quick ? 1000 : 3163), 1, &ground);
    table_row("ratio");
    table_number("build, ns a triangle", large.build / small.build);
    table_number("bytes a triangle", large.bytes / small.bytes);
    table_number("foothold", large.ground / small.ground);
    table_end();
}

void section_stress(void) {
    static const Contest slivers = {"stress", .work = WORK_GROUND, .query_count = 2000,
                                    .rivals = {{.peer = EMBREE_ROBUST}, {.peer = PLAIN_LOOP}}};
    static const Contest storeys = {"stress", .work = WORK_GROUND, .query_count = 100000,
                                    .rivals = {{.peer = EMBREE_ROBUST}, {.peer = PLAIN_LOOP}}};
    table_begin("stress", "Hard meshes: build, memory, and ground in ns", "mesh");
    measure("fan of slivers", generate_fan(100000), options.rounds, &slivers);
    measure("1,000 floors", generate_floors(1000), options.rounds, &storeys);
    table_end();
}
