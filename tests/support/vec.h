/* Vectors in double precision for oracles. They share nothing with the library's own. */
#ifndef TESTS_SUPPORT_VEC_H
#define TESTS_SUPPORT_VEC_H

#include <foothold/base.h>

#include <math.h>

#define PI 3.14159265358979323846

typedef struct dvec {
    double x, y, z;
} dvec;

static inline fh_vec3 v3(double x, double y, double z) {
    return (fh_vec3){(float)x, (float)y, (float)z};
}

static inline dvec dv(double x, double y, double z) {
    return (dvec){x, y, z};
}

static inline dvec widen(fh_vec3 v) {
    return dv(v.x, v.y, v.z);
}

static inline fh_vec3 narrow(dvec v) {
    return v3(v.x, v.y, v.z);
}

static inline dvec dadd(dvec a, dvec b) {
    return dv(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline dvec dsub(dvec a, dvec b) {
    return dv(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline dvec dscale(dvec v, double factor) {
    return dv(v.x * factor, v.y * factor, v.z * factor);
}

/* from + along * amount */
static inline dvec dmove(dvec from, dvec along, double amount) {
    return dadd(from, dscale(along, amount));
}

static inline double ddot(dvec a, dvec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline dvec dcross(dvec a, dvec b) {
    return dv(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline double dlength(dvec v) {
    return sqrt(ddot(v, v));
}

static inline double ddistance(dvec a, dvec b) {
    return dlength(dsub(a, b));
}

static inline dvec dunit(dvec v) {
    return dscale(v, 1 / dlength(v));
}

/* The largest magnitude among the components. */
static inline double dlargest(dvec v) {
    return fmax(fabs(v.x), fmax(fabs(v.y), fabs(v.z)));
}

static inline dvec dlower(dvec a, dvec b) {
    return dv(fmin(a.x, b.x), fmin(a.y, b.y), fmin(a.z, b.z));
}

static inline dvec dupper(dvec a, dvec b) {
    return dv(fmax(a.x, b.x), fmax(a.y, b.y), fmax(a.z, b.z));
}

/* X, Y or Z for 0, 1 or 2. */
static inline dvec daxis(int axis) {
    return dv(axis == 0, axis == 1, axis == 2);
}

static inline dvec up_axis(fh_up up) {
    return daxis(up == FH_UP_Z ? 2 : 1);
}

static inline float height_of(fh_vec3 point, fh_up up) {
    return up == FH_UP_Z ? point.z : point.y;
}

/* The horizontal coordinate that is not x. */
static inline float depth_of(fh_vec3 point, fh_up up) {
    return up == FH_UP_Z ? point.y : point.z;
}

static inline fh_vec3 at_height(fh_vec3 point, fh_up up, float height) {
    return up == FH_UP_Z ? (fh_vec3){point.x, point.y, height}
                         : (fh_vec3){point.x, height, point.z};
}

typedef struct dbox {
    dvec low, high;
} dbox;

static inline fh_vec3 aabb_corner(fh_aabb box, int corner) {
    return (fh_vec3){corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                     corner & 4 ? box.max.z : box.min.z};
}

/* The four corners of one of a box's six faces, anticlockwise from outside. */
static inline const int *aabb_face(int face) {
    static const int faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                    {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    return faces[face];
}

static inline fh_quat quat_about(dvec axis, double radians) {
    const fh_vec3 v = narrow(dscale(dunit(axis), sin(radians / 2)));
    return (fh_quat){v.x, v.y, v.z, (float)cos(radians / 2)};
}

/* As in the library's contract, any length will do and all zero is no rotation. */
static inline dvec drotate(fh_quat rotation, dvec v) {
    const dvec axis = dv(rotation.x, rotation.y, rotation.z);
    const double w = rotation.w;
    const double norm = ddot(axis, axis) + w * w;
    if (norm == 0) {
        return v;
    }
    const dvec once = dcross(axis, v);
    return dmove(v, dmove(dcross(axis, once), once, w), 2 / norm);
}

/* Scale, then rotation, then position. */
static inline dvec dtransform(fh_pose pose, double scale, dvec local) {
    return dadd(widen(pose.position), drotate(pose.rotation, dscale(local, scale)));
}

#endif
