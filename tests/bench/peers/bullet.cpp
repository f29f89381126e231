// Bullet: its dynamic tree broad phase for pairs, and a quantised triangle tree for casts.
#include "peers.h"
#include <btBulletCollisionCommon.h>
#include <vector>

namespace {

btVector3 vector_of(const float v[3]) {
    return {v[0], v[1], v[2]};
}

btVector3 vector_of(float_vec v) {
    return {v.x, v.y, v.z};
}

struct Pairs {
    const boxes *scene = nullptr;
    btDbvtBroadphase tree;
    std::vector<btBroadphaseProxy *> proxies;
};

void *create_pairs(const boxes *scene) {
    enum { MOVING = 1, STILL = 2 };
    auto *p = new Pairs;
    p->scene = scene;
    p->tree.setVelocityPrediction(2); // The fastest of 0.5, 1, 2, 3 and 4.
    for (uint32_t i = 0; i < scene->count; i++) {
        float_box *box = &scene->bounds[i];
        bool moving = i < scene->def.moving;
        p->proxies.push_back(p->tree.createProxy(vector_of(box->min), vector_of(box->max),
                                                 BOX_SHAPE_PROXYTYPE, box, moving ? MOVING : STILL,
                                                 moving ? MOVING | STILL : MOVING, nullptr));
    }
    return p;
}

void destroy_pairs(void *state) {
    auto *p = static_cast<Pairs *>(state);
    // destroyProxy would search every pair for each proxy.
    for (btBroadphaseProxy *proxy : p->proxies) btAlignedFree(proxy);
    delete p;
}

void find_pairs(void *state, pair_list *pairs) {
    auto *p = static_cast<Pairs *>(state);
    const float_box *bounds = p->scene->bounds;
    for (uint32_t i = 0; i < p->scene->def.moving; i++)
        p->tree.setAabb(p->proxies[i], vector_of(bounds[i].min), vector_of(bounds[i].max), nullptr);
    p->tree.calculateOverlappingPairs(nullptr);
    auto number = [bounds](const btBroadphaseProxy *proxy) {
        return static_cast<uint32_t>(static_cast<float_box *>(proxy->m_clientObject) - bounds);
    };
    btBroadphasePairArray &cached = p->tree.getOverlappingPairCache()->getOverlappingPairArray();
    for (int i = 0; i < cached.size(); i++)
        pair_list_test(pairs, p->scene, number(cached[i].m_pProxy0), number(cached[i].m_pProxy1));
}

struct Mesh {
    explicit Mesh(const terrain *ground)
        : triangles(static_cast<int>(ground->triangle_count),
                    reinterpret_cast<int *>(ground->triangles), 3 * sizeof(uint32_t),
                    static_cast<int>(ground->vertex_count), &ground->vertices->x,
                    sizeof(float_vec)),
          shape(&triangles, true) {
        object.setCollisionShape(&shape);
    }
    btTriangleIndexVertexArray triangles;
    btBvhTriangleMeshShape shape;
    btCollisionObject object;
};

void *create_mesh(const terrain *ground) {
    return new Mesh(ground);
}

void destroy_mesh(void *state) {
    delete static_cast<Mesh *>(state);
}

btTransform placed_at(const btVector3 &origin) {
    return btTransform(btMatrix3x3::getIdentity(), origin);
}

void rays(void *state, const terrain_cast *casts, size_t count, float *fractions) {
    auto *mesh = static_cast<Mesh *>(state);
    for (size_t i = 0; i < count; i++) {
        btVector3 from = vector_of(casts[i].from), to = from + vector_of(casts[i].delta);
        btCollisionWorld::ClosestRayResultCallback hit(from, to);
        btCollisionWorld::rayTestSingle(placed_at(from), placed_at(to), &mesh->object, &mesh->shape,
                                        btTransform::getIdentity(), hit);
        fractions[i] = hit.m_closestHitFraction;
    }
}

void sweeps(void *state, const terrain_cast *casts, size_t count, float *fractions) {
    auto *mesh = static_cast<Mesh *>(state);
    btCapsuleShape capsule(TERRAIN_CAPSULE_RADIUS,
                           TERRAIN_CAPSULE_HEIGHT - 2 * TERRAIN_CAPSULE_RADIUS);
    for (size_t i = 0; i < count; i++) {
        btVector3 from = vector_of(casts[i].from), to = from + vector_of(casts[i].delta);
        btCollisionWorld::ClosestConvexResultCallback hit(from, to);
        btCollisionWorld::objectQuerySingle(&capsule, placed_at(from), placed_at(to), &mesh->object,
                                            &mesh->shape, btTransform::getIdentity(), hit, 0);
        fractions[i] = hit.m_closestHitFraction;
    }
}

} // namespace

const pair_finder pairs_bullet = {"Bullet", create_pairs, destroy_pairs, find_pairs};
const terrain_library terrain_bullet = {"Bullet", create_mesh, destroy_mesh, rays, sweeps};
