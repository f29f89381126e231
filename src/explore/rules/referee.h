// Judges each tick of a play: where the actor stands, whether it has left the bounds, and which
// targets it has touched. The search and the tests that it writes both use it, so they agree.
#pragma once
#include "explore/rules/rules.h"

/// What is known of the actor after a tick. It is all that the referee remembers.
typedef struct {
    carom_vec feet;
    carom_vec stood; ///< Where it last stood.
    carom_vec drop;  ///< Where it has since sunk by half its height; until then, its feet.
    carom_actor ground;
    uint32_t level_ticks; ///< For how many its height has not changed.
    bool has_had_ground, has_dropped;
    bool stands; ///< It has ground, keeps its height, or is of a kind that does not fall.
    bool out;    ///< Of the bounds.
} carom_sighting;

typedef CAROM_ARRAY(uint32_t) carom_index_list;

/// Zero it, and set the first group of members.
typedef struct {
    const carom_rules *rules;
    carom_world *world;
    carom_actor actor;
    /// For targets that are spawned later. May be NULL if the rules have none.
    const char *(*name_of)(void *context, carom_actor actor);
    void *context;
    uint64_t first_late_id;

    carom_sighting seen;
    carom_index_list watched; ///< The targets that it may touch.
    carom_index_list touched; ///< Those that it has, since the caller last emptied this.
    uint64_t touched_id;      ///< Of the last actor to be touched.
    carom_shape *reach;       ///< The ball round a pivot.
} carom_referee;

/// Watches every target. False when out of memory.
bool carom_referee_open(carom_referee *referee);
void carom_referee_close(carom_referee *referee);
/// Watches only the targets that are within `range` of a point in X and Z. For a still level.
void carom_referee_focus(carom_referee *referee, carom_vec point, double range);

/// Begins a play, from wherever the actor is.
void carom_referee_start(carom_referee *referee);
void carom_referee_hear(carom_referee *referee, const carom_event *event);
/// Call after each tick's events. The actor must be alive.
void carom_referee_look(carom_referee *referee);

/// Whether it is the actor, or a child of it at any depth.
bool carom_is_part_of_actor(const carom_referee *referee, carom_actor part);
/// Whether the actor is part of the way through something that is `one_way`.
bool carom_is_passing_through(const carom_referee *referee);
/// The gap between the actor and a target, with the target's nearest point; or INFINITY if the
/// gap is not less than `within`.
double carom_referee_gap(const carom_referee *referee, const carom_target *target, double within,
                         carom_vec *nearest);

/// The first thing that blocks the actor along a ray, or along the sweep of `shape` if that is not
/// NULL. `ignored` may be no actor.
bool carom_probe(carom_world *world, const carom_rules *rules, carom_actor ignored,
                 const carom_shape *shape, carom_vec from, carom_vec to, carom_hit *hit);
