// Each body's own move in a jam, and the velocity that it ends with.
#include "world/jam/jam.h"
#include "world/movement/response.h"
#include "world/movement/schedule.h"

/// Metres by which a move may miss a plane, and is taken for none.
static const double ROUNDING = 1e-10;

/// A body's vector that is being fitted to planes.
typedef struct {
    const carom_mover *mover;
    const carom_vec *ground; ///< NULL unless the vector is level and follows this slope.
    carom_plane_solver solver;
} fitting;

static carom_vec fitted(const fitting *f) {
    return f->ground ? carom_along_slope(f->solver.nearest, *f->ground, carom_up_of(f->mover))
                     : f->solver.nearest;
}

static bool add_plane(fitting *f, carom_vec normal, double least) {
    carom_vec up = carom_up_of(f->mover);
    if (f->ground)
        normal = carom_level(carom_add_scaled(normal, *f->ground,
                                              -carom_dot(normal, up) / carom_dot(*f->ground, up)),
                             up);
    normal = carom_unlocked(f->mover, normal);
    double length = carom_length(normal);
    return length > CAROM_PRECISION &&
           carom_plane_solver_add(&f->solver,
                                  (carom_plane){carom_scale(normal, 1 / length), least / length});
}

bool carom_jam_fit(carom_jam *jam, carom_jam_body *body, carom_vec wish, const carom_vec *ground,
                   bool overbearing, carom_vec *move) {
    fitting f;
    f.mover = body->mover;
    f.ground = ground;
    carom_plane_solver_start(&f.solver, wish, ROUNDING / 2);
    uint32_t taken[CAROM_MOST_PLANES];
    for (;;) {
        *move = carom_add(body->carry, fitted(&f));
        uint32_t worst = CAROM_NO_INDEX;
        double most = ROUNDING;
        for (uint32_t i = 0; i < body->count; i++) {
            carom_jam_side side = carom_jam_side_of(jam, body, i);
            double lack = -carom_jam_slack(&side, *move);
            if (lack <= most ||
                (overbearing && side.other && side.other->priority < body->priority))
                continue;
            lack += carom_least(0, carom_jam_slack(&side, body->move)); // What a shove has left.
            if (lack <= most) continue;
            most = lack;
            worst = i;
        }
        if (worst == CAROM_NO_INDEX) break;
        carom_jam_side side = carom_jam_side_of(jam, body, worst);
        carom_vec theirs = *side.theirs;
        if (!side.plane->settled) {
            double sign = side.second ? -1 : 1;
            carom_jam_settle_plane(jam, side.plane,
                                   carom_times_sign(carom_sub(*move, theirs), sign),
                                   carom_times_sign(carom_sub(body->move, theirs), sign));
            continue;
        }
        if (!add_plane(&f, side.normal, carom_dot(side.normal, fitted(&f)) + most)) return false;
        taken[f.solver.count - 1] = worst;
    }
    if (carom_largest(*move) < 10 * ROUNDING) *move = CAROM_VEC_ZERO;
    for (size_t i = 0; !overbearing && i < f.solver.count; i++) {
        carom_jam_side side = carom_jam_side_of(jam, body, taken[i]);
        side.plane->blocks[side.second] = carom_jam_slack(&side, *move) <= CAROM_NOISE;
    }
    return true;
}

static carom_vec travel_of(const carom_jam *jam, const carom_jam_side *side) {
    return side->other ? side->other->move : jam->fixtures.items[side->plane->other].travel;
}

/// What the planes that the body is on leave of a velocity: at the start of the tick, or else once
/// it has gone by `move`. One that draws away is a wall at its speed, and one that comes on is
/// still.
static carom_vec hold(const carom_jam *jam, const carom_jam_body *body, const carom_vec *ground,
                      const carom_vec *move, carom_vec velocity) {
    fitting f;
    f.mover = body->mover;
    f.ground = ground;
    carom_plane_solver_start(&f.solver, velocity, CAROM_STILL / 2);
    for (;;) {
        carom_vec now = fitted(&f);
        carom_plane worst = {0};
        double most = CAROM_STILL;
        for (uint32_t i = 0; i < body->count; i++) {
            carom_jam_side side = carom_jam_side_of(jam, body, i);
            double closing = -carom_dot(side.normal, now);
            if (body->driver && !body->hindered && side.other &&
                side.other->priority < body->priority)
                continue;
            if (closing <= most || (move ? carom_jam_slack(&side, *move) > CAROM_NOISE
                                         : side.plane->gap > CAROM_CONTACT_RELEASE))
                continue;
            double least = carom_least(
                0, carom_dot(side.normal, carom_sub(travel_of(jam, &side), body->carry)) *
                       jam->island->pass->clock.rate);
            if (closing + least <= most) continue;
            most = closing + least;
            worst = (carom_plane){side.normal, least};
        }
        if (most == CAROM_STILL)
            return carom_length(f.solver.nearest) < CAROM_STILL ? CAROM_VEC_ZERO : f.solver.nearest;
        if (!add_plane(&f, worst.normal, worst.least)) return CAROM_VEC_ZERO;
    }
}

/// The velocity of what the body rests on most squarely, as far as that can drag it.
static carom_vec surface_under(const carom_jam *jam, const carom_jam_body *body, carom_vec normal) {
    carom_vec travel = CAROM_VEC_ZERO;
    double best = 0;
    for (uint32_t i = 0; i < body->count; i++) {
        carom_jam_side side = carom_jam_side_of(jam, body, i);
        if (side.plane->gap > CAROM_CONTACT_RELEASE || carom_dot(side.normal, normal) <= best)
            continue;
        best = carom_dot(side.normal, normal);
        travel =
            side.other ? carom_add(side.other->carried, side.other->shove) : travel_of(jam, &side);
    }
    return carom_unlocked(body->mover, carom_scale(travel, jam->island->pass->clock.rate));
}

/// `held`, less friction's share of what it has lost from `velocity`.
static carom_vec rub(const carom_jam *jam, const carom_jam_body *body, carom_vec velocity,
                     carom_vec held) {
    carom_vec change = carom_sub(held, velocity);
    carom_vec surface = surface_under(jam, body, change);
    body->mover->dragged |= !carom_is_zero(surface);
    return carom_rubbed(body->mover, held, change, surface);
}

const carom_vec *carom_jam_ground_of(const carom_jam *jam, const carom_jam_body *body) {
    const carom_mover *mover = body->mover;
    for (uint32_t i = 0; carom_mover_walks(mover) && i < body->count; i++) {
        const carom_jam_plane *plane = carom_jam_side_of(jam, body, i).plane;
        if (plane->b == CAROM_NO_INDEX && plane->gap <= CAROM_TOUCHING &&
            carom_dot(plane->normal, mover->ground.normal) > 1 - 1e-12 &&
            carom_flatness_for(mover, plane->normal) >= mover->ground_limit)
            return &plane->normal;
    }
    return NULL;
}

/// Whether a walker that makes this move is on just one piece of that surface, which is then its
/// ground.
static bool keeps_ground(const carom_jam *jam, const carom_jam_body *body, carom_vec normal,
                         carom_vec move, carom_ground_state *ground) {
    int count = 0;
    if (carom_is_zero(move) && carom_is_zero(body->carry)) return true;
    for (uint32_t i = 0; i < body->count; i++) {
        const carom_jam_plane *plane = carom_jam_side_of(jam, body, i).plane;
        if (plane->b != CAROM_NO_INDEX || carom_dot(plane->normal, normal) <= 1 - 1e-12) continue;
        carom_gap gap = carom_jam_gap(jam, plane, move);
        if (gap.distance > CAROM_TOUCHING || carom_dot(gap.normal, normal) <= 1 - 1e-12) continue;
        const carom_jam_fixture *fixture = &jam->fixtures.items[plane->other];
        *ground = (carom_ground_state){carom_handle_at(jam->island->actors, fixture->slot), normal,
                                       fixture->piece.part, fixture->piece.triangle};
        count++;
    }
    return count == 1;
}

/// Whether a fixture that the body is at asks for more than a plane can give: a first meeting, a
/// step, or the drag of a belt.
static bool meets_fixture(const carom_jam *jam, const carom_jam_body *body,
                          const carom_vec *ground) {
    const carom_mover *mover = body->mover;
    for (uint32_t i = 0; i < body->count; i++) {
        const carom_jam_plane *plane = carom_jam_side_of(jam, body, i).plane;
        if (plane->b != CAROM_NO_INDEX) continue;
        const carom_jam_fixture *fixture = &jam->fixtures.items[plane->other];
        const carom_actors *actors = jam->island->actors;
        if (!ground && mover->extras->traits.friction > 0 && plane->gap <= CAROM_CONTACT_RELEASE &&
            !carom_is_zero(carom_traits_at(actors, fixture->slot)->surface_velocity))
            return true;
        if (!plane->blocks[0]) continue;
        if (plane->least < -CAROM_CONTACT_RELEASE && carom_is_zero(body->shove) &&
            !carom_can_be_blocked(carom_body_at(actors, fixture->slot)))
            return true;
        if (ground && carom_dot(plane->point, carom_up_of(mover)) <=
                          carom_feet_of(mover) + mover->extras->traits.step_height + CAROM_SLOP)
            return true;
    }
    return false;
}

/// Whether a body that keeps its velocity is falling freely, or after another that is. It would
/// lose that velocity to a leader that has yet to move.
static bool is_in_flight(const carom_jam *jam, const carom_jam_body *body) {
    const double ticks_of_falling = 2;
    double duration = jam->island->pass->duration;
    double slow = ticks_of_falling * carom_length(body->mover->acceleration) * duration * duration +
                  CAROM_SKIN;
    bool held = false;
    if (carom_jam_bears(body) || body->driver || carom_length(body->wish) <= slow) return false;
    for (uint32_t i = 0; i < body->count; i++) {
        carom_jam_side side = carom_jam_side_of(jam, body, i);
        if (!side.plane->blocks[side.second]) continue;
        if (side.other && side.other->deferred && carom_dot(side.normal, side.other->wish) < -slow)
            return true;
        held = true;
    }
    return !held;
}

static bool only_slides(const carom_jam *jam, const carom_jam_body *body) {
    const carom_mover *mover = body->mover;
    const carom_island *island = jam->island;
    return !body->irregular && carom_is_zero(mover->spin) && !mover->turning &&
           mover->movement != CAROM_STOP && mover->extras->traits.movement_rules.count == 0 &&
           carom_length(body->wish) <= carom_detail_at(island->actors, mover->slot)->inradius &&
           (!mover->travelling ||
            carom_length(carom_way_to_goal(mover)) > mover->extras->goal.travel.within +
                                                         2 * carom_length(body->wish) +
                                                         carom_length(body->move) + CAROM_SLOP) &&
           carom_schedule_next(island, mover) == INFINITY;
}

/// Gives the body its whole move, if sliding is all that it has to do.
static bool slide(carom_jam *jam, carom_jam_body *body) {
    carom_mover *mover = body->mover;
    const carom_vec *ground = carom_jam_ground_of(jam, body);
    if (!only_slides(jam, body) || (mover->movement == CAROM_WALK && !ground)) return false;
    const carom_motion flight = carom_jam_own_motion(mover), *own = &flight;
    double duration = jam->island->pass->duration;
    bool rubs = !ground && mover->extras->traits.friction > 0;
    carom_vec wish = body->wish, move;
    for (int end = 0; rubs && end < 2; end++) {
        carom_vec free = end ? own->end : own->now, held = hold(jam, body, NULL, NULL, free);
        wish = carom_add_scaled(wish, carom_sub(rub(jam, body, free, held), held), duration / 2);
    }
    carom_ground_state footing = mover->ground;
    if (!carom_jam_fit(jam, body, wish, ground, false, &move) || meets_fixture(jam, body, ground) ||
        (!ground && is_in_flight(jam, body)) ||
        (ground && !keeps_ground(jam, body, *ground, move, &footing)))
        return false;
    // Others have made room for a driver, and taken its place, by a move that it may not now have.
    if (ground && body->driver && !carom_jam_is_large(jam) &&
        !carom_jam_is_within_wish(body,
                                  carom_level(carom_sub(move, body->carry), carom_up_of(mover))))
        return false;
    carom_vec velocity = hold(jam, body, ground, &move, own->end);
    if (rubs) velocity = hold(jam, body, NULL, &move, rub(jam, body, own->end, velocity));
    if (mover->movement == CAROM_BOUNCE && !carom_is_zero(own->now)) {
        carom_vec lost = carom_sub(hold(jam, body, NULL, &move, own->now), own->now);
        if (carom_rebounds(jam->island, mover, carom_normalized(lost), carom_length(lost)))
            return false;
    }
    // One that touches no other has yet to meet the jam, and does so at its true moment.
    // Nor may planes alone, which reach past their pieces, bring a walker to a halt.
    bool rests = carom_is_zero(move) && carom_is_zero(velocity) && (!ground || carom_is_zero(wish));
    if (!carom_jam_holds(body) && !body->driver && !rests) return false;
    // The shove that it was given has a margin, and may be needed no more.
    if (carom_square(carom_sub(move, body->carried)) < carom_square(body->shove))
        body->shove = carom_sub(move, body->carried);
    body->move = move;
    body->velocity = velocity;
    mover->ground = footing;
    return true;
}

static void unmark(const carom_jam *jam, const carom_jam_body *body) {
    for (uint32_t i = 0; i < body->count; i++) {
        carom_jam_side side = carom_jam_side_of(jam, body, i);
        side.plane->blocks[side.second] = false;
    }
}

/// The shove of the nearest body under it that has one.
static carom_vec shove_under(const carom_jam_body *body) {
    for (int layers = 0; body->under && layers < CAROM_TALLEST_JAM_STACK; layers++) {
        body = body->under;
        if (!carom_is_zero(body->shove)) return body->shove;
    }
    return CAROM_VEC_ZERO;
}

static bool take_turn(carom_jam *jam, carom_jam_body *body) {
    if (!body->irregular && !body->solved && !body->deferred)
        body->carry = carom_add(body->carry, carom_jam_unlocked(body, shove_under(body)));
    carom_vec least = body->move;
    body->solved = slide(jam, body);
    if (body->solved) return true;
    body->deferred = true;
    unmark(jam, body);
    if (carom_equal(body->move, body->carry)) return true;
    if (carom_jam_fit(jam, body, CAROM_VEC_ZERO, NULL, false, &least)) body->move = least;
    carom_vec extra = carom_sub(body->move, body->carried);
    if (!carom_is_zero(body->shove)) body->shove = extra;
    if (!body->driver || carom_length(extra) <= CAROM_SLOP / 4) return true;
    // Others have taken the place where it began. That will do only as a shove, in a large jam.
    body->shove = extra;
    return carom_jam_is_large(jam) &&
           carom_dot(extra, body->wish) <= CAROM_SLOP * carom_length(body->wish);
}

/// Gives a shoved walker another turn. It may have been held by the margin of a neighbour's shove,
/// or by the plane of one that slips past it.
static bool take_back_shove(carom_jam *jam, carom_jam_body *body) {
    if (body->mover->movement != CAROM_WALK || carom_is_zero(body->shove)) return true;
    unmark(jam, body);
    for (uint32_t i = 0; i < body->count; i++) {
        carom_jam_side side = carom_jam_side_of(jam, body, i);
        side.plane->settled &= !side.other;
    }
    return take_turn(jam, body);
}

static carom_bounds way_of(const carom_jam_body *body) {
    return carom_bounds_swept(carom_bounds_moved(body->mover->collider.box, body->start),
                              body->move);
}

/// A plane reaches past its pieces, so a body that is shoved far may move one that it never nears.
static bool is_shoved_from_afar(const carom_jam *jam, const carom_jam_body *body) {
    carom_bounds own = carom_bounds_grown(way_of(body), 5 * CAROM_CONTACT_RELEASE);
    for (uint32_t i = 0; i < body->count; i++) {
        carom_jam_side side = carom_jam_side_of(jam, body, i);
        if (side.other ? carom_jam_slack(&side, body->carried) < 0 &&
                             carom_bounds_overlap(own, way_of(side.other))
                       : side.plane->least > 0)
            return false;
    }
    return true;
}

/// A pending body that this one presses on, or NULL.
static carom_jam_body *leader_of(const carom_jam *jam, const carom_jam_body *body) {
    for (uint32_t i = 0; i < body->count; i++) {
        carom_jam_side side = carom_jam_side_of(jam, body, i);
        if (side.other && side.other->pending &&
            carom_jam_slack(&side, carom_add(body->carry, body->wish)) < 0)
            return side.other;
    }
    return NULL;
}

bool carom_jam_slide(carom_jam *jam) {
    carom_jam_body *bodies = jam->bodies.items;
    size_t shoved = 0;
    for (size_t i = 0; i < jam->bodies.count; i++) {
        bodies[i].shove =
            bodies[i].driver ? CAROM_VEC_ZERO : carom_sub(bodies[i].move, bodies[i].carried);
        bodies[i].pending = carom_is_zero(bodies[i].shove);
    }
    for (size_t i = 0; i < jam->order.count; i++)
        if (!bodies[jam->order.items[i]].pending) jam->order.items[shoved++] = jam->order.items[i];
    jam->order.count = shoved;
    for (uint32_t root = 0; root < jam->bodies.count; root++) {
        if (!bodies[root].pending) continue;
        bodies[root].pending = false;
        jam->stack.items[jam->stack.count++] = root;
        while (jam->stack.count > 0) {
            carom_jam_body *leader =
                leader_of(jam, &bodies[jam->stack.items[jam->stack.count - 1]]);
            if (leader) {
                leader->pending = false;
                jam->stack.items[jam->stack.count++] = (uint32_t)(leader - bodies);
            } else {
                jam->order.items[jam->order.count++] = jam->stack.items[--jam->stack.count];
            }
        }
    }
    for (size_t i = 0; i < shoved; i++)
        if (!take_turn(jam, &bodies[jam->order.items[i]])) return false;
    for (size_t i = 0; i < shoved; i++)
        if (!take_back_shove(jam, &bodies[jam->order.items[i]])) return false;
    for (size_t i = 0; i < shoved && !carom_jam_is_large(jam); i++) {
        const carom_jam_body *body = &bodies[jam->order.items[i]];
        if (carom_length(body->shove) > CAROM_CONTACT_RELEASE && is_shoved_from_afar(jam, body))
            return false;
    }
    for (size_t i = shoved; i < jam->order.count; i++)
        if (!take_turn(jam, &bodies[jam->order.items[i]])) return false;
    return true;
}
