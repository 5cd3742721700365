// What the two halves of Jolt's adapter share.
#pragma once

#include "peers/peer.h"

#include <Jolt/Jolt.h>

#include <Jolt/Physics/Collision/Shape/Shape.h>

struct JoltMesh {
    JPH::RefConst<JPH::Shape> shape;
    const Scene *scene;
};

extern const Controller jolt_controller;

inline JPH::Vec3 to_jolt(fh_vec3 v) {
    return {v.x, v.y, v.z};
}

inline fh_vec3 from_jolt(JPH::Vec3Arg v) {
    return {v.GetX(), v.GetY(), v.GetZ()};
}
