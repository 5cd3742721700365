/* The sections that race one kind of query over many meshes, with their targets. */
#include "sections/sections.h"

#include "harness/contest.h"
#include "harness/table.h"
#include "scenes/generate.h"

/* Enough that neither the caches nor the branch predictor can learn a large mesh's queries. */
#define HEIGHT_QUERIES 200000
#define PATCH_QUERIES (128 * PATCH_POINTS)
#define RAY_QUERIES 100000
#define SHAPE_QUERIES 12000

#define SWEEP_RADIUS 0.3f    /* the default character's: 0.1 m above level ground */
#define OVERLAP_RADIUS 0.45f /* 0.05 m into it */

void section_ground(void) {
    static const Contest ground = {
        "ground",
        "Ground with its normal on a soup, ns a query",
        WORK_GROUND,
        USE_SOUP,
        HEIGHT_QUERIES,
        .cache_line = true,
        .rivals = {{EMBREE, {"Ground / Embree", .floor = 3, .goal = 5, .each = 2}},
                   {.peer = JOLT},
                   {.peer = PLAIN_LOOP}}};
    contest_run(&ground);
}

void section_lone(void) {
    static const Contest ground = {
        "lone",
        "Ground on a soup whose triangles share no corners, ns a query",
        WORK_GROUND,
        USE_WALKS,
        HEIGHT_QUERIES,
        .rivals = {{EMBREE, {"Ground on lone triangles / Embree", .floor = 2.5, .goal = 4}}}};
    table_begin(ground.id, ground.title, "mesh");
    size_t cursor = 0;
    for (const Subject *whole; (whole = catalog_next(&cursor, ground.use)) != NULL;) {
        if (!scene_is_grid(&whole->scene)) {
            Subject lone = {.scene = generate_lone_triangles(&whole->scene)};
            subject_row(&lone);
            contest_run_on(&ground, &lone);
            const size_t bytes = foothold_peer.bytes(subject_mesh(&lone, FOOTHOLD));
            table_number("bytes a triangle", (double)bytes / (double)lone.scene.triangle_count);
            subject_free(&lone);
        }
    }
    table_end();
}

void section_coherent(void) {
    static const Contest patches = {
        "patches",
        "Batched heights in patches on a soup, ns a point",
        WORK_HEIGHTS,
        USE_SOUP,
        PATCH_QUERIES,
        .make_queries = queries_in_patches,
        .rivals = {{EMBREE_8,
                    {"Heights in patches / Embree packets", .floor = 3, .goal = 5, .each = 1.5},
                    EMBREE_16}}};
    static const Contest raster = {
        "raster",
        "Batched heights in a raster on a soup, ns a point",
        WORK_HEIGHTS,
        USE_SOUP,
        .make_queries = queries_in_raster,
        .rivals = {{EMBREE_8,
                    {"Heights in a raster / Embree packets", .floor = 3, .goal = 5, .each = 1.5},
                    EMBREE_16}}};
    contest_run(&patches);
    contest_run(&raster);
}

void section_grid_coherent(void) {
    static const Contest patches = {
        "grid-patches",
        "Batched heights in patches on a grid, ns a point",
        WORK_HEIGHTS,
        USE_GRID,
        PATCH_QUERIES,
        .make_queries = queries_in_patches,
        .rivals = {{JOLT, {"Heights in patches / Jolt", .floor = 30, .goal = 60}}}};
    static const Contest raster = {
        "grid-raster",
        "Batched heights in a raster on a grid, ns a point",
        WORK_HEIGHTS,
        USE_GRID,
        .make_queries = queries_in_raster,
        .rivals = {{JOLT, {"Heights in a raster / Jolt", .floor = 30, .goal = 60}}}};
    contest_run(&patches);
    contest_run(&raster);
}

void section_heights(void) {
    static const Contest heights = {
        "heights",
        "Batched heights on a soup, ns a point",
        WORK_HEIGHTS,
        USE_SOUP,
        HEIGHT_QUERIES,
        .rivals = {{EMBREE, {"Heights at random / Embree", .floor = 6, .goal = 15}}}};
    static const Contest normals = {
        "heights-normals",
        "Batched heights with normals on a soup, ns a point",
        WORK_HEIGHTS_NORMALS,
        USE_SOUP,
        HEIGHT_QUERIES,
        .rivals = {{EMBREE, {.name = "Heights and normals at random / Embree"}}}};
    contest_run(&heights);
    contest_run(&normals);
}

void section_rays(void) {
    static const Contest closest = {
        "closest-ray",
        "Closest-hit rays, ns a ray",
        WORK_CLOSEST_RAY,
        USE_CASTS,
        RAY_QUERIES,
        .rivals = {{EMBREE, {"Closest-hit ray / Embree", .floor = 1, .goal = 1.2}},
                   {EMBREE_ROBUST, {"Closest-hit ray / Embree robust", .floor = 1}}}};
    static const Contest any = {
        "any-ray",
        "Any-hit rays, ns a ray",
        WORK_ANY_RAY,
        USE_CASTS,
        RAY_QUERIES,
        .rivals = {{EMBREE, {"Any-hit ray / Embree", .floor = 1, .goal = 1.2}},
                   {EMBREE_ROBUST, {"Any-hit ray / Embree robust", .floor = 1}}}};
    contest_run(&closest);
    contest_run(&any);
}

void section_sweeps(void) {
    static const Contest short_sweep = {
        "short-sweep",
        "Capsule sweeps of 0.1 m, ns a sweep",
        WORK_SWEEP,
        USE_CASTS,
        SHAPE_QUERIES,
        .length = 0.1f,
        .radius = SWEEP_RADIUS,
        .rivals = {{JOLT, {"Capsule sweep of 0.1 m / Jolt", .floor = 3, .goal = 5}},
                   {BOX3D, {.name = "Capsule sweep of 0.1 m / Box3D"}}}};
    static const Contest long_sweep = {
        "long-sweep",
        "Capsule sweeps of 5 m, ns a sweep",
        WORK_SWEEP,
        USE_CASTS,
        SHAPE_QUERIES,
        .length = 5,
        .radius = SWEEP_RADIUS,
        .rivals = {{JOLT, {"Capsule sweep of 5 m / Jolt", .floor = 3, .goal = 5}},
                   {BOX3D, {.name = "Capsule sweep of 5 m / Box3D"}}}};
    contest_run(&short_sweep);
    contest_run(&long_sweep);
}

void section_box_sweeps(void) {
    static const Contest short_sweep = {
        "short-box-sweep",      "Box sweeps of 0.1 m, ns a sweep",
        WORK_BOX_SWEEP,         USE_CASTS,
        SHAPE_QUERIES,          .length = 0.1f,
        .radius = SWEEP_RADIUS, .rivals = {{JOLT, {"Box sweep of 0.1 m / Jolt", .floor = 2}}}};
    static const Contest long_sweep = {
        "long-box-sweep",       "Box sweeps of 5 m, ns a sweep",
        WORK_BOX_SWEEP,         USE_CASTS,
        SHAPE_QUERIES,          .length = 5,
        .radius = SWEEP_RADIUS, .rivals = {{JOLT, {"Box sweep of 5 m / Jolt", .floor = 2}}}};
    contest_run(&short_sweep);
    contest_run(&long_sweep);
}

void section_overlap(void) {
    static const Contest overlap = {
        "overlap",
        "Capsule overlap with all contacts, ns a query",
        WORK_OVERLAP,
        USE_CASTS,
        SHAPE_QUERIES,
        .radius = OVERLAP_RADIUS,
        .rivals = {{JOLT, {"Capsule overlap / Jolt", .floor = 3, .goal = 5}}}};
    contest_run(&overlap);
}

void section_grids(void) {
    static const Contest ground = {
        "grid-ground",
        "Ground with its normal on a grid, ns a query",
        WORK_GROUND,
        USE_GRID,
        HEIGHT_QUERIES,
        .cache_line = true,
        .rivals = {{JOLT, {"Ground / Jolt", .floor = 8, .goal = 15}}, {.peer = PLAIN_LOOP}}};
    static const Contest heights = {
        "grid-heights", "Batched heights on a grid, ns a point",
        WORK_HEIGHTS,   USE_GRID,
        HEIGHT_QUERIES, .rivals = {{JOLT, {"Heights at random / Jolt", .floor = 25, .goal = 60}}}};
    static const Contest normals = {
        "grid-heights-normals",
        "Batched heights with normals on a grid, ns a point",
        WORK_HEIGHTS_NORMALS,
        USE_GRID,
        HEIGHT_QUERIES,
        .rivals = {{JOLT, {.name = "Heights and normals at random / Jolt"}}}};
    contest_run(&ground);
    contest_run(&heights);
    contest_run(&normals);
}
