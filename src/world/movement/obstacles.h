// A mover's blockers at the island's `now`: where each is, how it moves, and what it touches.
#pragma once
#include "world/contact/time_of_impact.h"
#include "world/movement/mover.h"

/// How a mover looks at its blockers: 0, or a union of these.
typedef enum {
    CAROM_AS_STILL = 1,      ///< They count as frozen where they are.
    CAROM_PAST_SHOVABLE = 2, ///< Movers that are not `firm` are left out.
    CAROM_PAST_BORNE = 4,    ///< So are those that are being carried or shoved, or just were.
    CAROM_PAST_CLEAR = 8,    ///< The one that it is `clear_of` is left out.
    CAROM_PAST_LOWER = 16,   ///< So are those that give way to its priority.
} carom_sight;

typedef struct {
    const carom_island *island;
    const carom_mover *mover;
    carom_bounds region;
    unsigned sight;
    size_t next;
} carom_obstacles;

/// The blockers that are near the mover as it goes from `position` by `delta`: anywhere on the rest
/// of their paths, unless they count as still. The mover's `reach` grows to hold that.
carom_obstacles carom_obstacles_along(const carom_island *island, carom_mover *mover,
                                      carom_vec position, carom_vec delta, unsigned sight);
/// The same, for its present plan up to `horizon`.
carom_obstacles carom_obstacles_ahead(const carom_island *island, carom_mover *mover,
                                      double horizon);
bool carom_next_obstacle(carom_obstacles *obstacles, carom_obstacle *obstacle);
void carom_obstacle_of(const carom_island *island, const carom_mover *mover, uint32_t slot,
                       carom_obstacle *obstacle);

static inline carom_probe carom_probe_of(const carom_island *island, carom_mover *mover,
                                         carom_vec position, carom_vec velocity) {
    return (carom_probe){
        island->worker,
        &mover->collider,
        &mover->collider.shape,
        position,
        velocity,
        carom_scale(carom_motion_at(&mover->plan.path, CAROM_MIDWAY), carom_time_left(island))};
}

/// Fills `set` with what the mover would touch at `position`.
void carom_collide_at(const carom_island *island, carom_mover *mover, carom_vec position,
                      unsigned sight, carom_contact_set *set);
/// The same, where it is.
static inline void carom_collide(const carom_island *island, carom_mover *mover,
                                 carom_contact_set *set) {
    carom_collide_at(island, mover, carom_mover_position(island, mover), 0, set);
}
/// The share of `delta`, from 0 to 1, that the mover can go from `position` with all else still.
double carom_cast_mover(const carom_island *island, carom_mover *mover, carom_vec position,
                        carom_vec delta, unsigned sight);

/// A box round where the mover goes from now on, if nothing stops it.
carom_bounds carom_bounds_ahead(const carom_island *island, const carom_mover *mover);
/// When the obstacle first blocks the mover's present plan, or INFINITY if not by `horizon`.
double carom_impact_time(carom_island *island, carom_mover *mover, const carom_obstacle *obstacle,
                         double horizon);

/// The part of the obstacle's `surface_velocity` that runs along a face with this normal.
carom_vec carom_belt_velocity(const carom_island *island, const carom_obstacle *obstacle,
                              carom_vec normal);
/// How the obstacle carries what rests on it at `point`, from the mover's position: as that point
/// moves if it is a pusher, and else as far as it is itself carried or shoved. A circle is followed
/// by parabolas, so this may bring forward the `until` of the mover's next plan.
carom_motion carom_carry_at(const carom_island *island, carom_mover *mover,
                            const carom_obstacle *obstacle, carom_vec point);
