#include "support/piece.h"

static dvec box_corner(const transformed_box *box, int corner) {
    const dvec low = box->local.low, high = box->local.high;
    return dtransform(
        box->pose, box->scale,
        dv(corner & 1 ? high.x : low.x, corner & 2 ? high.y : low.y, corner & 4 ? high.z : low.z));
}

static dvec into_box_space(const transformed_box *box, dvec point) {
    fh_quat back = box->pose.rotation;
    back.w = -back.w;
    return dscale(drotate(back, dsub(point, widen(box->pose.position))), 1 / box->scale);
}

int piece_corners(const piece *shape, dvec corners[8]) {
    if (shape->kind == PIECE_CAPSULE) {
        corners[0] = shape->axis.a;
        corners[1] = shape->axis.b;
        return 2;
    }
    const int count = shape->kind == PIECE_BOX ? 8 : 3;
    const dtriangle *face = shape->kind == PIECE_HULL ? shape->hull.faces : &shape->triangle;
    for (int i = 0; i < count; i++) {
        corners[i] = count == 8 ? box_corner(&shape->box, i) : edge_of(*face, i).a;
    }
    return count;
}

dbox piece_bounds(const piece *shape) {
    dvec corners[8];
    const int count = piece_corners(shape, corners);
    dbox bounds = {corners[0], corners[0]};
    for (int i = 1; i < count; i++) {
        bounds = (dbox){dlower(bounds.low, corners[i]), dupper(bounds.high, corners[i])};
    }
    for (size_t i = 0; shape->kind == PIECE_HULL && i < 3 * shape->hull.count; i++) {
        const dvec corner = edge_of(shape->hull.faces[i / 3], (int)(i % 3)).a;
        bounds = (dbox){dlower(bounds.low, corner), dupper(bounds.high, corner)};
    }
    const dvec pad = dv(shape->radius, shape->radius, shape->radius);
    return (dbox){dsub(bounds.low, pad), dadd(bounds.high, pad)};
}

double piece_extent_along(const piece *shape, dvec from, dvec direction) {
    if (shape->kind == PIECE_HULL) {
        return polyhedron_extent(&shape->hull, direction) - ddot(from, direction);
    }
    dvec corners[8];
    const int count = piece_corners(shape, corners);
    double extent = -INFINITY;
    for (int i = 0; i < count; i++) {
        extent = fmax(extent, ddot(dsub(corners[i], from), direction));
    }
    return extent + shape->radius;
}

/* Whether a segment meets a hull whose faces have each moved in by margin. */
static bool enters_hull(const polyhedron *hull, dsegment segment, double margin) {
    double enter = 0, leave = 0;
    return polyhedron_clip(hull, segment.a, dsub(segment.b, segment.a), -margin, &enter, &leave) &&
           enter <= 1 && leave >= 0;
}

double piece_distance(const piece *shape, dsegment segment) {
    if (shape->kind == PIECE_HULL) {
        return enters_hull(&shape->hull, segment, 0) ? 0
                                                     : polyhedron_distance(&shape->hull, segment);
    }
    if (shape->kind == PIECE_TRIANGLE) {
        return oracle_segment_triangle(segment, shape->triangle);
    }
    if (shape->kind == PIECE_CAPSULE) {
        return oracle_segment_segment(segment, shape->axis) - shape->radius;
    }
    const transformed_box *box = &shape->box;
    const dsegment local = {into_box_space(box, segment.a), into_box_space(box, segment.b)};
    return box->scale * oracle_segment_dbox(local, box->local);
}

static double swept_box_distance(const piece *shape, dsegment segment, dvec move) {
    dvec corners[8];
    piece_corners(shape, corners);
    double least = INFINITY;
    for (int i = 0; i < 12; i++) {
        const int *face = aabb_face(i / 2);
        const dtriangle triangle = {corners[face[0]], corners[face[1 + i % 2]],
                                    corners[face[2 + i % 2]]};
        least = fmin(least, oracle_swept_segment_triangle(segment, move, triangle));
    }
    return least;
}

double piece_swept_distance(const piece *shape, dsegment segment, dvec move) {
    if (shape->kind == PIECE_HULL) {
        return polyhedron_swept_distance(&shape->hull, segment, move);
    }
    if (shape->kind == PIECE_BOX) {
        return swept_box_distance(shape, segment, move);
    }
    const dtriangle core = shape->kind == PIECE_TRIANGLE
                               ? shape->triangle
                               : (dtriangle){shape->axis.a, shape->axis.b, shape->axis.b};
    return oracle_swept_segment_triangle(segment, move, core) - shape->radius;
}

static bool surely_crosses(dtriangle triangle, dsegment segment, double margin) {
    if (!oracle_crosses(segment, triangle)) {
        return false;
    }
    double clearance = fmin(oracle_point_triangle(segment.a, triangle),
                            oracle_point_triangle(segment.b, triangle));
    for (int i = 0; i < 3; i++) {
        clearance = fmin(clearance, oracle_segment_segment(segment, edge_of(triangle, i)));
    }
    return clearance > margin;
}

static bool certainly_enters(const transformed_box *box, dsegment segment, double margin) {
    const dvec end = into_box_space(box, segment.b);
    const dvec inset = dscale(dv(1, 1, 1), margin / box->scale);
    return oracle_triangle_in_box((dtriangle){into_box_space(box, segment.a), end, end},
                                  dadd(box->local.low, inset), dsub(box->local.high, inset));
}

bool piece_certainly_blocks(const piece *shape, dsegment segment, double margin) {
    if (shape->kind == PIECE_TRIANGLE) {
        return surely_crosses(shape->triangle, segment, margin);
    }
    if (shape->kind == PIECE_BOX) {
        return certainly_enters(&shape->box, segment, margin);
    }
    if (shape->kind == PIECE_HULL) {
        return enters_hull(&shape->hull, segment, margin);
    }
    return piece_distance(shape, segment) < -margin;
}

/* The shorter of the two moves along an axis that take the segment past the piece. */
static double translation_along(const piece *shape, dsegment segment, dvec axis) {
    if (!(dlength(axis) > 0)) {
        return INFINITY;
    }
    const dvec ahead = dunit(axis);
    const dvec back = dscale(ahead, -1);
    return fmin(fmax(piece_extent_along(shape, segment.a, ahead),
                     piece_extent_along(shape, segment.b, ahead)),
                fmax(piece_extent_along(shape, segment.a, back),
                     piece_extent_along(shape, segment.b, back)));
}

static dvec edge_direction(const piece *shape, int edge) {
    if (shape->kind == PIECE_BOX) {
        return drotate(shape->box.pose.rotation, daxis(edge));
    }
    const dsegment side = edge_of(shape->triangle, edge);
    return dsub(side.b, side.a);
}

/* The minimum translation is across a face, or across an edge and the segment at once. */
double piece_minimum_translation(const piece *shape, dsegment segment) {
    if (shape->kind == PIECE_CAPSULE) {
        return -piece_distance(shape, segment);
    }
    if (shape->kind == PIECE_HULL) {
        return -polyhedron_distance(&shape->hull, segment);
    }
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        const dvec edge = edge_direction(shape, i);
        const dvec face = dcross(edge, edge_direction(shape, (i + 1) % 3));
        least = fmin(least, translation_along(shape, segment, face));
        least = fmin(least,
                     translation_along(shape, segment, dcross(edge, dsub(segment.b, segment.a))));
    }
    return least;
}
