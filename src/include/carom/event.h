// Events, and the queue through which a world hands them over.
//
// Between two reads the caller may do anything to the world but step it. Destroying an actor
// edits what is still unread: its begins go with their ends, its open overlaps end, and its hits
// go unless they changed the motion of a survivor.
#pragma once
#include "carom/actor.h"

CAROM_BEGIN_C

typedef enum {
    CAROM_EVENT_OVERLAP_END,
    CAROM_EVENT_OVERLAP_BEGIN,
    CAROM_EVENT_HIT,
    CAROM_EVENT_CRUSH,
    CAROM_EVENT_ARRIVE,       ///< `a` reached its goal.
    CAROM_EVENT_OUT_OF_RANGE, ///< `a` reached CAROM_MAX_COORDINATE, stopped there and is disabled.
    CAROM_EVENT_GONE, ///< The last word on a destroyed `a`, whose handle lasts until the next read.
} carom_event_kind;

typedef enum { CAROM_END_MOVED, CAROM_END_DESTROYED, CAROM_END_CHANGED } carom_end_reason;

/// Members that its kind does not use are zero, or CAROM_NO_INDEX for parts and triangles.
typedef struct {
    carom_event_kind kind;
    carom_end_reason reason; ///< Overlap end.
    uint64_t tick;           ///< From 1.
    double time;             ///< The exact moment, in seconds since the world began.
    carom_actor a, b;        ///< `a` has the lower id. `b` is no actor if the event has only one.
    carom_vec point;         ///< Begin, hit and crush.
    carom_vec normal;        ///< Hit and crush: toward `a`.
    double speed;            ///< Hit: how fast they were closing.
    double depth;            ///< Hit and crush: above 0 only if they were inside each other.
    uint32_t part_a, part_b; ///< Indices into the parts of `shape_a` and `shape_b`.
    /// The shapes at that moment, if the part or triangle is set. Borrowed until the next read.
    const carom_shape *shape_a, *shape_b;
    uint32_t triangle_a, triangle_b; ///< Hit and crush: from 0.
} carom_event;

/// Borrowed, as a `carom_actor_list` is.
typedef struct {
    const carom_event *items;
    size_t count;
} carom_event_list;

/// Takes the next event, in time order, or returns false when there is none. A hit that comes with
/// one of its actors already destroyed is meant for the survivor alone.
bool carom_world_next_event(carom_world *world, carom_event *event);

/// The material of `actor`, one of the event's two, where it was touched; or NULL. Borrowed as the
/// event's shapes are.
const char *carom_event_material(const carom_world *world, const carom_event *event,
                                 carom_actor actor);

/// Sweeps the actor by `delta` now, with all else still, and queues the events. `hits`, which may
/// be NULL, gets a copy of its own hits. It shoves what it would shove in a tick.
carom_status carom_actor_move(carom_world *world, carom_actor actor, carom_vec delta,
                              carom_event_list *hits, carom_error *error);

CAROM_END_C
