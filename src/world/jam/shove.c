// Making room for the pushers in a jam, by relaxation: each plane that is failed parts its two
// bodies, until none is. That would spread through a deep jam as slowly as heat does, so the body
// that is farther from the pusher takes nearly all of each correction.
#include "world/jam/jam.h"

/// The share of a correction that the nearer body takes.
static const double NEARER_SHARE = 0.15;
/// Bodies are parted by more than they need, so that the search ends: by these shares of what they
/// lack, and of the push. They close up again when they take their own moves.
static const double OVERSHOOT = 0.25, MARGIN = 0.04;
/// The share of the last tick's shove that the search starts from.
static const double GUESS = 0.95;
/// For each body, on average: in all, before higher bodies settle for less, and in a tight jam.
enum { MOST_VISITS = 300, DRIVEN_VISITS = 50, TIGHT_VISITS = 1000 };
enum { MOST_SQUEEZES = 4 }; ///< Searches in a tick, before all that a pusher meets are squeezed.

/// Which of two bodies takes most of a correction.
typedef enum {
    OUTWARD, ///< The farther from the pusher.
    RETREAT, ///< The nearer, and drivers give way too.
    TIGHT,   ///< Neither, and they get no margin: slow, but it finds what little room there is.
} sharing;

static void enlist(carom_jam *jam, carom_jam_body *body, uint32_t depth) {
    if (body->depth != CAROM_NO_INDEX || body->squeezed) return;
    body->depth = depth;
    jam->order.items[jam->order.count++] = (uint32_t)(body - jam->bodies.items);
}

static bool is_pushed(const carom_jam *jam, const carom_jam_body *body) {
    for (uint32_t i = 0; i < body->count; i++) {
        carom_jam_side side = carom_jam_side_of(jam, body, i);
        if (!side.other && !carom_jam_may_give(side.plane, -carom_jam_slack(&side, body->move)))
            return true;
    }
    return false;
}

/// Whether it has a lower neighbour, and no higher one comes at it.
static bool may_drive(const carom_jam *jam, const carom_jam_body *body) {
    bool outranks = false;
    for (uint32_t i = 0; i < body->count; i++) {
        carom_jam_side side = carom_jam_side_of(jam, body, i);
        if (!side.other) continue;
        if (side.other->priority > body->priority &&
            carom_dot(side.normal, carom_sub(side.other->wish, body->wish)) > -side.plane->least)
            return false;
        outranks |= side.other->priority < body->priority;
    }
    return outranks;
}

/// Lists the bodies that the push can move, by their depth. Higher bodies push too if it is
/// `driven`. Returns whether any does.
static bool find_depths(carom_jam *jam, bool driven) {
    bool drives = false;
    double force = -INFINITY;
    jam->order.count = 0;
    for (carom_jam_body *body = jam->bodies.items; body < jam->bodies.items + jam->bodies.count;
         body++) {
        body->depth = CAROM_NO_INDEX;
        body->move = body->carried;
        body->pending = jam->push > 0 && !body->squeezed && is_pushed(jam, body);
        body->driver = body->hindered = false;
        body->pressed = 0;
        body->force = body->pending ? INFINITY : -INFINITY;
        if (body->pending) {
            force = INFINITY;
            enlist(jam, body, 0);
        }
    }
    for (carom_jam_body *body = jam->bodies.items;
         driven && body < jam->bodies.items + jam->bodies.count; body++) {
        carom_vec move;
        if (body->pending || body->squeezed || !may_drive(jam, body) ||
            !carom_jam_fit(jam, body, body->drive, carom_jam_ground_of(jam, body), true, &move) ||
            carom_equal(move, body->carried))
            continue;
        // One that is fast and is turned aside goes where planes cannot tell.
        if (!carom_equal(move, carom_add(body->carry, body->drive)) &&
            carom_length(body->drive) >
                2 * carom_detail_at(jam->island->actors, body->actor.index)->inradius)
            continue;
        body->move = move;
        body->driver = body->pending = drives = true;
        body->force = body->priority;
        force = carom_most(force, body->priority);
        jam->push = carom_most(jam->push, carom_length(move));
        enlist(jam, body, 0);
    }
    for (size_t next = 0; next < jam->order.count; next++) {
        const carom_jam_body *body = &jam->bodies.items[jam->order.items[next]];
        for (uint32_t i = 0; i < body->count; i++) {
            carom_jam_body *other = carom_jam_side_of(jam, body, i).other;
            if (other && other->priority < force) enlist(jam, other, body->depth + 1);
        }
    }
    return drives;
}

static double share_of(const carom_jam_body *body, const carom_jam_body *other, carom_vec normal,
                       sharing way) {
    if (!body || body->depth == CAROM_NO_INDEX || (body->driver && way != RETREAT)) return 0;
    // To one that cannot shove it, it gives up only its own coming on.
    if (other && other->force <= body->priority &&
        carom_dot(normal, carom_sub(body->move, body->carried)) >= 0)
        return 0;
    if (!other || other->depth == body->depth || way == TIGHT) return 0.5;
    if (way == RETREAT) return body->depth < other->depth ? 1 : CAROM_ROUNDING;
    return body->depth < other->depth ? NEARER_SHARE : 1 - NEARER_SHARE;
}

/// Corrects each plane of the body that is failed. False if one cannot be.
static bool relax(carom_jam *jam, carom_jam_body *body, sharing way) {
    body->pending = false;
    for (uint32_t i = 0; i < body->count; i++) {
        carom_jam_side side = carom_jam_side_of(jam, body, i);
        carom_jam_body *other = side.other;
        double lack = -carom_jam_slack(&side, body->move);
        if (carom_jam_may_give(side.plane, lack)) continue;
        if (!side.plane->settled) {
            carom_vec relative = carom_sub(body->move, *side.theirs);
            carom_jam_settle_plane(jam, side.plane, side.second ? carom_negate(relative) : relative,
                                   CAROM_VEC_ZERO);
            i--;
            continue;
        }
        if (other && body->driver != other->driver && !side.plane->widened) {
            side.plane->widened = true;
            side.plane->least += CAROM_JAM_BERTH;
            lack += CAROM_JAM_BERTH;
        }
        double share = share_of(body, other, side.normal, way),
               other_share = share_of(other, body, carom_negate(side.normal), way);
        carom_vec own = carom_scale(carom_jam_unlocked(body, side.normal), share);
        carom_vec theirs = other ? carom_scale(carom_jam_unlocked(other, side.normal), other_share)
                                 : CAROM_VEC_ZERO;
        double gain = carom_dot(carom_add(own, theirs), side.normal);
        if (gain <= CAROM_PRECISION * (share + other_share)) return false;
        if (other && way != RETREAT)
            lack += OVERSHOOT * lack + (way == OUTWARD ? MARGIN * jam->push : 0);
        double force = lack / gain;
        if (side.plane->least > 0 && !other) body->pressed = jam->sweeps;
        body->move = carom_add_scaled(body->move, own, force);
        body->pending |= share > 0;
        body->hindered |= share > CAROM_ROUNDING;
        if (other && !body->driver && other->force > body->priority)
            body->force = carom_most(body->force, other->force);
        if (!other || other_share == 0) continue;
        if (!other->driver && body->force > other->priority)
            other->force = carom_most(other->force, body->force);
        other->hindered |= other_share > CAROM_ROUNDING;
        other->move = carom_add_scaled(other->move, theirs, -force);
        other->pending = true;
    }
    return true;
}

/// Gives the body the force of any that is shoving right behind it. Returns whether it has one.
static bool is_backed(const carom_jam *jam, carom_jam_body *body) {
    for (uint32_t i = 0; body->depth > 0 && i < body->count; i++) {
        carom_jam_side side = carom_jam_side_of(jam, body, i);
        if (side.other && side.other->force > body->priority &&
            side.plane->gap <= CAROM_CONTACT_RELEASE &&
            carom_dot(side.normal, side.other->move) > 0) {
            body->force = side.other->force;
            break;
        }
    }
    return body->force > body->priority;
}

/// A push mostly goes on as it was, so the search starts a little short of the last tick's answer.
static void guess_shoves(carom_jam *jam) {
    for (size_t i = 0; i < jam->order.count; i++) {
        carom_jam_body *body = &jam->bodies.items[jam->order.items[i]];
        double length = carom_length(body->shove);
        if (body->driver || body->irregular || length == 0 || !is_backed(jam, body)) continue;
        body->move = carom_add_scaled(body->move, carom_jam_unlocked(body, body->shove),
                                      GUESS * carom_least(1, jam->push / length));
        body->pending = true;
    }
}

static bool relax_all(carom_jam *jam, size_t most_visits, sharing way) {
    size_t visits = 0, count = jam->order.count;
    for (bool busy = true; busy; jam->sweeps++) {
        busy = false;
        for (size_t i = 0; i < count; i++) {
            carom_jam_body *body =
                &jam->bodies.items[jam->order.items[way == RETREAT ? count - 1 - i : i]];
            if (!body->pending) continue;
            if (++visits > most_visits * count || !relax(jam, body, way)) {
                body->pending = true;
                return false;
            }
            busy = true;
        }
    }
    return true;
}

static bool are_moves_sound(const carom_jam *jam) {
    for (size_t i = 0; i < jam->order.count; i++) {
        const carom_jam_body *body = &jam->bodies.items[jam->order.items[i]];
        carom_vec shove = carom_sub(body->move, body->carried);
        if (body->driver
                ? body->hindered && !carom_jam_is_within_wish(body, shove)
                : carom_length(shove) > (body->irregular ? 0 : CAROM_MOST_LEVERAGE * jam->push))
            return false;
    }
    return true;
}

static bool make_room(carom_jam *jam, bool driven) {
    driven = find_depths(jam, driven);
    guess_shoves(jam);
    // When lower bodies have too little room, what stops them is passed back to the higher.
    if ((!relax_all(jam, driven ? DRIVEN_VISITS : MOST_VISITS, OUTWARD) &&
         !(driven && relax_all(jam, DRIVEN_VISITS, RETREAT))) ||
        !are_moves_sound(jam))
        return false;
    for (size_t i = 0; driven && i < jam->order.count; i++) {
        carom_jam_body *body = &jam->bodies.items[jam->order.items[i]];
        if (body->driver) body->driven = body->move;
    }
    return true;
}

/// After a search that has failed, squeezes the bodies that a pusher still pressed on near its end.
/// False if it failed for one that has to be shoved in exact time.
static bool squeeze(carom_jam *jam, bool all) {
    uint32_t latest = 0;
    for (size_t i = 0; i < jam->order.count; i++) {
        const carom_jam_body *body = &jam->bodies.items[jam->order.items[i]];
        if (body->irregular && !carom_equal(body->move, body->carried)) return false;
        if (body->depth == 0 && body->pressed > latest) latest = body->pressed;
    }
    for (size_t i = 0; i < jam->order.count; i++) {
        carom_jam_body *body = &jam->bodies.items[jam->order.items[i]];
        if (body->depth == 0 && (all || body->pressed >= latest - latest / 10))
            body->squeezed = body->irregular = true;
    }
    return true;
}

static bool make_room_or_squeeze(carom_jam *jam) {
    for (int tries = 1;; tries++) {
        find_depths(jam, false);
        jam->sweeps = 0;
        if (relax_all(jam, TIGHT_VISITS, TIGHT) && are_moves_sound(jam)) return true;
        if (!squeeze(jam, tries == MOST_SQUEEZES)) return false;
        if (make_room(jam, false)) return true;
    }
}

/// Whether it has come less than half of the way that it shoved some body by.
static bool falls_short(const carom_jam *jam, const carom_jam_body *driver) {
    carom_vec missing = carom_sub(driver->driven, driver->move);
    for (uint32_t i = 0; i < driver->count; i++) {
        carom_jam_side side = carom_jam_side_of(jam, driver, i);
        if (!side.other || side.other->priority >= driver->priority) continue;
        double shove = -carom_dot(side.normal, side.other->shove);
        if (shove > 0 && -carom_dot(side.normal, missing) > shove / 2 + CAROM_CONTACT_RELEASE &&
            carom_jam_slack(&side, driver->driven) < shove + MARGIN * jam->push)
            return true;
    }
    return false;
}

bool carom_jam_curb_drivers(carom_jam *jam, bool altogether) {
    bool curbed = false;
    for (size_t i = 0; jam->island->actors->prioritised && i < jam->bodies.count; i++) {
        carom_jam_body *body = &jam->bodies.items[i];
        if (!body->driver || !falls_short(jam, body)) continue;
        carom_vec went = carom_sub(body->move, body->carried);
        if (carom_mover_walks(body->mover)) went = carom_level(went, carom_up_of(body->mover));
        body->drive = altogether ? CAROM_VEC_ZERO : went;
        curbed = true;
    }
    return curbed;
}

bool carom_jam_shove(carom_jam *jam) {
    // Failing all else, bodies meet a higher one as equals.
    return (jam->island->actors->prioritised && make_room(jam, true)) || make_room(jam, false) ||
           (carom_jam_is_large(jam) && make_room_or_squeeze(jam));
}
