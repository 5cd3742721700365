/* From polygons to a welded triangle soup. */
#include "level_internal.h"

#include <stdlib.h>
#include <string.h>

bool level_add_point(level_points *points, fh_vec3 point, fh_error *error) {
    if (points->count == points->capacity) {
        const size_t capacity = 2 * points->capacity + 64;
        fh_vec3 *grown = realloc(points->items, capacity * sizeof *grown);
        if (!grown)
            return level_out_of_memory(error);
        points->items = grown;
        points->capacity = capacity;
    }
    points->items[points->count++] = point;
    return true;
}

typedef struct direction {
    double x, y, z;
} direction;

static direction between(fh_vec3 from, fh_vec3 to) {
    return (direction){(double)to.x - from.x, (double)to.y - from.y, (double)to.z - from.z};
}

static double dot(direction a, direction b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static direction triangle_normal(fh_vec3 a, fh_vec3 b, fh_vec3 c) {
    const direction u = between(a, b), v = between(a, c);
    return (direction){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

static direction polygon_normal(const fh_vec3 *polygon, size_t count) {
    direction sum = {0, 0, 0};
    for (size_t i = 2; i < count; i++) {
        const direction part = triangle_normal(polygon[0], polygon[i - 1], polygon[i]);
        sum = (direction){sum.x + part.x, sum.y + part.y, sum.z + part.z};
    }
    return sum;
}

/* Positive where a, b, c turn the way that the polygon does. */
static double turn(direction normal, fh_vec3 a, fh_vec3 b, fh_vec3 c) {
    return dot(normal, triangle_normal(a, b, c));
}

static bool same_point(fh_vec3 a, fh_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* A corner that lies on the ear's edge blocks it too, as the notch of an L does. One that repeats a
 * corner of the ear does not: that is how a face reaches a hole in itself. */
static bool is_ear(const fh_vec3 *polygon, size_t count, size_t tip, direction normal) {
    const fh_vec3 a = polygon[(tip + count - 1) % count], b = polygon[tip],
                  c = polygon[(tip + 1) % count];
    if (same_point(a, b) || same_point(b, c) || same_point(c, a))
        return true;
    if (!(turn(normal, a, b, c) > 0))
        return false;
    for (size_t i = 0; i < count; i++) {
        const fh_vec3 p = polygon[i];
        if (turn(normal, c, a, p) >= 0 && turn(normal, a, b, p) >= 0 &&
            turn(normal, b, c, p) >= 0 && !same_point(p, a) && !same_point(p, b) &&
            !same_point(p, c))
            return false;
    }
    return true;
}

/* Ear clipping. It starts at the second corner, so a convex face becomes a fan round the first. A
 * face that crosses itself or has no area may have no ear, and then loses the next corner. */
bool level_add_polygon(level_points *corners, fh_vec3 *polygon, size_t count, fh_error *error) {
    if (corners->count / 3 + count > (size_t)FH_MAX_TRIANGLES + 2)
        return level_fail(error, "it has more triangles than one mesh may have");
    const direction normal = polygon_normal(polygon, count);
    for (size_t tip = 1; count >= 3; count--) {
        tip %= count;
        for (size_t tried = 0; count > 3 && tried < count; tried++) {
            if (is_ear(polygon, count, tip, normal))
                break;
            tip = (tip + 1) % count;
        }
        for (size_t i = 0; i < 3; i++)
            if (!level_add_point(corners, polygon[(tip + count - 1 + i) % count], error))
                return false;
        memmove(polygon + tip, polygon + tip + 1, (count - tip - 1) * sizeof *polygon);
    }
    return true;
}

/* A hash set of positions. Only equal ones are welded, so no vertex moves. */
typedef struct welder {
    uint32_t *slots; /* a vertex's index + 1, or 0 */
    size_t slot_count;
} welder;

static uint32_t weld(const welder *set, level *soup, fh_vec3 position) {
    uint32_t bits[3];
    memcpy(bits, &position, sizeof bits);
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++)
        hash = (hash + bits[axis]) * 0x9E3779B97F4A7C15u;

    size_t slot = (size_t)(hash >> 32) % set->slot_count;
    for (; set->slots[slot]; slot = (slot + 1) % set->slot_count)
        if (memcmp(&soup->positions[set->slots[slot] - 1], bits, sizeof bits) == 0)
            return set->slots[slot] - 1;
    soup->positions[soup->vertex_count++] = position;
    set->slots[slot] = (uint32_t)soup->vertex_count;
    return set->slots[slot] - 1;
}

bool level_weld(level *soup, const level_points *corners, float scale, fh_error *error) {
    const size_t count = corners->count;
    if (count == 0)
        return level_fail(error, "no triangles: it holds no faces, or its scene places none");
    const welder set = {calloc(2 * count, sizeof *set.slots), 2 * count};
    soup->positions = malloc(count * sizeof *soup->positions);
    soup->indices = malloc(count * sizeof *soup->indices);
    const bool allocated = set.slots && soup->positions && soup->indices;
    for (size_t i = 0; allocated && i < count; i++) {
        const fh_vec3 p = corners->items[i];
        /* Adding zero turns -0 into 0, so that the two weld. */
        const fh_vec3 scaled = {p.x * scale + 0.0f, p.y * scale + 0.0f, p.z * scale + 0.0f};
        soup->indices[soup->index_count++] = weld(&set, soup, scaled);
    }
    free(set.slots);
    return allocated || level_out_of_memory(error);
}
