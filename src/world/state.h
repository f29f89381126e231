// What a world is made of. Actors live in slots, split by how often a tick reads each part.
// Slot numbers and the order of every list here are accidents: results follow ids alone.
#pragma once
#include "base/error.h"
#include "base/memory.h"
#include "base/workers.h"
#include "bvh/index.h"
#include "bvh/join.h"
#include "carom/carom.h"
#include "math/tolerance.h"
#include "shape/pair.h"

#define CAROM_NO_SLOT UINT32_MAX
/// A one-way actor blocks only where its normal has more than this along its direction.
#define CAROM_ONE_WAY_LEAN 0.1

#define CAROM_NO_COUPLE UINT32_MAX

typedef CAROM_ARRAY(uint32_t) carom_slots;

/// A pair whose fat boxes meet, or met lately. In a free couple, both slots are 0.
typedef struct {
    uint32_t slots[2];  ///< The lower id first.
    uint32_t places[2]; ///< Where it is in each one's links.
    uint32_t chase;     ///< One more than its place in `chases`; 0 if it has none.
    bool open;          ///< The last event raised for the pair was a begin.
    bool told;          ///< The last event read for the pair was a begin.
} carom_couple;

/// A couple that overlaps when it meets, of which just one roams.
typedef struct {
    uint32_t slots[2];
    uint32_t couple;
} carom_chase;

/// A couple, as one of its actors sees it.
typedef struct {
    uint32_t other;
    unsigned couple : 29;
    unsigned side : 1;     ///< Which of the couple's slots is this actor's.
    unsigned response : 2; ///< A carom_response.
} carom_link;

enum { CAROM_FEW_LINKS = 2 };

typedef struct {
    carom_link *items;
    uint32_t count, capacity;
} carom_links;

typedef struct carom_spare carom_spare;

/// Where lists of links come from.
typedef struct {
    carom_spare *spares[24]; ///< By size.
    carom_spare *chunks;
    char *unused; ///< The rest of the newest chunk,
    size_t left;  ///< and its size.
    size_t total;
} carom_link_pool;

enum {
    CAROM_IS_USED = 1 << 0, ///< The slot holds an actor, alive or not yet gone.
    CAROM_IS_ALIVE = 1 << 1,
    CAROM_IS_ENABLED = 1 << 2,
    CAROM_IS_DYNAMIC = 1 << 3,
    CAROM_IS_FILED = 1 << 4,       ///< In an index: alive, enabled and with a shape.
    CAROM_IS_BOXY = 1 << 5,        ///< Its box is its exact shape, and is not flat.
    CAROM_IS_SOLID = 1 << 6,       ///< It blocks some layer.
    CAROM_IS_PUSHER = 1 << 7,      ///< Dynamic, with no parent, and nothing stops it.
    CAROM_IS_CHOOSY = 1 << 8,      ///< Layers and types are not enough to give its responses.
    CAROM_IS_ACCELERATED = 1 << 9, ///< Its acceleration is not zero.
    CAROM_IS_INTRICATE = 1 << 10,  ///< Even with nothing in its way, it needs a mover.
    CAROM_IS_CHILD = 1 << 11,
    CAROM_IS_PARENT = 1 << 12,
    CAROM_IS_ONE_WAY = 1 << 13,

    CAROM_IS_TELEPORTED = 1 << 14, ///< Since its overlaps were last settled.
    CAROM_IS_FRESH = 1 << 15,      ///< Changed since it last travelled.
    CAROM_IS_HELD = 1 << 16,       ///< An event that waits for the next delivery names it.
    CAROM_IS_MORTAL = 1 << 17,     ///< In `mortals`.
    CAROM_IS_MOVING = 1 << 18,     ///< In `moving`, or set off on a course.
    CAROM_IS_MARKED = 1 << 19,     ///< For one search at a time.

    // These four outlive the actor, because its slot stays in the list.
    CAROM_IS_AWAKE = 1 << 20,    ///< In `awake`.
    CAROM_IS_CHANGED = 1 << 21,  ///< In `changed`.
    CAROM_IS_UNLINKED = 1 << 22, ///< In `unlinked`.
    CAROM_IS_ALTERED = 1 << 23,  ///< In `altered`.

    /// Since it was last set or moved in any other way, it has coasted with no acceleration.
    CAROM_IS_STEADY = 1 << 24,
    CAROM_IS_ROAMING = 1 << 25, ///< Filed among the roamers: see roam.h.
};

enum { CAROM_INDEX_STATIC, CAROM_INDEX_DYNAMIC, CAROM_INDEX_ROAMING, CAROM_INDEXES };

/// What a tick reads of every moving actor and its neighbours: two cache lines for where it is and
/// goes, and one for who it is.
typedef struct {
    _Alignas(64) carom_vec position; ///< In world space.
    carom_vec delta; ///< Its travel in this pass, unless it has a mover; zero unless it is moving.
    uint32_t flags;
    uint32_t mover; ///< One more than its index in `movers` during a pass; else 0.
    carom_vec velocity;
    carom_bounds box; ///< Relative to `position`.
    uint64_t id;
    uint32_t generation;
    uint16_t layer;
    uint16_t loneliness; ///< See broad.c.
    carom_links links;
    carom_collision collision;
    carom_link few_links[CAROM_FEW_LINKS]; ///< Where `links` keeps them, while they fit.
} carom_body;

/// What an actor is filed under: it holds all of its travel for some ticks.
typedef struct {
    float min[3], max[3];
} carom_fat_box;

/// An actor's course is one of these, or CAROM_COURSE_OVER plus the ticks for which it has been set
/// off: see coast.h. One whose course is over is awake.
enum { CAROM_NO_COURSE, CAROM_COURSE_OVER };

/// A blocking contact, kept by the actor that was blocked.
typedef struct {
    carom_contact contact;
    bool ground;   ///< It lasts for as long as the walker keeps its ground.
    bool parted;   ///< It has opened only because the mover went straight past a curve.
    uint8_t grace; ///< For how many more ends of a pass it may stay parted.
    bool recent;   ///< It began at this very moment.
} carom_hold;

typedef CAROM_ARRAY(carom_hold) carom_holds;

/// What one tick's movement hands on to the next.
typedef struct {
    carom_actor ground;
    carom_vec ground_normal;
    carom_vec carry;     ///< The velocity of the ground that a walker last stood on.
    carom_vec shove;     ///< What pushers were moving it at.
    carom_actor crusher; ///< No actor unless it is crushed.
    carom_vec crush_normal;
    bool stuck;   ///< Inside a blocker, with no way out.
    bool seeking; ///< On its way to `goal`.
} carom_footing;

typedef struct carom_nearby carom_nearby;

/// What most actors leave at the defaults.
typedef struct {
    carom_vec acceleration, spin, one_way;
    double bounciness, friction, step_height, max_slope;
    double expiry; ///< The world's time at which it is destroyed; after that, what it had left.
    carom_vec goal;
    double goal_speed;
    carom_actor *ignore;
    size_t ignore_count;
    carom_actor parent;
    carom_transform local; ///< Only with a parent.
    uint32_t first_child, next_sibling, previous_sibling;
    carom_footing footing;
    carom_holds holds;
    carom_nearby *nearby; ///< NULL until it has moved near a mesh or heightfield.
    uint32_t last_mover;  ///< Where its mover was in the last pass in which it had one.
} carom_extras;

/// What a tick reads only of actors that meet.
typedef struct {
    carom_shape *shape;
    carom_quat rotation; ///< In world space, as `scale` is.
    carom_vec scale;
    carom_extras *extras; ///< NULL until it needs them.
    void *user;
    double girth; ///< The inradius of its thinnest piece, if it can be blocked; else INFINITY.
    carom_movement movement;
    uint32_t next; ///< In the list of free slots, or of the destroyed.
} carom_detail;

/// An event on its way to the queue, or in it.
typedef struct {
    carom_event event;
    uint64_t id_a, id_b;
    uint32_t order;            ///< Rises through one pair's events in a tick.
    uint32_t couple;           ///< A hint: the pair's couple, when it was raised.
    bool stopped_a, stopped_b; ///< A hit changed that actor's motion.
    bool parts;                ///< The pair roams, and needs no link once this has been read.
} carom_raised;

typedef CAROM_ARRAY(carom_raised) carom_raised_list;

/// Where an event goes among those of its tick.
typedef struct {
    double time;
    uint64_t key; ///< Its `id_a`, and above that, in the end, its rank.
    const carom_raised *raised;
} carom_ticket;

typedef struct {
    carom_raised_list ready; ///< Being delivered, from `read` on.
    size_t read;
    carom_raised_list held;   ///< From moves between deliveries, in call order.
    carom_raised_list staged; ///< From changes, for the tick that is about to run.
    CAROM_ARRAY(carom_ticket) tickets;
    carom_slots buckets;
    carom_event last;   ///< The one last read, which owns its shapes and its gone actor's slot.
    bool moved_by_hand; ///< A manual move has been tried since the last step.
    bool delivering;    ///< A step has filled `ready`, and no read has come up empty since.
    uint32_t first_dead, last_dead; ///< Destroyed but not yet gone, in order.
    size_t first_sure;      ///< The actors of the events in `ready` from here on have not been
                            ///< destroyed, but for those of changes.
    uint32_t dead_fetched;  ///< For how many more of the destroyed memory has been asked for.
    uint32_t ending, ended; ///< Whose overlaps are being ended, and how many links so far.
    uint64_t hash;
} carom_queue;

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
    carom_outline_line *outlines;
    carom_fat_box *fat_boxes;
    uint8_t *courses;
    carom_extras default_extras;
    uint32_t first_free;
    carom_index *indexes[CAROM_INDEXES];

    size_t unlinked_roamers; ///< At least this many of `unlinked` roam.
    carom_join *join;
    bool roamers_in_tree;
    double tree_saving;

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

/// Whether it has all of the flags.
static inline bool carom_is(const carom_body *body, uint32_t flags) {
    return (body->flags & flags) == flags;
}

static inline void carom_set_flag(carom_body *body, uint32_t flag, bool on) {
    body->flags = on ? body->flags | flag : body->flags & ~flag;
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

static inline void carom_leave_pass(carom_body *body) {
    body->flags &= ~(uint32_t)CAROM_IS_MOVING;
    body->delta = CAROM_VEC_ZERO;
    body->mover = 0;
}

/// Whether it travels in this pass. A roamer's course is for ticks alone.
static inline bool carom_travels(const carom_world *world, const carom_body *body) {
    return carom_is(body, CAROM_IS_MOVING) &&
           !(world->pass.manual && carom_is(body, CAROM_IS_ROAMING));
}

/// Cuts its course short, if it has one. Any change to an actor must.
static inline void carom_end_course(carom_world *world, uint32_t slot) {
    if (world->courses[slot] <= CAROM_COURSE_OVER) return;
    world->courses[slot] = CAROM_COURSE_OVER;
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
