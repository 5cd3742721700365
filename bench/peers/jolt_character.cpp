// Jolt's CharacterVirtual, driven as the comment on ExtendedUpdate says, with stairs and floor
// sticking on. Its size, slope limit, step and snap are those of foothold's default character.
#include "peers/jolt.hpp"

#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/PhysicsSystem.h>

using namespace JPH;

namespace {

constexpr uint TEMPORARY_BYTES = 4 << 20;

struct Walkers {
    BroadPhaseLayerInterfaceTable layers{1, 1};
    ObjectVsBroadPhaseLayerFilter broad_filter;
    ObjectLayerPairFilter pair_filter;
    PhysicsSystem system;
    TempAllocatorImpl allocator{TEMPORARY_BYTES};
    CharacterVirtualSettings settings;
    CharacterVirtual::ExtendedUpdateSettings update;
    Array<Ref<CharacterVirtual>> characters;
};

void add_level(Walkers &walkers, const Shape *shape) {
    walkers.layers.MapObjectToBroadPhaseLayer(0, BroadPhaseLayer(0));
    walkers.system.Init(16, 0, 16, 16, walkers.layers, walkers.broad_filter, walkers.pair_filter);
    const BodyCreationSettings body(shape, RVec3::sZero(), Quat::sIdentity(), EMotionType::Static,
                                    0);
    walkers.system.GetBodyInterface().CreateAndAddBody(body, EActivation::DontActivate);
    walkers.system.OptimizeBroadPhase();
}

void match_default_character(Walkers &walkers) {
    const fh_character_def def = fh_character_default_def();
    walkers.settings.mShape = new CapsuleShape(def.height / 2 - def.radius, def.radius);
    walkers.settings.mShapeOffset = Vec3(0, def.height / 2, 0);
    walkers.settings.mSupportingVolume = Plane(Vec3::sAxisY(), -def.radius);
    walkers.settings.mMaxSlopeAngle = DegreesToRadians(def.max_slope_degrees);
    walkers.update.mWalkStairsStepUp = Vec3(0, def.step_height, 0);
    walkers.update.mStickToFloorStepDown = Vec3(0, -def.snap_distance, 0);
    walkers.system.SetGravity(to_jolt(def.gravity));
}

void *create(const void *mesh, size_t count) {
    auto *walkers = new Walkers;
    add_level(*walkers, static_cast<const JoltMesh *>(mesh)->shape);
    match_default_character(*walkers);
    walkers->characters.resize(count);
    return walkers;
}

void destroy(void *walkers) {
    delete static_cast<Walkers *>(walkers);
}

void place(void *handle, size_t index, fh_vec3 feet) {
    Walkers &walkers = *static_cast<Walkers *>(handle);
    walkers.characters[index] =
        new CharacterVirtual(&walkers.settings, to_jolt(feet), Quat::sIdentity(), &walkers.system);
}

bool on_ground(const CharacterVirtual &character) {
    return character.GetGroundState() == CharacterVirtual::EGroundState::OnGround;
}

WalkerState step(void *handle, size_t index, fh_vec3 walk) {
    Walkers &walkers = *static_cast<Walkers *>(handle);
    CharacterVirtual &character = *walkers.characters[index];
    const Vec3 gravity = walkers.system.GetGravity();
    const float falling = on_ground(character) ? 0 : character.GetLinearVelocity().GetY();
    character.SetLinearVelocity(Vec3(walk.x, falling, walk.z) + gravity * TICK);
    character.ExtendedUpdate(TICK, gravity, walkers.update, {}, {}, {}, {}, walkers.allocator);
    return {from_jolt(character.GetPosition()), on_ground(character)};
}

} // namespace

const Controller jolt_controller = {create, destroy, place, step};
