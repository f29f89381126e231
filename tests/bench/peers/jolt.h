// A world of Jolt's, as each of its peers starts it.
#pragma once
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include "peers.h"

enum : JPH::ObjectLayer { STILL, MOVING, LAYERS };

/// Each object layer has a tree of its own.
class Layers : public JPH::BroadPhaseLayerInterface {
    JPH::uint GetNumBroadPhaseLayers() const override {
        return LAYERS;
    }
    JPH::BroadPhaseLayer GetBroadPhaseLayer(JPH::ObjectLayer layer) const override {
        return JPH::BroadPhaseLayer(static_cast<JPH::BroadPhaseLayer::Type>(layer));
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
        system.Init(bodies, 1, pairs, pairs, layers, every_tree, every_layer);
    }
    Layers layers;
    JPH::ObjectVsBroadPhaseLayerFilter every_tree;
    JPH::ObjectLayerPairFilter every_layer;
    JPH::PhysicsSystem system;
};

inline JPH::Vec3 vector_of(carom_vec v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

inline JPH::Vec3 vector_of(float_vec v) {
    return {v.x, v.y, v.z};
}
