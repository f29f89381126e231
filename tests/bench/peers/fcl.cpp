// FCL: its dynamic tree broad phase in an array, refitted each tick and rebuilt now and then.
#include <fcl/broadphase/broadphase_dynamic_AABB_tree_array.h>
#include <fcl/geometry/shape/box.h>
#include <memory>
#include <vector>

#include "peers.h"

namespace {

/// Takes its bounds as they are, so that FCL is not timed on working them out.
class Object : public fcl::CollisionObjectd {
  public:
    Object(const std::shared_ptr<fcl::CollisionGeometryd> &shape, uint32_t box)
        : fcl::CollisionObjectd(shape), number(box) {
    }
    void set_bounds(const float_box &box) {
        aabb.min_ = {box.min[0], box.min[1], box.min[2]};
        aabb.max_ = {box.max[0], box.max[1], box.max[2]};
    }
    uint32_t number;
};

struct Pairs {
    const boxes *scene = nullptr;
    std::vector<Object> objects;
    std::vector<fcl::CollisionObjectd *> movers;
    fcl::DynamicAABBTreeCollisionManager_Arrayd moving, still;
    int tick = 0;
};

void *create_pairs(const boxes *scene) {
    auto *p = new Pairs;
    p->scene = scene;
    p->moving.tree_init_level = 2; // By Morton codes.
    auto shape = std::make_shared<fcl::Boxd>(1, 1, 1);
    std::vector<fcl::CollisionObjectd *> others;
    p->objects.reserve(scene->count);
    for (uint32_t i = 0; i < scene->count; i++) {
        Object &object = p->objects.emplace_back(shape, i);
        object.set_bounds(scene->bounds[i]);
        (i < scene->def.moving ? p->movers : others).push_back(&object);
    }
    p->moving.registerObjects(p->movers);
    p->still.registerObjects(others);
    return p;
}

void destroy_pairs(void *state) {
    delete static_cast<Pairs *>(state);
}

bool add_pair(fcl::CollisionObjectd *a, fcl::CollisionObjectd *b, void *pairs) {
    pair_list_add(static_cast<pair_list *>(pairs), static_cast<Object *>(a)->number,
                  static_cast<Object *>(b)->number);
    return false;
}

void find_pairs(void *state, pair_list *pairs) {
    auto *p = static_cast<Pairs *>(state);
    for (uint32_t i = 0; i < p->scene->def.moving; i++)
        p->objects[i].set_bounds(p->scene->bounds[i]);
    const int ticks_a_rebuild = 16;
    if (++p->tick % ticks_a_rebuild == 0) {
        p->moving.clear();
        p->moving.registerObjects(p->movers);
    } else {
        p->moving.update();
    }
    p->moving.collide(pairs, add_pair);
    p->moving.collide(&p->still, pairs, add_pair);
}

} // namespace

const pair_finder pairs_fcl = {"FCL", create_pairs, destroy_pairs, find_pairs};
