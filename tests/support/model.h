/* A world together with a plain list of what was done to it. */
#ifndef TESTS_SUPPORT_MODEL_H
#define TESTS_SUPPORT_MODEL_H

#include "support/field.h"
#include "support/query_input.h"

/* A mesh with the triangles and materials that it was made of. */
typedef struct asset {
    builder list;
    uint16_t *materials;
    fh_mesh *mesh;
} asset;

enum { ASSET_COUNT = 6 };
/* Small soups and grids, with and without materials, with either axis up. */
void make_assets(rng *random, double unit, asset assets[ASSET_COUNT]);
void assets_free(asset assets[ASSET_COUNT]);

enum { HULL_ASSET_COUNT = 4 };
/* A cube, a rock, a drum and a spinning top. Each is only a mesh, with no list. */
void make_hull_assets(rng *random, double unit, asset assets[HULL_ASSET_COUNT]);

typedef struct entry {
    piece_kind kind;
    const asset *source; /* of triangles */
    fh_aabb box;
    fh_capsule capsule;
    fh_collider_def def;
    fh_collider handle;
    bool disabled, removed;
} entry;

fh_collider entry_add_to(fh_world *world, const entry *item, fh_error *error);

/* Entries stay as they were added, also once removed, so that stale handles get used. */
typedef struct model {
    fh_world *world;
    fh_up up;
    entry *entries;
    size_t count;
} model;

model model_create(fh_up up);
void model_free(model *mirror);

/* Each calls the world, records a change that it accepts, and returns whether it did. */
bool model_add(model *mirror, entry item);
bool model_remove(model *mirror, size_t index);
bool model_set_pose(model *mirror, size_t index, fh_pose pose);
bool model_move(model *mirror, size_t index, fh_pose pose, float dt);
bool model_shift(model *mirror, fh_vec3 offset);
bool model_set_mesh(model *mirror, size_t index, const asset *source);
bool model_set_box(model *mirror, size_t index, fh_aabb box);
bool model_set_surface_velocity(model *mirror, size_t index, fh_vec3 velocity);
bool model_set_capsule(model *mirror, size_t index, fh_capsule capsule);
bool model_set_layers(model *mirror, size_t index, uint32_t layers);
bool model_set_enabled(model *mirror, size_t index, bool enabled);

/* What the filter should see. */
reference model_reference(const model *mirror, const fh_filter *filter);
/* A new world with the same colliders, added straight to where they are now. Those that have ids
 * come last, and backward. */
model model_rebuild(const model *mirror);

void assert_described(const model *mirror);
/* The world lists and finds the model's colliders, and holds no others. */
void assert_colliders_listed(const model *mirror);
/* The filter is in terms of the first model's handles. */
void assert_models_agree(const model *first, const model *second, fh_filter filter,
                         const query_input *query);

#endif
