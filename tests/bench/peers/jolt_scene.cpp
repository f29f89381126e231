// A scene copied into Jolt, on one thread and with its default solver: CharacterVirtual with an
// inner body for a walker, a kinematic body for a pusher, and for any other mover a rigid body that
// may sleep and, like carom's, does not turn.
#include "jolt.h"

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <map>
#include <vector>

using namespace JPH;

namespace {

const float TICK = 1.0F / 60;

Quat quat_of(carom_quat q) {
    return Quat(static_cast<float>(q.x), static_cast<float>(q.y), static_cast<float>(q.z),
                static_cast<float>(q.w))
        .Normalized();
}

Ref<Shape> shape_of(const carom_shape_info &info) {
    auto radius = static_cast<float>(info.radius);
    if (info.kind == CAROM_SHAPE_SPHERE) return new SphereShape(radius);
    if (info.kind == CAROM_SHAPE_CAPSULE)
        return new CapsuleShape(static_cast<float>(info.height) / 2 - radius, radius);
    if (info.kind != CAROM_SHAPE_HULL) return new BoxShape(vector_of(info.bounds.max));
    ConvexHullShapeSettings hull;
    hull.mMaxConvexRadius = cDefaultConvexRadius;
    for (size_t i = 0; i < info.vertex_count; i++)
        hull.mPoints.push_back(vector_of(info.vertices[i]));
    return hull.Create().Get();
}

struct Copy : World {
    explicit Copy(uint32_t count) : World(count, 16 * count), ids(count) {
    }
    std::map<const carom_shape *, Ref<Shape>> shapes;
    std::vector<BodyID> ids; ///< By actor.
    std::vector<Ref<CharacterVirtual>> walkers;
    float speed = 0;
    TempAllocatorImpl scratch{64 << 20};
    JobSystemSingleThreaded jobs{cMaxPhysicsJobs};
};

BodyID add_walker(Copy &copy, const carom_actor_def &def, const Shape *shape) {
    CharacterVirtualSettings settings;
    settings.mShape = settings.mInnerBodyShape = shape;
    settings.mInnerBodyLayer = MOVING;
    settings.mMaxSlopeAngle = DegreesToRadians(static_cast<float>(def.max_slope));
    copy.walkers.emplace_back(
        new CharacterVirtual(&settings, vector_of(def.position), Quat::sIdentity(), &copy.system));
    return copy.walkers.back()->GetInnerBodyID();
}

BodyID add_body(Copy &copy, const carom_actor_def &def, const Shape *shape) {
    bool still = def.type == CAROM_STATIC;
    EMotionType moving = def.movement == CAROM_PUSH ? EMotionType::Kinematic : EMotionType::Dynamic;
    BodyCreationSettings settings(shape, vector_of(def.position), quat_of(def.rotation),
                                  still ? EMotionType::Static : moving, still ? STILL : MOVING);
    settings.mAllowedDOFs =
        EAllowedDOFs::TranslationX | EAllowedDOFs::TranslationY | EAllowedDOFs::TranslationZ;
    settings.mLinearVelocity = vector_of(def.velocity);
    settings.mLinearDamping = 0;
    settings.mFriction = static_cast<float>(def.friction);
    if (def.movement == CAROM_BOUNCE) settings.mRestitution = static_cast<float>(def.bounciness);
    return copy.system.GetBodyInterfaceNoLock().CreateAndAddBody(settings, EActivation::Activate);
}

void *create(const scene *from, double speed) {
    auto *copy = new Copy(static_cast<uint32_t>(from->count));
    copy->speed = static_cast<float>(speed);
    for (size_t i = 0; i < from->count; i++) {
        carom_actor_def def = scene_def(from, i);
        Ref<Shape> &shape = copy->shapes[def.shape];
        if (!shape) shape = shape_of(*carom_shape_describe(def.shape));
        if (def.acceleration.y != 0) copy->system.SetGravity(vector_of(def.acceleration));
        copy->ids[i] = (def.movement == CAROM_WALK ? add_walker : add_body)(*copy, def, shape);
    }
    copy->system.OptimizeBroadPhase();
    return copy;
}

void destroy(void *state) {
    delete static_cast<Copy *>(state);
}

void walk(Copy &copy, CharacterVirtual &walker, Vec3 steering) {
    Vec3 gravity = copy.system.GetGravity(), velocity = steering + gravity * TICK;
    if (!walker.IsSupported()) velocity += Vec3(0, walker.GetLinearVelocity().GetY(), 0);
    walker.SetLinearVelocity(velocity);
    CharacterVirtual::ExtendedUpdateSettings settings;
    settings.mWalkStairsStepUp = Vec3(0, 0.3F, 0);
    walker.ExtendedUpdate(TICK, gravity, settings, {}, {}, {}, {}, copy.scratch);
}

void tick(void *state) {
    auto *copy = static_cast<Copy *>(state);
    for (CharacterVirtual *walker : copy->walkers) {
        Vec3 way = walker->GetPosition() * Vec3(-1, 0, -1);
        walk(*copy, *walker, way.NormalizedOr(Vec3::sZero()) * copy->speed);
    }
    copy->system.Update(TICK, 1, &copy->scratch, &copy->jobs);
}

carom_vec position(void *state, size_t actor) {
    auto *copy = static_cast<Copy *>(state);
    Vec3 at = copy->system.GetBodyInterfaceNoLock().GetPosition(copy->ids[actor]);
    return {at.GetX(), at.GetY(), at.GetZ()};
}

} // namespace

const scene_player scene_jolt = {"Jolt", create, destroy, tick, position};
