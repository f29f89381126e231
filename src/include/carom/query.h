// Questions about the world as it is now. They see every change at once, without a step.
// Lists are borrowed from the world, until the next call that returns a list or steps it.
#pragma once
#include "carom/actor.h"

CAROM_BEGIN_C

/// Which enabled actors a query sees. All zero: those that block layer 0.
typedef struct {
    uint32_t as;             ///< The layer that the query is on.
    bool triggers;           ///< Also the actors that overlap `as`.
    bool by_layers;          ///< Instead of both of those, every actor on `layers`.
    uint64_t layers;         ///< One bit a layer.
    carom_actor_list ignore; ///< Never these, nor their children.
} carom_filter;

typedef struct {
    carom_actor actor;
    carom_vec point, normal;
    double distance, fraction;
    uint32_t part, triangle; ///< From 0, or CAROM_NO_INDEX.
    bool inside; ///< It started inside a solid: `distance` is 0 and `normal` opposes the cast.
    const char *material; ///< Of the surface there, or NULL.
} carom_hit;

/// Nearest first, then by id; at most one hit for each actor.
typedef struct {
    const carom_hit *items;
    size_t count;
} carom_hit_list;

typedef struct {
    carom_vec from, to;
    const carom_shape *shape; ///< A convex shape to sweep, or NULL for a ray.
    carom_quat rotation;      ///< Of `shape`. All zero means none.
    bool all;                 ///< Every actor in the way, not only the first.
    carom_filter filter;
} carom_cast;

/// How far apart two actors are.
typedef struct {
    double distance; ///< Negative: the shortest way out.
    carom_vec point_a, point_b;
} carom_separation;

/// Why a pair does or does not collide. The first that applies is given.
typedef enum {
    CAROM_WHY_DESTROYED,
    CAROM_WHY_DISABLED,
    CAROM_WHY_BOTH_STATIC,
    CAROM_WHY_FAMILY,  ///< They have the same root.
    CAROM_WHY_IGNORED, ///< By layer, by `ignore`, or because one is a pusher that nothing stops.
    CAROM_WHY_UNSUPPORTED, ///< One has no shape.
    CAROM_WHY_APART,
    CAROM_WHY_TOUCHING,
    CAROM_WHY_OVERLAPPING,
} carom_why_reason;

typedef struct {
    carom_why_reason reason;
    carom_response response;               ///< What the pair does when it meets.
    carom_response a_response, b_response; ///< Each one's own answer to the other's layer.
    bool a_ignores, b_ignores;             ///< Its `ignore` list covers the other.
    bool measured;                         ///< `separation` is set.
    carom_separation separation;
    bool child_rule; ///< They would block, but one is a child that is no pusher.
    bool a_lets_through, b_lets_through; ///< Its `one_way` does not block the other from there.
    bool a_shoves, b_shoves; ///< They block, and it has the higher `priority` of two movers.
    /// The tick, from 1, of its last teleport, if that jumped across where the other is now; or 0.
    uint64_t a_jumped, b_jumped;
} carom_why;

/// A cast that starts touching a surface hits it only if it heads into it.
carom_status carom_world_cast(carom_world *world, const carom_cast *cast, carom_hit_list *hits,
                              carom_error *error);
/// The highest surface over (`top.x`, `top.z`) at or under `top.y`, which may be INFINITY; with
/// `all`, that of each actor, highest first. Here and below, `filter` may be NULL.
carom_status carom_world_height_at(carom_world *world, carom_vec top, bool all,
                                   const carom_filter *filter, carom_hit_list *hits,
                                   carom_error *error);
/// The actors, by id, that the shape would overlap.
carom_status carom_world_query_shape(carom_world *world, const carom_shape *shape,
                                     carom_vec position, carom_quat rotation,
                                     const carom_filter *filter, carom_actor_list *actors,
                                     carom_error *error);
/// The actors, by id, whose shape holds the point strictly.
carom_status carom_world_query_point(carom_world *world, carom_vec point,
                                     const carom_filter *filter, carom_actor_list *actors,
                                     carom_error *error);
/// The actors, by id, whose bounds hold the point strictly in X and Z.
carom_status carom_world_query_floor(carom_world *world, carom_vec point,
                                     const carom_filter *filter, carom_actor_list *actors,
                                     carom_error *error);

/// Fails if either has no shape.
carom_status carom_world_distance(const carom_world *world, carom_actor a, carom_actor b,
                                  carom_separation *separation, carom_error *error);
/// A stale handle counts as destroyed.
carom_why carom_world_why(const carom_world *world, carom_actor a, carom_actor b);
/// Whether the two shapes overlap now, whatever their layers and types. False if either is
/// destroyed or has no shape.
bool carom_actor_overlaps(const carom_world *world, carom_actor a, carom_actor b);

CAROM_END_C
