// What a world is made of, and the ways to reach an actor in it.
// Slot numbers and the order of every list here are accidents: results follow ids alone.
#pragma once
#include "base/error.h"
#include "base/workers.h"
#include "bvh/dynamic_tree.h"
#include "bvh/sweep_prune.h"
#include "math/tolerance.h"
#include "shape/pair.h"
#include "world/raised.h"

/// A one-way actor blocks only where its normal has more than this along its direction.
#define CAROM_ONE_WAY_LEAN 0.1

enum { CAROM_INDEX_STATIC, CAROM_INDEX_DYNAMIC, CAROM_INDEX_ROAMING, CAROM_INDEXES };

/// One movement of the world: a tick's, or one actor's by `carom_actor_move`.
typedef struct {
    double duration;
    bool manual;
    uint32_t slot;   ///< If manual: who moves,
    carom_vec delta; ///< and by how much.
} carom_pass;

typedef struct carom_mover carom_mover;
typedef struct carom_scratch carom_scratch;

struct carom_world {
    carom_allocator allocator;
    double tick_rate;
    uint64_t tick, last_id;
    carom_stats stats;
    size_t alive;

    CAROM_ARRAY(carom_body) bodies;
    carom_detail *details; ///< These four have the count and capacity of `bodies`.
    carom_swept_box_line *outlines;
    carom_fat_box *fat_boxes;
    uint8_t *courses;
    carom_extras default_extras;
    uint32_t first_free;
    carom_dynamic_tree *indexes[CAROM_INDEXES];

    size_t unlinked_roamers; ///< At least this many of `unlinked` roam.
    carom_sap *join;
    bool roamers_in_tree; ///< Their index is kept tidy,
    double tree_saving;   ///< which has saved this much lately, or would have.

    CAROM_ARRAY(carom_couple) couples;
    CAROM_ARRAY(uint32_t) free_couples; ///< These two have room for every couple.
    CAROM_ARRAY(carom_chase) chases;
    carom_link_pool link_pool;

    // Each of these six has room for every slot, so adding to one cannot fail.
    carom_slots awake;    ///< May move in the next tick, and has not been set off.
    carom_slots coasting; ///< Has a course.
    carom_slots changed;  ///< Its overlaps must be settled before the next tick's movement.
    carom_slots unlinked; ///< Its links must be made again before they are next used.
    carom_slots moving;   ///< Has a path in this pass, and does not coast.
    carom_slots altered;  ///< Differs from when `carom_world_changed` was last called.

    size_t coasting_latecomers; ///< Added to that list since it was last in order.

    CAROM_ARRAY(carom_actor) mortals;
    double next_expiry; ///< No lifetime ends before this.

    carom_pass pass;
    CAROM_ARRAY(carom_mover) movers; ///< Up to its capacity, each keeps its arrays for reuse.
    size_t last_movers;              ///< How many the last pass had.
    carom_slots members;             ///< Indices of movers, island by island.
    carom_slots islands;             ///< Where each island ends in `members`.
    carom_slots blockers;            ///< Those of each member.
    carom_slots search;
    carom_queue queue;

    uint32_t threads;
    carom_workers *workers;
    carom_scratch *scratch; ///< One for each thread.

    // The lists that calls lend out.
    CAROM_ARRAY(carom_actor) found_actors;
    CAROM_ARRAY(carom_hit) found_hits;
    CAROM_ARRAY(carom_contact) found_contacts;
    CAROM_ARRAY(carom_event) found_events;
    CAROM_ARRAY(carom_vec) found_points;
};

static inline carom_body *carom_body_at(const carom_world *world, uint32_t slot) {
    return &world->bodies.items[slot];
}

static inline carom_detail *carom_detail_at(const carom_world *world, uint32_t slot) {
    return &world->details[slot];
}

static inline const carom_extras *carom_extras_at(const carom_world *world, uint32_t slot) {
    const carom_extras *extras = carom_detail_at(world, slot)->extras;
    return extras ? extras : &world->default_extras;
}

static inline carom_actor carom_handle_at(const carom_world *world, uint32_t slot) {
    return (carom_actor){slot, carom_body_at(world, slot)->generation};
}

/// NULL if the handle is stale.
static inline carom_body *carom_body_of(const carom_world *world, carom_actor actor) {
    if (actor.index >= world->bodies.count) return NULL;
    carom_body *body = carom_body_at(world, actor.index);
    return body->generation == actor.generation && carom_is(body, CAROM_IS_USED) ? body : NULL;
}

static inline carom_transform carom_transform_at(const carom_world *world, uint32_t slot) {
    const carom_detail *detail = carom_detail_at(world, slot);
    return (carom_transform){carom_body_at(world, slot)->position, detail->rotation, detail->scale};
}

/// The actor's shape, at its own scale but at any place.
static inline carom_placed carom_posed(const carom_world *world, uint32_t slot, carom_vec position,
                                       carom_quat rotation) {
    const carom_detail *detail = carom_detail_at(world, slot);
    carom_vec scale = detail->scale;
    if (rotation.x == 0 && rotation.y == 0 && rotation.z == 0)
        return (carom_placed){
            detail->shape, position, {{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}}};
    return (carom_placed){detail->shape, position, carom_mat_from(rotation, scale)};
}

static inline carom_placed carom_placed_at(const carom_world *world, uint32_t slot) {
    return carom_posed(world, slot, carom_body_at(world, slot)->position,
                       carom_detail_at(world, slot)->rotation);
}

static inline bool carom_shapes_can_meet(const carom_shape *a, const carom_shape *b) {
    return a && b && !(carom_shape_describe(a)->surface && carom_shape_describe(b)->surface);
}

/// Adds the slot to one of the lists that have room for all, unless `flag` says it is there.
static inline void carom_enlist(carom_world *world, carom_slots *list, uint32_t flag,
                                uint32_t slot) {
    carom_body *body = carom_body_at(world, slot);
    if (body->flags & flag) return;
    body->flags |= flag;
    list->items[list->count++] = slot;
}

/// Empties `search`, and takes the mark off each actor in it.
static inline void carom_unmark_search(carom_world *world) {
    for (size_t i = 0; i < world->search.count; i++)
        carom_set_flag(carom_body_at(world, world->search.items[i]), CAROM_IS_MARKED, false);
    world->search.count = 0;
}

/// Whether it travels in this pass. A roamer's course is for ticks alone.
static inline bool carom_travels(const carom_world *world, const carom_body *body) {
    return carom_is(body, CAROM_IS_MOVING) &&
           !(world->pass.manual && carom_is(body, CAROM_IS_ROAMING));
}

/// Has the next tick look at each of the actor's chases.
static inline void carom_renew_chases(carom_world *world, uint32_t slot) {
    const carom_links *links = &carom_body_at(world, slot)->links;
    for (size_t i = 0; world->chases.count > 0 && i < links->count; i++) {
        uint32_t chase = world->couples.items[links->items[i].couple].chase;
        if (chase) world->chases.items[chase - 1].due = (uint32_t)world->tick;
    }
}

/// Cuts its course short, if it has one. Any change to an actor must.
static inline void carom_end_course(carom_world *world, uint32_t slot) {
    if (world->courses[slot] <= CAROM_COURSE_OVER) return;
    world->courses[slot] = CAROM_COURSE_OVER;
    carom_renew_chases(world, slot);
    carom_leave_pass(carom_body_at(world, slot));
    carom_enlist(world, &world->awake, CAROM_IS_AWAKE, slot);
}

static inline void carom_note_altered(carom_world *world, uint32_t slot) {
    carom_end_course(world, slot);
    carom_set_flag(carom_body_at(world, slot), CAROM_IS_STEADY, false);
    carom_enlist(world, &world->altered, CAROM_IS_ALTERED, slot);
}

static inline void carom_wake(carom_world *world, uint32_t slot) {
    carom_end_course(world, slot);
    if (carom_is(carom_body_at(world, slot), CAROM_IS_DYNAMIC))
        carom_enlist(world, &world->awake, CAROM_IS_AWAKE, slot);
}
