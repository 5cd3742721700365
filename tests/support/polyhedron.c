#include "support/polyhedron.h"

#include "support/check.h"

#include <stdlib.h>

static dvec lattice_point(rng *random, size_t index) {
    if (index < 8) {
        return widen(aabb_corner((fh_aabb){{-1, -1, -1}, {1, 1, 1}}, (int)index));
    }
    const dvec point = random_near(random, dv(0, 0, 0), 4);
    return dscale(dv(round(point.x), round(point.y), round(point.z)), 0.25);
}

static dvec globe_point(size_t index, size_t count) {
    const size_t rings = (size_t)sqrt((double)count) + 1;
    const size_t meridian = index / rings;
    const double latitude = PI * (double)(index % rings) / (double)(rings - 1);
    const double longitude = 2 * PI * (double)meridian / (double)rings;
    return dv(sin(latitude) * cos(longitude), cos(latitude), sin(latitude) * sin(longitude));
}

static dvec cloud_point(rng *random, cloud_kind kind, size_t index, size_t count) {
    const size_t pair = index / 2;
    const double angle = 4 * PI * (double)pair / (double)count;
    const double side = index % 2 == 0 ? 1 : -1;
    switch (kind) {
    case CLOUD_SPHERE:
        return random_direction(random);
    case CLOUD_LATTICE:
    case CLOUD_TURNED:
        return lattice_point(random, index);
    case CLOUD_CYLINDER:
        return dv(cos(angle), 0.5 * side, sin(angle));
    case CLOUD_CONES:
        return index < 2 ? dv(0, side, 0) : dv(cos(angle), 0, sin(angle));
    case CLOUD_GLOBE:
        return globe_point(index, count);
    default:
        return random_near(random, dv(0, 0, 0), 1);
    }
}

fh_vec3 *cloud_create(rng *random, cloud_kind kind, size_t count) {
    fh_vec3 *points = calloc(count, sizeof *points);
    assert_non_null(points);
    const fh_quat turn = random_rotation(random);
    for (size_t i = 0; i < count; i++) {
        dvec point = cloud_point(random, kind, i, count);
        point.y *= kind == CLOUD_PLATE ? 1e-3 : 1;
        points[i] = narrow(kind == CLOUD_TURNED ? drotate(turn, point) : point);
    }
    return points;
}

polyhedron polyhedron_of(const fh_mesh *hull, const fh_collider_def *def) {
    const size_t count = fh_mesh_describe(hull).triangle_count;
    const polyhedron solid = {calloc(count, sizeof(dtriangle)), calloc(count, sizeof(dvec)), count};
    assert_true(solid.faces != NULL && solid.normals != NULL);
    const dvec by = dscale(def->axis_scale.x == 0 ? dv(1, 1, 1) : widen(def->axis_scale),
                           def->scale == 0 ? 1 : def->scale);
    for (uint32_t i = 0; i < count; i++) {
        fh_triangle triangle;
        assert_true(fh_mesh_triangle(hull, i, &triangle));
        dvec corners[3] = {widen(triangle.a), widen(triangle.b), widen(triangle.c)};
        for (int k = 0; k < 3; k++) {
            const dvec scaled = dv(corners[k].x * by.x, corners[k].y * by.y, corners[k].z * by.z);
            corners[k] = dtransform(def->pose, 1, scaled);
        }
        solid.faces[i] = (dtriangle){corners[0], corners[1], corners[2]};

        /* A sliver's normal would not survive the rounding of its corners in the world. */
        const dvec area = oracle_normal(widen_triangle(triangle));
        solid.normals[i] =
            dunit(drotate(def->pose.rotation, dv(area.x / by.x, area.y / by.y, area.z / by.z)));
    }
    return solid;
}

void polyhedron_free(polyhedron *solid) {
    free(solid->faces);
    free(solid->normals);
}

double polyhedron_extent(const polyhedron *solid, dvec direction) {
    double extent = -INFINITY;
    for (const dtriangle *face = solid->faces; face < solid->faces + solid->count; face++) {
        const double heights[] = {ddot(face->a, direction), ddot(face->b, direction),
                                  ddot(face->c, direction)};
        for (int k = 0; k < 3; k++) {
            extent = heights[k] > extent ? heights[k] : extent;
        }
    }
    return extent;
}

bool polyhedron_clip(const polyhedron *solid, dvec origin, dvec direction, double margin,
                     double *enter, double *leave) {
    *enter = -INFINITY;
    *leave = INFINITY;
    for (size_t i = 0; i < solid->count; i++) {
        const double height = ddot(solid->normals[i], dsub(origin, solid->faces[i].a)) - margin;
        const double rise = ddot(solid->normals[i], direction);
        if (rise < 0) {
            *enter = fmax(*enter, -height / rise);
        } else if (rise > 0) {
            *leave = fmin(*leave, -height / rise);
        } else if (height > 0) {
            return false;
        }
    }
    return *enter <= *leave;
}

static double separation_along(const polyhedron *solid, dsegment segment, dvec axis) {
    return fmin(ddot(segment.a, axis), ddot(segment.b, axis)) - polyhedron_extent(solid, axis);
}

double polyhedron_distance(const polyhedron *solid, dsegment segment) {
    const dvec along = dsub(segment.b, segment.a);
    double enter = 0, leave = 0;
    if (!polyhedron_clip(solid, segment.a, along, 0, &enter, &leave) || enter > 1 || leave < 0) {
        double distance = INFINITY;
        for (size_t i = 0; i < solid->count; i++) {
            distance = fmin(distance, oracle_segment_triangle(segment, solid->faces[i]));
        }
        return distance;
    }

    /* Each edge is met twice, once in each direction, which gives both signs of its axis. */
    double best = -INFINITY;
    for (size_t i = 0; i < solid->count; i++) {
        for (int k = 0; k < 4; k++) {
            const dsegment edge = edge_of(solid->faces[i], k % 3);
            const dvec axis = k == 3 ? solid->normals[i] : dcross(dsub(edge.b, edge.a), along);
            if (dlength(axis) == 0) {
                continue;
            }
            /* The extent is at least that of this edge, so most axes need no search for it. */
            const dvec unit = dunit(axis);
            if (fmin(ddot(segment.a, unit), ddot(segment.b, unit)) - ddot(edge.a, unit) > best) {
                best = fmax(best, separation_along(solid, segment, unit));
            }
        }
    }
    return best;
}

double polyhedron_swept_distance(const polyhedron *solid, dsegment segment, dvec move) {
    double distance = INFINITY;
    for (size_t i = 0; i < solid->count; i++) {
        distance = fmin(distance, oracle_swept_segment_triangle(segment, move, solid->faces[i]));
    }
    return distance;
}
