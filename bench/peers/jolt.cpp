// Jolt 5's mesh and height field with their default settings. Queries go straight to the shape,
// sparing Jolt its broad phase and body locks, and see both sides of a triangle.
#include "peers/jolt.hpp"

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/StreamWrapper.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollideShape.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/CollisionDispatch.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/HeightFieldShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/RegisterTypes.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <sstream>
#include <string>

using namespace JPH;

namespace {

// The deterministic build does without fused multiply-adds, and so is a little slower.
#ifdef JPH_CROSS_PLATFORM_DETERMINISTIC
constexpr const char *BUILD = ", cross-platform deterministic build";
#else
constexpr const char *BUILD = ", default build";
#endif
#ifdef JPH_USE_AVX2
constexpr const char *INSTRUCTIONS = " with AVX2";
#else
constexpr const char *INSTRUCTIONS = " without AVX2";
#endif

const char *version() {
    static const std::string text = std::to_string(JPH_VERSION_MAJOR) + "." +
                                    std::to_string(JPH_VERSION_MINOR) + "." +
                                    std::to_string(JPH_VERSION_PATCH) + BUILD + INSTRUCTIONS;
    return text.c_str();
}

void start_jolt() {
    if (Factory::sInstance == nullptr) {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory;
        RegisterTypes();
    }
}

Shape::ShapeResult create_soup(const Scene &scene) {
    VertexList vertices;
    vertices.reserve(scene.vertex_count);
    for (size_t i = 0; i < scene.vertex_count; i++) {
        vertices.emplace_back(scene.positions[i].x, scene.positions[i].y, scene.positions[i].z);
    }
    IndexedTriangleList triangles;
    triangles.reserve(scene.triangle_count);
    for (size_t i = 0; i < 3 * scene.triangle_count; i += 3) {
        triangles.emplace_back(scene.indices[i], scene.indices[i + 1], scene.indices[i + 2], 0u);
    }
    return MeshShapeSettings(std::move(vertices), std::move(triangles)).Create();
}

// Jolt's height fields are square, so an oblong one is padded with holes.
Shape::ShapeResult create_grid(const Scene &scene) {
    const fh_grid_def &grid = scene.grid;
    const size_t side = max(grid.columns, grid.rows);
    Array<float> samples(side * side, HeightFieldShapeConstants::cNoCollisionValue);
    for (size_t i = 0; i < scene.vertex_count; i++) {
        samples[i / grid.columns * side + i % grid.columns] = scene_sample(&scene, i);
    }
    const Vec3 offset(scene.positions[0].x, grid.origin.y, scene.positions[0].z);
    return HeightFieldShapeSettings(samples.data(), offset, to_jolt(grid.scale), uint32(side))
        .Create();
}

// With no convex radius, so that its corners are as sharp as foothold's.
Shape::ShapeResult create_hull(const Scene &scene) {
    Array<Vec3> points;
    for (size_t i = 0; i < scene.vertex_count; i++) {
        points.push_back(to_jolt(scene.positions[i]));
    }
    return ConvexHullShapeSettings(points, 0).Create();
}

void *build(const Scene *scene) {
    start_jolt();
    const Shape::ShapeResult result = scene_is_grid(scene) ? create_grid(*scene)
                                      : scene->hull        ? create_hull(*scene)
                                                           : create_soup(*scene);
    if (result.HasError()) {
        std::fprintf(stderr, "foothold_bench: Jolt: %s\n", result.GetError().c_str());
        std::exit(EXIT_FAILURE);
    }
    return new JoltMesh{result.Get().GetPtr(), scene};
}

void destroy(void *mesh) {
    delete static_cast<JoltMesh *>(mesh);
}

const Shape &shape_of(const void *mesh) {
    return *static_cast<const JoltMesh *>(mesh)->shape;
}

const Scene &scene_of(const void *mesh) {
    return *static_cast<const JoltMesh *>(mesh)->scene;
}

const HeightFieldShape &field_of(const void *mesh) {
    return static_cast<const HeightFieldShape &>(shape_of(mesh));
}

size_t bytes(const void *mesh) {
    return shape_of(mesh).GetStats().mSizeBytes;
}

void *save(const void *mesh, size_t *size) {
    std::ostringstream text;
    StreamOutWrapper stream(text);
    shape_of(mesh).SaveBinaryState(stream);
    const std::string saved = text.str();
    *size = saved.size();
    void *copy = std::malloc(saved.size());
    if (copy == nullptr) {
        std::fputs("foothold_bench: out of memory\n", stderr);
        std::exit(EXIT_FAILURE);
    }
    saved.copy(static_cast<char *>(copy), saved.size());
    return copy;
}

// Reads straight from memory, sparing Jolt the copy that a string stream would make.
struct MemoryStream : StreamIn {
    const char *next = nullptr;

    void ReadBytes(void *to, size_t count) override {
        std::memcpy(to, next, count);
        next += count;
    }
    bool IsEOF() const override {
        return false;
    }
    bool IsFailed() const override {
        return false;
    }
};

void *load(const Scene *scene, const void *saved, size_t /*size*/) {
    MemoryStream stream;
    stream.next = static_cast<const char *>(saved);
    return new JoltMesh{Shape::sRestoreFromBinaryState(stream).Get().GetPtr(), scene};
}

// A mesh keeps 21 bits of each coordinate across its bounds; a height field's error is measured.
float storage_error(const void *mesh) {
    const Scene &scene = scene_of(mesh);
    if (!scene_is_grid(&scene)) {
        return shape_of(mesh).GetLocalBounds().GetSize().Length() / float(1 << 21);
    }
    float worst = 0;
    for (uint i = 0; i < scene.vertex_count; i++) {
        const Vec3 kept =
            field_of(mesh).GetPosition(i % scene.grid.columns, i / scene.grid.columns);
        worst = max(worst, std::abs(kept.GetY() - scene.positions[i].y));
    }
    return worst;
}

fh_vec3 upward_normal(const Shape &shape, SubShapeID triangle, Vec3Arg point) {
    const Vec3 normal = shape.GetSurfaceNormal(triangle, point);
    return from_jolt(normal.GetY() < 0 ? -normal : normal);
}

void project(const HeightFieldShape &field, const Queries &queries, Answers answers) {
    for (size_t i = 0; i < queries.count; i++) {
        Vec3 point;
        SubShapeID triangle;
        const bool found = field.ProjectOntoSurface(to_jolt(queries.origins[i]), point, triangle);
        answers.values[i] = found ? point.GetY() : FH_NO_HEIGHT;
        if (found && answers.normals != nullptr) {
            answers.normals[i] = from_jolt(field.GetSurfaceNormal(triangle, point));
        }
    }
}

// Jolt's rays are finite: these end just under the mesh.
void cast_down(const Shape &shape, const Queries &queries, Answers answers) {
    const float bottom = shape.GetLocalBounds().mMin.GetY() - 1;
    for (size_t i = 0; i < queries.count; i++) {
        const RayCast ray(to_jolt(queries.origins[i]), Vec3(0, bottom - queries.origins[i].y, 0));
        RayCastResult hit;
        const bool found = shape.CastRay(ray, SubShapeIDCreator(), hit);
        const Vec3 point = ray.GetPointOnRay(hit.mFraction);
        answers.values[i] = found ? point.GetY() : FH_NO_HEIGHT;
        if (found && answers.normals != nullptr) {
            answers.normals[i] = upward_normal(shape, hit.mSubShapeID2, point);
        }
    }
}

void ground(const void *mesh, const Queries *queries, Answers answers) {
    if (scene_is_grid(&scene_of(mesh))) {
        project(field_of(mesh), *queries, answers);
    } else {
        cast_down(shape_of(mesh), *queries, answers);
    }
}

void heights(const void *mesh, const Queries *queries, Answers answers) {
    ground(mesh, queries, {answers.values, nullptr});
}

// The shrunken shape is the setting that Jolt documents as faster. Neither the deepest point of a
// start in overlap nor the correction of edge normals is asked of it.
void sweep(const void *mesh, const Queries *queries, Answers answers) {
    const CapsuleShape capsule(CAPSULE_HALF_AXIS, queries->radius);
    const Vec3 center = shape_of(mesh).GetCenterOfMass(); // the origin of a shape's own space
    ShapeCastSettings settings;
    settings.SetBackFaceMode(EBackFaceMode::CollideWithBackFaces);
    settings.mActiveEdgeMode = EActiveEdgeMode::CollideWithAll;
    settings.mUseShrunkenShapeAndConvexRadius = true;
    for (size_t i = 0; i < queries->count; i++) {
        const ShapeCast cast(&capsule, Vec3::sOne(),
                             Mat44::sTranslation(to_jolt(queries->origins[i]) - center),
                             to_jolt(queries->directions[i]) * queries->length);
        ClosestHitCollisionCollector<CastShapeCollector> closest;
        CollisionDispatch::sCastShapeVsShapeLocalSpace(
            cast, settings, &shape_of(mesh), Vec3::sOne(), {}, Mat44::sIdentity(), {}, {}, closest);
        answers.values[i] = queries->length * (closest.HadHit() ? closest.mHit.mFraction : 1);
    }
}

// With no convex radius, so that its corners are as sharp as foothold's.
void box_sweep(const void *mesh, const Queries *queries, Answers answers) {
    const float radius = queries->radius;
    const BoxShape box(Vec3(radius, CAPSULE_HALF_AXIS + radius, radius), 0);
    ShapeCastSettings settings;
    settings.SetBackFaceMode(EBackFaceMode::CollideWithBackFaces);
    settings.mActiveEdgeMode = EActiveEdgeMode::CollideWithAll;
    for (size_t i = 0; i < queries->count; i++) {
        const fh_quat turn = queries->rotations[i];
        const Mat44 start = Mat44::sRotationTranslation(Quat(turn.x, turn.y, turn.z, turn.w),
                                                        to_jolt(queries->origins[i]));
        const ShapeCast cast(&box, Vec3::sOne(), start,
                             to_jolt(queries->directions[i]) * queries->length);
        ClosestHitCollisionCollector<CastShapeCollector> closest;
        CollisionDispatch::sCastShapeVsShapeLocalSpace(
            cast, settings, &shape_of(mesh), Vec3::sOne(), {}, Mat44::sIdentity(), {}, {}, closest);
        answers.values[i] = queries->length * (closest.HadHit() ? closest.mHit.mFraction : 1);
    }
}

// Is handed every contact, but neither stores nor sorts them.
struct DeepestContact final : CollideShapeCollector {
    float depth = 0;

    void AddHit(const CollideShapeResult &contact) override {
        depth = max(depth, contact.mPenetrationDepth);
    }
};

void overlap(const void *mesh, const Queries *queries, Answers answers) {
    const CapsuleShape capsule(CAPSULE_HALF_AXIS, queries->radius);
    CollideShapeSettings settings;
    settings.mBackFaceMode = EBackFaceMode::CollideWithBackFaces;
    settings.mActiveEdgeMode = EActiveEdgeMode::CollideWithAll;
    for (size_t i = 0; i < queries->count; i++) {
        DeepestContact deepest;
        CollisionDispatch::sCollideShapeVsShape(&capsule, &shape_of(mesh), Vec3::sOne(),
                                                Vec3::sOne(),
                                                Mat44::sTranslation(to_jolt(queries->origins[i])),
                                                Mat44::sIdentity(), {}, {}, settings, deepest);
        answers.values[i] = deepest.depth;
    }
}

} // namespace

const Peer jolt_peer = {
    .name = "Jolt",
    .family = nullptr,
    .version = version,
    .build = build,
    .destroy = destroy,
    .bytes = bytes,
    .save = save,
    .load = load,
    .storage_error = storage_error,
    .queries = {ground, heights, ground, nullptr, nullptr, sweep, overlap, box_sweep},
    .controller = &jolt_controller,
    .linear = false,
    .soups_only = false,
};
