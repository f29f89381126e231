// Making room for the pushers in a jam, by relaxation: each plane that is failed parts its two
// bodies, until none is. That would spread through a deep jam as slowly as heat does, so the body
// that is farther from the pusher takes nearly all of each correction.
#include "world/jam/jam.h"

/// The share of a correction that the nearer body takes.
static const double NEARER_SHARE = 0.15;
/// Bodies are parted by this much more than they need, as a share of the push, so that the search
/// ends. They close up again when they take their own moves.
static const double MARGIN = 0.04;
/// The share of the last tick's shove that the search starts from.
static const double GUESS = 0.9;
/// How deep a shove may leave one body in another.
static const double GIVE = 2e-5;
enum { MOST_VISITS = 300 }; ///< For each body, on average.

static void enlist(carom_jam *jam, carom_jam_body *body, uint32_t depth) {
    if (body->depth != CAROM_NO_INDEX) return;
    body->depth = depth;
    jam->order.items[jam->order.count++] = (uint32_t)(body - jam->bodies.items);
}

static bool is_pushed(const carom_jam *jam, const carom_jam_body *body) {
    for (uint32_t i = 0; i < body->count; i++)
        if (carom_jam_side_of(jam, body, i).plane->least > CAROM_NOISE) return true;
    return false;
}

static bool outranks_neighbour(const carom_jam *jam, const carom_jam_body *body) {
    for (uint32_t i = 0; i < body->count; i++) {
        const carom_jam_body *other = carom_jam_side_of(jam, body, i).other;
        if (other && other->priority < body->priority) return true;
    }
    return false;
}

/// Lists the bodies that the push can move, by their depth. Higher bodies push too if it is
/// `driven`.
static void find_depths(carom_jam *jam, bool driven) {
    double force = -INFINITY;
    jam->order.count = 0;
    for (carom_jam_body *body = jam->bodies.items; body < jam->bodies.items + jam->bodies.count;
         body++) {
        body->depth = CAROM_NO_INDEX;
        body->move = CAROM_VEC_ZERO;
        body->pending = jam->push > 0 && is_pushed(jam, body);
        body->driver = false;
        if (body->pending) {
            force = INFINITY;
            enlist(jam, body, 0);
        }
    }
    for (carom_jam_body *body = jam->bodies.items;
         driven && body < jam->bodies.items + jam->bodies.count; body++) {
        carom_vec move;
        if (body->pending || body->rides || !outranks_neighbour(jam, body) ||
            !carom_jam_fit(jam, body, body->wish, NULL, true, &move) || carom_is_zero(move))
            continue;
        body->move = move;
        body->driver = body->pending = true;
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
}

static bool gives_way(const carom_jam_body *body) {
    return body && body->depth != CAROM_NO_INDEX && !body->driver;
}

/// Corrects each plane of the body that is failed. False if one cannot be.
static bool relax(carom_jam *jam, carom_jam_body *body) {
    body->pending = false;
    for (uint32_t i = 0; i < body->count; i++) {
        carom_jam_side side = carom_jam_side_of(jam, body, i);
        carom_jam_body *other = side.other;
        double lack = -carom_jam_slack(&side, body->move);
        if (lack <= CAROM_NOISE || lack <= carom_least(GIVE, side.plane->gap + GIVE)) continue;
        if (!side.plane->settled) {
            carom_vec relative = other ? carom_sub(body->move, other->move) : body->move;
            carom_jam_settle_plane(jam, side.plane,
                                   side.second ? carom_negate(relative) : relative);
            i--;
            continue;
        }
        double share = !gives_way(body)              ? 0
                       : !gives_way(other)           ? 1
                       : body->depth == other->depth ? 0.5
                       : body->depth < other->depth  ? NEARER_SHARE
                                                     : 1 - NEARER_SHARE;
        carom_vec own = carom_scale(carom_jam_unlocked(body, side.normal), share),
                  theirs = CAROM_VEC_ZERO;
        if (gives_way(other))
            theirs = carom_scale(carom_jam_unlocked(other, side.normal), 1 - share);
        double gain = carom_dot(carom_add(own, theirs), side.normal);
        if (gain < CAROM_PRECISION) return false;
        double force = (lack + (other ? MARGIN * jam->push : 0)) / gain;
        body->move = carom_add_scaled(body->move, own, force);
        body->pending = share > 0;
        if (!gives_way(other)) continue;
        other->move = carom_add_scaled(other->move, theirs, -force);
        other->pending = true;
    }
    return true;
}

/// A push mostly goes on as it was, so the search starts a little short of the last tick's answer.
static void guess_shoves(carom_jam *jam) {
    for (size_t i = 0; i < jam->order.count; i++) {
        carom_jam_body *body = &jam->bodies.items[jam->order.items[i]];
        double length = carom_length(body->shove);
        if (body->driver || body->irregular || length == 0) continue;
        body->move = carom_scale(carom_jam_unlocked(body, body->shove),
                                 GUESS * carom_least(1, jam->push / length));
        body->pending = true;
    }
}

static bool make_room(carom_jam *jam, bool driven) {
    find_depths(jam, driven);
    guess_shoves(jam);
    size_t visits = 0;
    for (bool busy = true; busy;) {
        busy = false;
        for (size_t i = 0; i < jam->order.count; i++) {
            carom_jam_body *body = &jam->bodies.items[jam->order.items[i]];
            if (!body->pending) continue;
            if (++visits > MOST_VISITS * jam->order.count || !relax(jam, body)) return false;
            busy = true;
        }
    }
    double fastest = CAROM_MOST_LEVERAGE * jam->push;
    for (size_t i = 0; i < jam->order.count; i++) {
        const carom_jam_body *body = &jam->bodies.items[jam->order.items[i]];
        if (!body->driver && !carom_is_zero(body->move) &&
            (body->irregular || carom_length(body->move) > fastest))
            return false;
    }
    return true;
}

bool carom_jam_shove(carom_jam *jam) {
    // Bodies that have no room for a higher one meet it as equals.
    return (jam->island->actors->prioritised && make_room(jam, true)) || make_room(jam, false);
}
