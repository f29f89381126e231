// A scene copied into Jolt, on one thread and with its default solver: CharacterVirtual with an
// inner body for a walker, a kinematic body for a pusher, a kinematic sensor for a child, and for
// any other mover a rigid body that may sleep and, like carom's, does not turn.
#include "jolt.h"

#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/GroupFilterTable.h>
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

/// A child's pose, or in `position` a walker's velocity.
struct Cue {
    Vec3 position;
    Quat rotation;
};

struct Copy : World, ContactListener {
    explicit Copy(uint32_t count) : World(count, 16 * count), ids(count) {
    }
    void OnContactAdded(const Body &a, const Body &b, const ContactManifold & /*manifold*/,
                        ContactSettings & /*settings*/) override {
        overlaps.emplace_back(a.GetUserData(), b.GetUserData());
    }
    void OnContactPersisted(const Body &a, const Body &b, const ContactManifold &manifold,
                            ContactSettings &settings) override {
        OnContactAdded(a, b, manifold, settings);
    }
    std::vector<Body *> children; ///< The group of each is its parent's place in `walkers`.
    std::vector<BodyID> child_ids;
    std::vector<Cue> cues; ///< Tick by tick: the walkers', then the children's.
    size_t cues_taken = 0;
    std::vector<std::pair<uint32_t, uint32_t>> overlaps;
    Ref<GroupFilter> families = new GroupFilterTable(1); ///< No two of one group meet.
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

/// Its parent is the last walker so far.
BodyID add_child(Copy &copy, const Shape *shape, const carom_transform &placed, size_t actor) {
    BodyCreationSettings settings(shape, vector_of(placed.position), quat_of(placed.rotation),
                                  EMotionType::Kinematic, SENSING);
    settings.mIsSensor = true;
    settings.mAllowSleeping = false;
    settings.mUserData = actor;
    settings.mCollisionGroup = {copy.families, static_cast<uint32_t>(copy.walkers.size() - 1), 0};
    BodyInterface &bodies = copy.system.GetBodyInterfaceNoLock();
    copy.children.push_back(bodies.CreateBody(settings));
    copy.child_ids.push_back(copy.children.back()->GetID());
    bodies.AddBody(copy.child_ids.back(), EActivation::Activate);
    copy.system.SetContactListener(&copy);
    return copy.child_ids.back();
}

void *create(const scene *from, double speed) {
    auto *copy = new Copy(static_cast<uint32_t>(from->count));
    copy->speed = static_cast<float>(speed);
    for (size_t i = 0; i < from->count; i++) {
        carom_actor_def def = scene_def(from, i);
        Ref<Shape> &shape = copy->shapes[def.shape];
        if (!shape) shape = shape_of(*carom_shape_describe(def.shape));
        if (def.acceleration.y != 0) copy->system.SetGravity(vector_of(def.acceleration));
        if (!carom_actor_is_null(def.parent))
            copy->ids[i] = add_child(*copy, shape, scene_transform(from, i), i);
        else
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
    walker.ExtendedUpdate(TICK, gravity, settings,
                          copy.system.GetDefaultBroadPhaseLayerFilter(MOVING), {}, {}, {},
                          copy.scratch);
}

void cue(void *state, const scene *from) {
    auto *copy = static_cast<Copy *>(state);
    std::vector<Cue> poses;
    for (size_t i = 0; i < from->count; i++) {
        carom_actor_def def = scene_def(from, i);
        if (!carom_actor_is_null(def.parent))
            poses.push_back({vector_of(def.position), quat_of(def.rotation)});
        else if (def.movement == CAROM_WALK)
            copy->cues.push_back({vector_of(def.velocity), Quat::sIdentity()});
    }
    copy->cues.insert(copy->cues.end(), poses.begin(), poses.end());
}

/// The broad phase is told of all the children at once, which is faster than `BodyInterface`.
void follow_cues(Copy &copy) {
    for (CharacterVirtual *walker : copy.walkers)
        walk(copy, *walker, copy.cues[copy.cues_taken++].position);
    for (Body *child : copy.children) {
        const CharacterVirtual &parent = *copy.walkers[child->GetCollisionGroup().GetGroupID()];
        const Cue &pose = copy.cues[copy.cues_taken++];
        child->SetPositionAndRotationInternal(parent.GetPosition() +
                                                  parent.GetRotation() * pose.position,
                                              parent.GetRotation() * pose.rotation, false);
    }
    broad_phase_of(copy).NotifyBodiesAABBChanged(copy.child_ids.data(),
                                                 static_cast<int>(copy.child_ids.size()), false);
}

void head_for_origin(Copy &copy) {
    for (CharacterVirtual *walker : copy.walkers) {
        Vec3 way = walker->GetPosition() * Vec3(-1, 0, -1);
        walk(copy, *walker, way.NormalizedOr(Vec3::sZero()) * copy.speed);
    }
}

void tick(void *state) {
    auto *copy = static_cast<Copy *>(state);
    (copy->cues.empty() ? head_for_origin : follow_cues)(*copy);
    copy->overlaps.clear();
    copy->system.Update(TICK, 1, &copy->scratch, &copy->jobs);
}

void list_pairs(void *state, pair_list *pairs) {
    for (auto pair : static_cast<Copy *>(state)->overlaps)
        pair_list_add(pairs, pair.first, pair.second);
}

carom_vec position(void *state, size_t actor) {
    auto *copy = static_cast<Copy *>(state);
    Vec3 at = copy->system.GetBodyInterfaceNoLock().GetPosition(copy->ids[actor]);
    return {at.GetX(), at.GetY(), at.GetZ()};
}

} // namespace

const scene_player scene_jolt = {"Jolt", create, destroy, tick, position, cue, list_pairs};
