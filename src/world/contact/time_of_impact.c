// On a straight path, a convex piece that does not block at first touch never will. On a curved one
// it may: a ball comes down again, and a door swings on. So a piece that lets the mover pass is
// looked at again whenever the two have come a little nearer than they were.
#include "world/contact/time_of_impact.h"

/// How much nearer that is, in metres. It is under half of the shallowest seam.
static const double CREEP = 1.5e-5;
enum {
    MOST_LOOKS = 4096, ///< At one piece. This only makes sure that a search ends.
    FINEST_STEP = 1024 ///< Through a one-way piece, in parts of the time searched.
};

typedef struct {
    carom_piece_query query;
    const carom_trajectory *trajectory;
    double seconds;
    double time; ///< Of the first impact so far.

    carom_vec delta;  ///< The mover's, as the obstacle sees it.
    carom_moving own; ///< On a curved path. Unless something turns, the obstacle is seen as still.
    bool turning;
} shape_cast;

static double meet_straight(void *context, const carom_convex *piece, double limit) {
    shape_cast *cast = context;
    const carom_piece_query *query = &cast->query;
    carom_collider *collider = query->probe->collider;
    // The full path is cast whatever the limit, so that no bit depends on the order of pieces.
    double fraction = carom_convex_cast(&query->own, cast->delta, piece, CAROM_SKIN, 1);
    if (fraction > limit || fraction * cast->seconds > cast->time) return limit;
    carom_vec offset = carom_scale(cast->delta, fraction);
    carom_candidate candidate;
    candidate.own = carom_convex_moved(&query->own, offset, 1);
    candidate.piece = *piece;
    candidate.gap = carom_convex_gap(&candidate.own, piece);
    if (candidate.gap.distance > CAROM_CONTACT_RELEASE ||
        !carom_complete_candidate(query->probe, query->obstacle, offset, &candidate) ||
        candidate.passable)
        return limit;
    // Looking ahead must allow all that looking round did, or the mover would be stopped for ever.
    carom_lend_landings(&candidate, query->obstacle, &collider->landings);

    carom_plane plane;
    if (carom_violation(&candidate, query->obstacle, &cast->trajectory->now, query->probe->velocity,
                        &plane) == 0) {
        collider->grazed = true;
        return limit;
    }
    cast->time = fraction * cast->seconds;
    return fraction;
}

/// The mover and one piece at some time on their way.
typedef struct {
    carom_obstacle obstacle;
    carom_candidate candidate;
    carom_vec velocity, center; ///< The mover's. Its centre of turning is relative to the probe.
    bool blocks;                ///< It is not let through by a one-way rule.
} encounter;

static void look(const shape_cast *cast, const carom_moving *piece, double time, encounter *e) {
    const carom_trajectory *way = cast->trajectory;
    const carom_obstacle *obstacle = cast->query.obstacle;
    carom_probe probe = *cast->query.probe;
    carom_placed shape = *probe.shape;
    e->obstacle = *obstacle;
    e->obstacle.motion.now =
        carom_add_scaled(obstacle->motion.now, obstacle->sweep.acceleration, time);
    e->velocity = probe.velocity = carom_add_scaled(probe.velocity, way->acceleration, time);
    e->center = carom_sweep_travel(&cast->own.sweep, time);
    if (cast->turning) {
        e->obstacle.placed = carom_placed_after(&obstacle->placed, &obstacle->sweep, time);
        e->obstacle.sweep = carom_sweep_from(&obstacle->sweep, time);
        shape = carom_placed_after(&shape, &(carom_sweep){.spin = way->spin}, time);
        probe.shape = &shape;
    }
    carom_candidate *candidate = &e->candidate;
    candidate->own = carom_moving_at(&cast->own, time);
    candidate->piece = carom_moving_at(piece, time);
    candidate->gap = carom_convex_gap(&candidate->own, &candidate->piece);
    e->blocks = carom_complete_candidate(&probe, &e->obstacle, e->center, candidate);
    if (e->blocks) carom_lend_landings(candidate, &e->obstacle, &probe.collider->landings);
}

/// For a piece that does not block the mover's velocity, how long it is sure not to: INFINITY for
/// good, 0 if it blocks the mover's acceleration or spin, and -1 if there is no telling.
static double time_unblocked(const shape_cast *cast, const encounter *e, double time) {
    const carom_trajectory *way = cast->trajectory;
    const carom_candidate *candidate = &e->candidate;
    carom_vec relative =
        carom_sub(e->velocity, carom_surface_velocity(candidate, &e->obstacle, CAROM_AT_NOW));
    double rounding = carom_speed_rounding(relative);
    carom_vec normal, end_normal;
    double closing = carom_closing_speed(candidate, relative, &normal);
    if (carom_yields_to_spin(&e->obstacle)) return INFINITY;
    if (carom_blocks_spin(candidate, relative, way->spin, e->center)) return 0;
    if (closing > rounding) return INFINITY; // It is for the other to give way.

    carom_vec velocity = carom_add_scaled(e->velocity, way->acceleration, way->seconds - time);
    carom_vec at_end =
        carom_sub(velocity, carom_surface_velocity(candidate, &e->obstacle, CAROM_AT_END));
    double end_closing = carom_closing_speed(candidate, at_end, &end_normal);
    carom_plane plane;
    bool leaving = closing < -rounding;
    if (!leaving && end_closing > rounding)
        return carom_violation(candidate, &e->obstacle, &way->end, velocity, &plane) > 0 ? 0
                                                                                         : INFINITY;
    if (cast->turning) return -1;
    // A velocity that heads into a plane at neither end of a parabola never does.
    if (carom_most(closing, end_closing) <= rounding &&
        ((carom_dot(at_end, normal) >= -rounding && carom_dot(relative, normal) >= -rounding) ||
         (carom_dot(relative, end_normal) >= -rounding &&
          carom_dot(at_end, end_normal) >= -rounding)))
        return INFINITY;
    double pull = -carom_dot(cast->own.sweep.acceleration, normal);
    return leaving && pull > 0 ? -2 * closing / pull : -1;
}

/// A time that is too short for the mover to get out of a one-way piece and CREEP back into it.
static double one_way_step(const shape_cast *cast, const encounter *e, const carom_moving *piece) {
    carom_vec spin = carom_add(cast->own.sweep.spin, piece->sweep.spin);
    carom_vec relative =
        carom_sub(e->velocity, carom_surface_velocity(&e->candidate, &e->obstacle, CAROM_AT_NOW));
    double curve =
        carom_distance(cast->own.sweep.acceleration, piece->sweep.acceleration) +
        carom_length(spin) * (carom_length(e->candidate.swing) + 2 * carom_length(relative));
    return carom_most(sqrt(2 * CREEP / curve), cast->seconds / (double)FINEST_STEP);
}

static bool starts_touching(const shape_cast *cast, const carom_moving *piece) {
    carom_convex own = carom_moving_at(&cast->own, 0), other = carom_moving_at(piece, 0);
    return carom_convex_gap(&own, &other).distance <= CAROM_TOUCHING;
}

static double first_block(const shape_cast *cast, const carom_moving *piece, double from,
                          double to) {
    double level = CAROM_SKIN;
    for (int looks = 0; from <= to; looks++) {
        double time = carom_convex_time_of_impact(&cast->own, piece, level, from, to);
        if (time > to || time > cast->time) return INFINITY;
        if (looks == MOST_LOOKS) return time;
        // A surface that it follows as that turns would be met ever sooner, a hair nearer each
        // time.
        if (looks == 0 && cast->turning && from == 0 && time > 0 && starts_touching(cast, piece))
            time = 0;
        encounter e;
        look(cast, piece, time, &e);
        level = CAROM_SKIN;
        if (!e.blocks) {
            from = time + one_way_step(cast, &e, piece);
            continue;
        }
        carom_plane plane;
        if (e.candidate.passable) return INFINITY;
        if (carom_violation(&e.candidate, &e.obstacle, &cast->trajectory->now, e.velocity, &plane) >
            0)
            return time;
        double wait = time_unblocked(cast, &e, time);
        if (wait == 0) return time;
        cast->query.probe->collider->grazed = true;
        from = time + carom_most(wait, 0);
        if (wait > 0) continue;
        // What turns by itself is stopped before it is inside, since it would be moved out again.
        double gap = carom_least(e.candidate.gap.distance, CAROM_SKIN);
        level = gap > CAROM_SKIN / 2 && !carom_is_zero(cast->trajectory->spin) ? CAROM_OVERLAP_DEPTH
                                                                               : gap - CREEP;
        // It is looked at as soon as it is deeper than a seam.
        double seam = e.candidate.separators.seam;
        if (gap >= -seam) level = carom_most(level, -seam - CAROM_NOISE);
    }
    return INFINITY;
}

static double meet_on_parabola(void *context, const carom_convex *piece, double limit) {
    shape_cast *cast = context;
    cast->time = carom_least(cast->time,
                             first_block(cast, &(carom_moving){.piece = *piece}, 0, cast->seconds));
    return carom_least(limit, cast->time / cast->seconds + CAROM_ROUNDING);
}

static double meet_turning(void *context, const carom_moving *piece, double from, double to) {
    shape_cast *cast = context;
    return cast->time = carom_least(cast->time, first_block(cast, piece, from, to));
}

static void cast_turning(shape_cast *cast, size_t index) {
    const carom_probe *probe = cast->query.probe;
    const carom_obstacle *obstacle = cast->query.obstacle;
    const carom_sweep own = {probe->velocity, cast->trajectory->acceleration,
                             cast->trajectory->spin, CAROM_VEC_ZERO};
    carom_sweep theirs = obstacle->sweep;
    if (!obstacle->turns) theirs.spin = CAROM_VEC_ZERO;
    cast->own = carom_placed_moving_piece(probe->shape, &own, CAROM_VEC_ZERO, index);
    cast->own.piece.radius += carom_seam_padding(obstacle);
    carom_moving padded = cast->own;
    padded.piece.radius += CAROM_TOUCHING;
    carom_placed_pieces_swept(&obstacle->placed, &theirs, probe->position, &padded, 0,
                              cast->seconds, meet_turning, cast);
}

double carom_time_of_impact(const carom_probe *probe, const carom_trajectory *trajectory,
                            const carom_obstacle *obstacle, double seconds) {
    shape_cast cast;
    cast.query.probe = probe;
    cast.query.obstacle = obstacle;
    cast.query.within = CAROM_SKIN;
    cast.trajectory = trajectory;
    cast.seconds = seconds;
    cast.time = INFINITY;
    cast.turning = obstacle->turns || !carom_is_zero(trajectory->spin);
    carom_sweep relative = {.velocity = carom_sub(probe->velocity, obstacle->sweep.velocity),
                            .acceleration =
                                carom_sub(trajectory->acceleration, obstacle->sweep.acceleration)};
    cast.delta = carom_sweep_travel(&relative, seconds);
    // A change of velocity that is only rounding bends nothing.
    bool straight = carom_largest(relative.acceleration) * trajectory->seconds <= CAROM_STILL / 4;
    if (seconds <= 0 || (!cast.turning && straight && carom_is_zero(cast.delta))) return INFINITY;
    carom_vec sag =
        straight ? CAROM_VEC_ZERO : carom_scale(relative.acceleration, -seconds * seconds / 8);
    for (size_t i = 0; i < probe->collider->pieces.count; i++) {
        if (cast.turning) {
            cast_turning(&cast, i);
            continue;
        }
        carom_query_own_piece(&cast.query, i);
        if (!straight) cast.own = (carom_moving){.piece = cast.query.own, .sweep = relative};
        carom_query_along(&cast.query, cast.delta, sag, straight ? meet_straight : meet_on_parabola,
                          &cast);
    }
    return cast.time;
}
