#include "fuzz/reader.h"

#include "support/baked.h"
#include "support/check.h"

#include <stdlib.h>
#include <string.h>

uint8_t read_byte(reader *in) {
    if (in->left == 0) {
        return 0;
    }
    in->left--;
    return *in->bytes++;
}

uint32_t read_below(reader *in, size_t count) {
    return (uint32_t)(read_byte(in) % count);
}

enum { FUZZED_SETTING_COUNT = SETTING_COUNT + 2 };

/* The usual settings, one so small that areas are denormal floats, and one near the limit. */
static setting fuzzed_setting(size_t index) {
    static const setting extremes[] = {{.unit = 0x1p-66}, {.unit = 1e10, .up = FH_UP_Z}};
    return index < SETTING_COUNT ? settings[index] : extremes[index - SETTING_COUNT];
}

reader reader_of(const uint8_t *bytes, size_t size) {
    reader in = {.bytes = bytes, .left = size};
    const uint8_t mode = read_byte(&in);
    in.wild = mode & 1;
    in.where = fuzzed_setting(mode / 2 % FUZZED_SETTING_COUNT);
    return in;
}

static float read_any_float(reader *in) {
    uint32_t bits = 0;
    for (int i = 0; i < 4; i++) {
        bits = bits << 8 | read_byte(in);
    }
    float value;
    memcpy(&value, &bits, sizeof value);
    /* The contract makes no promise about the last bits of what comes from a denormal. */
    return fpclassify(value) == FP_SUBNORMAL ? 0 : value;
}

static float read_edge_float(reader *in) {
    static const float edges[] = {0,
                                  FLT_MIN,
                                  1e-30f,
                                  1e-19f,
                                  1e-7f,
                                  65535,
                                  16777216,
                                  1e9f,
                                  0.3f * FH_MAX_COORDINATE,
                                  FH_MAX_COORDINATE,
                                  1e19f,
                                  1e30f,
                                  FLT_MAX,
                                  INFINITY,
                                  NAN};
    const uint8_t choice = read_byte(in);
    return (choice & 1 ? -1.0f : 1.0f) * edges[choice / 2 % COUNT_OF(edges)];
}

/* Tame values are offset + unit * (-8 to 8): mostly in quarters, and sometimes finer. */
static float read_float(reader *in, double offset, double unit, bool unsigned_if_tame) {
    const uint8_t byte = read_byte(in);
    if (in->wild && byte >= 240) {
        const float any = byte & 1 ? read_any_float(in) : read_edge_float(in);
        in->lopsided |= isnormal(any) && fabs(log2(fabsf(any) / unit)) > 12;
        return any;
    }
    const int quarters = (byte & 31) - (byte & 32);
    const double value = 0.25 * (quarters + (byte >= 192 ? read_byte(in) / 256.0 : 0));
    return (float)(offset + unit * (unsigned_if_tame ? fabs(value) : value));
}

float read_number(reader *in) {
    return read_float(in, 0, 1, false);
}

float read_length(reader *in) {
    return read_float(in, 0, in->where.unit, true);
}

static fh_vec3 read_around(reader *in, fh_vec3 center) {
    const float x = read_float(in, center.x, in->where.unit, false);
    const float y = read_float(in, center.y, in->where.unit, false);
    const float z = read_float(in, center.z, in->where.unit, false);
    return (fh_vec3){x, y, z};
}

fh_vec3 read_vector(reader *in) {
    return read_around(in, v3(0, 0, 0));
}

fh_vec3 read_point(reader *in) {
    return read_around(in, in->where.offset);
}

float read_tick(reader *in) {
    static const float ticks[] = {1.0f / 60, 1.0f / 30, 1.0f / 1000, 0.1f, 0.5f, 0};
    const uint32_t choice = read_below(in, COUNT_OF(ticks) + in->wild);
    return choice < COUNT_OF(ticks) ? ticks[choice] : read_number(in);
}

fh_pose read_pose(reader *in) {
    fh_pose pose = {.position = read_point(in)};
    const uint8_t parts = read_byte(in);
    pose.rotation.x = parts & 1 ? read_number(in) : 0;
    pose.rotation.y = parts & 2 ? read_number(in) : 0;
    pose.rotation.z = parts & 4 ? read_number(in) : 0;
    pose.rotation.w = parts & 7 ? read_number(in) : 0;
    return pose;
}

static fh_capsule read_capsule(reader *in, fh_vec3 center) {
    fh_capsule capsule = {.a = read_around(in, center)};
    capsule.b = read_byte(in) & 1 ? read_around(in, center) : capsule.a;
    capsule.radius = read_float(in, 0, 0.25 * in->where.unit, true);
    return capsule;
}

fh_capsule read_local_capsule(reader *in) {
    return read_capsule(in, v3(0, 0, 0));
}

query_input read_query(reader *in) {
    query_input query = {.capsule = read_capsule(in, in->where.offset)};
    if (height_of(query.capsule.a, in->where.up) == INFINITY) { /* ground from there is left open */
        query.capsule.a = at_height(query.capsule.a, in->where.up, FLT_MAX);
        in->lopsided = true;
    }
    query.direction = read_vector(in);
    if (!in->wild && dlargest(widen(query.direction)) == 0) {
        query.direction = narrow(dscale(up_axis(in->where.up), -1));
    }
    query.max_distance = read_byte(in) & 1 ? read_length(in) : INFINITY;
    return query;
}

enum { FUZZED_ASSET_COUNT = ASSET_COUNT + HULL_ASSET_COUNT };

static void replace_by_loaded_mesh(asset *source) {
    const baked save = bake_mesh(source->mesh);
    fh_mesh_destroy(source->mesh);
    source->mesh = baked_load(save);
    free(save.bytes);
}

/* Made once, since they are the same for every input of a setting. */
static const asset *assets_for(setting where) {
    static asset assets[FUZZED_SETTING_COUNT][FUZZED_ASSET_COUNT];
    size_t i = 0;
    while (fuzzed_setting(i).unit != where.unit) {
        i++;
    }
    if (assets[i][0].mesh == NULL) {
        make_assets(&(rng){1}, where.unit, assets[i]);
        make_hull_assets(&(rng){1}, where.unit, &assets[i][ASSET_COUNT]);
        for (size_t k = i % 2; k < FUZZED_ASSET_COUNT; k += 2) {
            replace_by_loaded_mesh(&assets[i][k]);
        }
    }
    return assets[i];
}

static fh_aabb read_box(reader *in) {
    const fh_vec3 corner = read_vector(in);
    const fh_vec3 opposite = read_vector(in);
    if (in->wild && read_below(in, 8) == 1) {
        return (fh_aabb){corner, opposite};
    }
    return (fh_aabb){narrow(dlower(widen(corner), widen(opposite))),
                     narrow(dupper(widen(corner), widen(opposite)))};
}

/* A tame one is never refused. */
static fh_vec3 read_axis_scale(reader *in, bool even) {
    const uint8_t signs = read_byte(in);
    if (signs < 128) {
        return v3(0, 0, 0);
    }
    float parts[3];
    for (int i = 0; i < 3; i++) {
        const bool repeats = i > 0 && (even || signs & 8);
        const float size = repeats ? fabsf(parts[0]) : read_float(in, 0.25, 0.125, true);
        parts[i] = signs >> i & 1 ? -size : size;
    }
    return v3(parts[0], parts[1], parts[2]);
}

entry read_entry(reader *in) {
    entry item = {.kind = (piece_kind)read_below(in, 3)};
    if (item.kind == PIECE_TRIANGLE) {
        item.source = &assets_for(in->where)[read_below(in, FUZZED_ASSET_COUNT)];
    } else if (item.kind == PIECE_BOX) {
        item.box = read_box(in);
    } else {
        item.capsule = read_local_capsule(in);
    }
    const uint8_t options = read_byte(in);
    item.def.pose = read_pose(in);
    item.def.scale = options & 1 ? read_float(in, 0.25, 0.25, true) : 0;
    item.def.axis_scale = read_axis_scale(in, item.kind == PIECE_CAPSULE);
    item.def.layers = options >> 1 & 3;
    item.def.one_way = options >> 3 == 1;
    item.def.sensor = options >> 3 == 2;
    item.def.material = options;
    item.def.surface_velocity = options >> 5 == 7 ? read_vector(in) : v3(0, 0, 0);
    return item;
}

void read_change(reader *in, model *mirror) {
    const uint32_t kind = mirror->count == 0 ? 0 : read_below(in, 17);
    const size_t index = kind < 4 ? 0 : read_below(in, mirror->count);
    if (kind < 4) {
        entry item = read_entry(in);
        item.def.id = kind < 2 ? 0 : 1 + read_below(in, 32);
        item.def.group = item.def.material % 3u;
        const bool id_is_taken = fh_world_find(mirror->world, item.def.id) != 0;
        assert_that(model_add(mirror, item) ? !id_is_taken : id_is_taken || in->wild);
    } else if (kind < 6) {
        assert_that(model_set_pose(mirror, index, read_pose(in)) ||
                    mirror->entries[index].removed || in->wild);
    } else if (kind == 6) {
        model_remove(mirror, index);
    } else if (kind == 7) {
        model_set_capsule(mirror, index, read_local_capsule(in));
    } else if (kind == 8) {
        model_set_layers(mirror, index, read_below(in, 4));
    } else if (kind == 9) {
        model_set_enabled(mirror, index, read_byte(in) & 1);
    } else if (kind == 10) {
        model_set_mesh(mirror, index, &assets_for(in->where)[read_below(in, FUZZED_ASSET_COUNT)]);
    } else if (kind == 11) {
        model_set_box(mirror, index, read_box(in));
    } else if (kind == 12) {
        model_set_surface_velocity(mirror, index, read_vector(in));
    } else if (kind == 16) {
        assert_that(model_shift(mirror, read_vector(in)) || in->wild);
    } else {
        const fh_pose pose = read_pose(in);
        assert_that(model_move(mirror, index, pose, read_tick(in)) ||
                    mirror->entries[index].removed || in->wild);
    }
}
