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
static inline dvec dplace(fh_pose pose, double scale, dvec local) {
    return dadd(widen(pose.position), drotate(pose.rotation, dscale(local, scale)));
}

#endif
