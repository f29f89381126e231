// A world of Jolt's, as each of its peers starts it.
#pragma once
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhase.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include "peers.h"

enum : JPH::ObjectLayer { STILL, MOVING, SENSING, LAYERS };

/// Each object layer has a tree of its own.
class Layers : public JPH::BroadPhaseLayerInterface {
    JPH::uint GetNumBroadPhaseLayers() const override {
        return LAYERS;
    }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(static_cast<JPH::BroadPhaseLayer::Type>(layer));
    }
};

/// Sensors meet only each other.
class TreeFilter : public JPH::ObjectVsBroadPhaseLayerFilter {
    bool ShouldCollide(JPH::ObjectLayer layer, JPH::BroadPhaseLayer tree) const override {
        return (layer == SENSING) == (tree.GetValue() == SENSING);
    }
};

struct Started {
    Started() {
        if (JPH::Factory::sInstance) return;
        JPH::RegisterDefaultAllocator();
        JPH::Factory::sInstance = new JPH::Factory;
        JPH::RegisterTypes();
    }
};

struct World : Started {
    explicit World(uint32_t bodies, uint32_t pairs = 1024) {
        system.Init(bodies, 1, pairs, pairs, layers, tree_filter, every_layer);
    }
    Layers layers;
    TreeFilter tree_filter;
    JPH::ObjectVsBroadPhaseLayerFilter every_tree;
    JPH::ObjectLayerPairFilter every_layer;
    JPH::PhysicsSystem system;
};

inline JPH::BroadPhase &broad_phase_of(World &world) {
    return const_cast<JPH::BroadPhase &>(
        static_cast<const JPH::BroadPhase &>(world.system.GetBroadPhaseQuery()));
}

inline JPH::Vec3 vector_of(carom_vec v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

inline JPH::Vec3 vector_of(float_vec v) {
    return {v.x, v.y, v.z};
}
