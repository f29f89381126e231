// Jolt with no locks or jobs: its broad phase for pairs, its narrow-phase queries for casts, and
// CharacterVirtual for walkers.
#include "jolt.h"

#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Body/BodyPair.h>
#include <Jolt/Physics/Character/CharacterVirtual.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/StateRecorder.h>
#include <vector>

using namespace JPH;

namespace {

/// Faster than Jolt's own recorder, which writes to a string stream.
struct Snapshot final : StateRecorder {
    void WriteBytes(const void *data, size_t size) override {
        if (at + size > bytes.size()) bytes.resize(2 * (at + size));
        memcpy(bytes.data() + at, data, size);
        at += size;
    }
    void ReadBytes(void *data, size_t size) override {
        memcpy(data, bytes.data() + at, size);
        at += size;
    }
    bool IsEOF() const override {
        return false;
    }
    bool IsFailed() const override {
        return false;
    }
    std::vector<char> bytes;
    size_t at = 0;
};

struct Pairs : World, BodyPairCollector {
    explicit Pairs(const boxes *from) : World(from->count), scene(from) {
    }
    void AddHit(const BodyPair &pair) override {
        pair_list_add(found, pair.mBodyA.GetIndex(), pair.mBodyB.GetIndex());
    }
    const boxes *scene;
    std::vector<Body *> movers;
    std::vector<BodyID> ids;
    pair_list *found = nullptr;
    int tick = 0;
    Snapshot snapshot;
};

void *create_pairs(const boxes *scene) {
    auto *p = new Pairs(scene);
    BodyInterface &bodies = p->system.GetBodyInterfaceNoLock();
    for (uint32_t i = 0; i < scene->count; i++) {
        bool moving = i < scene->def.moving;
        Vec3 half = vector_of(scene->sizes[i]) / 2 + Vec3::sReplicate(1e-4F); // For rounding.
        BodyCreationSettings settings(
            new BoxShape(half, 0), vector_of(scene->centers[i]), Quat::sIdentity(),
            moving ? EMotionType::Kinematic : EMotionType::Static, moving ? MOVING : STILL);
        settings.mCollideKinematicVsNonDynamic = true;
        Body *body = bodies.CreateBody(settings);
        p->ids.push_back(body->GetID());
        if (moving) p->movers.push_back(body);
    }
    std::vector<BodyID> all = p->ids;
    int count = static_cast<int>(all.size());
    bodies.AddBodiesFinalize(all.data(), count, bodies.AddBodiesPrepare(all.data(), count),
                             EActivation::Activate);
    p->system.OptimizeBroadPhase();
    p->ids.resize(scene->def.moving);
    return p;
}

void destroy_pairs(void *state) {
    delete static_cast<Pairs *>(state);
}

// Drives the broad phase as PhysicsSystem::Update does, with none of that call's other work.
void find_pairs(void *state, pair_list *pairs) {
    auto *p = static_cast<Pairs *>(state);
    BroadPhase &tree = broad_phase_of(*p);
    int count = static_cast<int>(p->ids.size());
    for (int i = 0; i < count; i++)
        p->movers[i]->SetPositionAndRotationInternal(vector_of(p->scene->centers[i]),
                                                     Quat::sIdentity(), false);
    tree.NotifyBodiesAABBChanged(p->ids.data(), count, false);
    const int ticks_a_rebuild = 4; // The fastest of 1, 2, 4 and 8.
    if (++p->tick % ticks_a_rebuild == 0) {
        tree.FrameSync();
        tree.LockModifications();
        tree.UpdateFinalize(tree.UpdatePrepare());
        tree.UnlockModifications();
    }
    p->found = pairs;
    tree.FindCollidingPairs(p->ids.data(), count, 0, p->every_tree, p->every_layer, *p);
}

struct Ground : World {
    Ground() : World(1) {
    }
    Ref<Shape> capsule = new CapsuleShape(TERRAIN_CAPSULE_HEIGHT / 2 - TERRAIN_CAPSULE_RADIUS,
                                          TERRAIN_CAPSULE_RADIUS);
    std::vector<Ref<CharacterVirtual>> walkers;
    TempAllocatorImpl scratch{1 << 20};
};

void *create_mesh(const terrain *ground) {
    auto *g = new Ground;
    MeshShapeSettings mesh; // Filled by hand: the constructors would search it for duplicates.
    mesh.mTriangleVertices.reserve(ground->vertex_count);
    mesh.mIndexedTriangles.reserve(ground->triangle_count);
    for (const float_vec *v = ground->vertices; v < ground->vertices + ground->vertex_count; v++)
        mesh.mTriangleVertices.emplace_back(v->x, v->y, v->z);
    for (size_t i = 0; i < ground->triangle_count; i++) {
        const uint32_t *corners = &ground->triangles[3 * i];
        mesh.mIndexedTriangles.emplace_back(corners[0], corners[1], corners[2], 0);
    }
    g->system.GetBodyInterfaceNoLock().CreateAndAddBody(
        {mesh.Create().Get(), Vec3::sZero(), Quat::sIdentity(), EMotionType::Static, STILL},
        EActivation::DontActivate);
    g->system.OptimizeBroadPhase();
    return g;
}

void destroy_mesh(void *state) {
    delete static_cast<Ground *>(state);
}

void rays(void *state, const terrain_cast *casts, size_t count, float *fractions) {
    const NarrowPhaseQuery &query =
        static_cast<Ground *>(state)->system.GetNarrowPhaseQueryNoLock();
    for (size_t i = 0; i < count; i++) {
        RayCastResult hit;
        RRayCast ray{vector_of(casts[i].from), vector_of(casts[i].delta)};
        fractions[i] = query.CastRay(ray, hit) ? hit.mFraction : 1;
    }
}

void sweeps(void *state, const terrain_cast *casts, size_t count, float *fractions) {
    auto *g = static_cast<Ground *>(state);
    ShapeCastSettings settings;
    settings.mUseShrunkenShapeAndConvexRadius = true;
    for (size_t i = 0; i < count; i++) {
        Vec3 from = vector_of(casts[i].from);
        RShapeCast cast(g->capsule, Vec3::sOne(), Mat44::sTranslation(from),
                        vector_of(casts[i].delta));
        ClosestHitCollisionCollector<CastShapeCollector> closest;
        g->system.GetNarrowPhaseQueryNoLock().CastShape(cast, settings, from, closest);
        fractions[i] = closest.HadHit() ? closest.mHit.mFraction : 1;
    }
}

void add_walkers(void *state, const float_vec *centers, size_t count) {
    auto *g = static_cast<Ground *>(state);
    CharacterVirtualSettings settings;
    settings.mShape = g->capsule;
    settings.mMaxSlopeAngle = DegreesToRadians(45);
    for (size_t i = 0; i < count; i++)
        g->walkers.emplace_back(
            new CharacterVirtual(&settings, vector_of(centers[i]), Quat::sIdentity(), &g->system));
}

void walk(void *state, const float_vec *velocities, int /*fresh*/) {
    auto *g = static_cast<Ground *>(state);
    const Vec3 gravity(0, -TERRAIN_GRAVITY, 0);
    CharacterVirtual::ExtendedUpdateSettings settings;
    settings.mWalkStairsStepUp = Vec3(0, 0.3F, 0);
    for (size_t i = 0; i < g->walkers.size(); i++) {
        CharacterVirtual &walker = *g->walkers[i];
        Vec3 velocity = vector_of(velocities[i]) + gravity * TERRAIN_TICK;
        if (!walker.IsSupported()) velocity += Vec3(0, walker.GetLinearVelocity().GetY(), 0);
        walker.SetLinearVelocity(velocity);
        walker.ExtendedUpdate(TERRAIN_TICK, gravity, settings, {}, {}, {}, {}, g->scratch);
    }
}

float_vec walker_center(void *state, size_t walker) {
    Vec3 at = static_cast<Ground *>(state)->walkers[walker]->GetPosition();
    return {at.GetX(), at.GetY(), at.GetZ()};
}

} // namespace

void jolt_save(void *state) {
    auto *p = static_cast<Pairs *>(state);
    p->snapshot.at = 0;
    p->system.SaveState(p->snapshot);
}

void jolt_restore(void *state) {
    auto *p = static_cast<Pairs *>(state);
    p->snapshot.at = 0;
    p->system.RestoreState(p->snapshot);
}

carom_vec jolt_position(void *state, uint32_t mover) {
    Vec3 at = static_cast<Pairs *>(state)->movers[mover]->GetPosition();
    return {at.GetX(), at.GetY(), at.GetZ()};
}

const pair_finder pairs_jolt = {"Jolt", create_pairs, destroy_pairs, find_pairs};
const terrain_library terrain_jolt = {"Jolt", create_mesh, destroy_mesh, rays,
                                      sweeps, add_walkers, walk,         walker_center};
