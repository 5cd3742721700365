/* Generated geometry, a few tens of units across and centred on the origin with Y up. */
#ifndef TESTS_SUPPORT_SCENERY_H
#define TESTS_SUPPORT_SCENERY_H

#include "support/builder.h"
#include "support/random.h"

/* Hills of cells x cells jittered unit quads, which share their corners. */
builder make_terrain(rng *random, int cells);
/* Storeys, walls and stairs along the axes, with many faces that coincide. */
builder make_building(rng *random);
/* What artists export: huge, tiny, thin, upright, duplicate and degenerate triangles. */
builder make_clutter(rng *random, size_t count);
/* A closed, bumpy ball of about this radius. */
builder make_boulder(rng *random, double radius);

/* A choice of unit, offset and up axis. Every property must hold in each. */
typedef struct setting {
    double unit;
    fh_vec3 offset;
    fh_up up;
} setting;

enum { SETTING_COUNT = 5 };
extern const setting settings[SETTING_COUNT];

/* Exchanges y and z for Z up, which is exact. */
fh_vec3 turn_up(fh_vec3 point, fh_up up);
void builder_adopt(builder *list, setting where);

enum { TERRAIN, BUILDING, CLUTTER, BOULDER, SCENERY_COUNT };
/* One of those kinds, of several hundred triangles, in a setting. */
builder make_scenery(rng *random, int kind, setting where);

/* Different materials for count triangles or cells, none of them a hole. Free it. */
uint16_t *make_materials(size_t count);

#endif
