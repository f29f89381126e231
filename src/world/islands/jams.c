// Taking an island through a tick as a jam: see jam/jam.h.
#include "base/aligned.h"
#include "world/islands/planning.h"

/// With fewer pairs of movers that touch, exact times are cheap enough.
enum { FEWEST_TOUCHING = 8 };
/// A jam is moved again when a higher body does not come as far as it has shoved the lower.
enum { MOST_TRIES = 4 };
/// Metres. A thinner mover needs the padding that only the narrow phase gives.
static const double LEAST_INRADIUS = CAROM_SEAM;

/// Whether the island is worth a look.
static bool may_be_jam(const carom_island *island, const uint32_t *indices, size_t count) {
    size_t contacts = 0;
    for (size_t i = 0; i < count && contacts < FEWEST_TOUCHING; i++) {
        const carom_mover *mover = &island->movers->items[indices[i]];
        for (size_t k = 0; k < mover->collider.contacts.count; k++)
            contacts +=
                carom_is(carom_body_at(island->actors,
                                       mover->collider.contacts.items[k].contact.other.index),
                         CAROM_IS_DYNAMIC);
        for (size_t k = 0; k < mover->blocker_count; k++)
            if (carom_is(carom_body_at(island->actors, carom_blocker_at(island, mover, k)),
                         CAROM_IS_PUSHER | CAROM_HAS_MOVER))
                return true;
    }
    return contacts >= FEWEST_TOUCHING;
}

static bool enrol_bodies(carom_island_solver *solver, const uint32_t *indices, size_t count,
                         bool again) {
    carom_jam *jam = &solver->jam;
    carom_island *island = jam->island = &solver->island;
    size_t pieces = 0;
    for (size_t i = 0; i < count; i++)
        pieces += island->movers->items[indices[i]].collider.pieces.count;
    if (!CAROM_MAKE_ROOM(island->worker, &jam->bodies, count + 1) ||
        !CAROM_MAKE_ROOM(island->worker, &jam->pieces, pieces) ||
        !CAROM_MAKE_ROOM(island->worker, &jam->order, count) ||
        !CAROM_MAKE_ROOM(island->worker, &jam->stack, count) ||
        !CAROM_MAKE_ROOM(island->worker, &jam->places, island->movers->count))
        return false;
    jam->bodies.count = count;
    jam->bodies.items[count].move = CAROM_VEC_ZERO;
    carom_convex *copies = jam->pieces.items;
    for (uint32_t i = 0; i < count; i++) {
        carom_mover *mover = &island->movers->items[indices[i]];
        double duration = island->pass->duration;
        const carom_motion own = carom_jam_own_motion(mover);
        carom_vec wish = carom_scale(carom_motion_at(&own, CAROM_MIDWAY), duration);
        jam->places.items[indices[i]] = i;
        jam->bodies.items[i] =
            (carom_jam_body){.lock = mover->extras->traits.lock,
                             .actor = carom_handle_at(island->actors, mover->slot),
                             .priority = mover->extras->traits.priority,
                             .start = mover->position,
                             .pieces = copies,
                             .piece_count = (uint32_t)mover->collider.pieces.count,
                             .mover = mover,
                             .claim = solver->members[indices[i]].claim,
                             .wish = wish,
                             .drive = again ? jam->bodies.items[i].drive : wish,
                             .carry = carom_jam_carry_of(island, mover),
                             .shove = carom_scale(mover->memory->shove, duration)};
        for (size_t k = 0; k < mover->collider.pieces.count; k++)
            *copies++ = mover->collider.pieces.items[k];
        if (carom_detail_at(island->actors, mover->slot)->inradius < LEAST_INRADIUS) return false;
    }
    return true;
}

/// Whether every body stays where its planes were looked for.
static bool keep_to_claims(const carom_jam *jam) {
    bool kept = true;
    for (const carom_jam_body *body = jam->bodies.items;
         body < jam->bodies.items + jam->bodies.count; body++) {
        carom_bounds reach = carom_bounds_grown(
            carom_bounds_swept(
                carom_body_bounds(carom_body_at(jam->island->actors, body->actor.index)),
                body->move),
            CAROM_CONTACT_RELEASE);
        if (carom_bounds_enclose(body->claim, reach)) continue;
        body->mover->reach = reach;
        kept = false;
    }
    return kept;
}

static void park(carom_island *island, carom_mover *mover) {
    island->now = island->pass->duration;
    carom_mover_advance(island, mover);
    mover->parked = true;
}

/// Takes a solved body to the end of its path, and any other by its carry and shove.
static void set_off(carom_island *island, const carom_jam_body *body) {
    carom_mover *mover = body->mover;
    island->now = 0;
    mover->disturbed = true; // Nobody is to be told.
    if (body->solved) {
        carom_mover_go_straight(island, mover, body->move);
        mover->plan.own.end = body->velocity;
        mover->plan.carry.end = carom_scale(body->carry, island->pass->clock.rate);
    } else {
        carom_plan plan = mover->plan;
        plan.path = carom_jam_own_motion(mover);
        plan.carry = plan.borne = (carom_motion){0};
        if (!carom_is_zero(body->carry)) carom_mover_follow(island, mover, &plan);
        carom_mover_jump(island, mover, body->move);
    }
    mover->disturbed = false;
    mover->reach = carom_bounds_grown(mover->track->covered, CAROM_CONTACT_RELEASE);
}

/// Moves some that are not solved, in exact time. False if one is squeezed, since what is parked
/// might have given way.
static bool move_exactly(carom_island_solver *solver, const uint32_t *indices, size_t count) {
    carom_mover *movers = solver->island.movers->items;
    const carom_jam *jam = &solver->jam;
    bool free = true;
    for (size_t i = 0; i < count; i++) movers[indices[i]].parked = false;
    carom_move_island(solver, indices, count);
    for (size_t i = 0; i < count; i++) {
        carom_mover *mover = &movers[indices[i]];
        free &= !mover->cornered || !carom_actor_is_null(mover->memory->entrapment.crusher) ||
                jam->bodies.items[jam->places.items[indices[i]]].squeezed;
        park(&solver->island, mover);
    }
    return free;
}

static bool goes_alone(const carom_jam_body *body) {
    return !body->irregular &&
           (carom_jam_bears(body) || (body->packed && body->mover->movement == CAROM_WALK));
}

/// Walkers in the jam, and all that it has carried or shoved, go one at a time, and then the rest
/// together.
static bool move_unsolved(carom_island_solver *solver, const uint32_t *indices) {
    carom_island *island = &solver->island;
    carom_jam *jam = &solver->jam;
    carom_slots *rest = &jam->stack;
    bool free = true;
    for (size_t i = 0; free && i < jam->order.count; i++) {
        const carom_jam_body *body = &jam->bodies.items[jam->order.items[i]];
        if (body->solved || !goes_alone(body)) continue;
        island->pushers_parked = carom_jam_bears(body);
        free = move_exactly(solver, &indices[jam->order.items[i]], 1);
        if (!carom_is_zero(body->carry))
            body->mover->plan.carry.end = carom_scale(
                carom_is_zero(body->shove) ? body->move : body->carry, island->pass->clock.rate);
    }
    island->pushers_parked = false;
    for (size_t i = 0; i < jam->bodies.count; i++) {
        const carom_jam_body *body = &jam->bodies.items[i];
        if (!body->solved && !goes_alone(body)) rest->items[rest->count++] = indices[i];
    }
    free = free && (rest->count == 0 || move_exactly(solver, rest->items, rest->count));
    rest->count = 0;
    for (size_t i = 0; free && i < jam->bodies.count; i++) {
        if (jam->bodies.items[i].solved) continue;
        jam->bodies.items[i].mover->parked = false;
        rest->items[rest->count++] = indices[i];
    }
    carom_finish_island(solver, rest->items, rest->count);
    rest->count = 0;
    return free;
}

/// Asks for what the next three bodies will write, each as far as its pointers have come.
static void fetch_results(const carom_jam_body *next) {
    carom_fetch(next[2].mover, offsetof(carom_mover, collider));
    carom_fetch(&next[2].mover->collider.contacts, 0);
    carom_fetch(next[1].mover->track, sizeof(carom_track));
    carom_fetch(&next[1].mover->memory->contacts, 0);
    const carom_mover *mover = next[0].mover;
    size_t contacts = mover->memory->contacts.count * sizeof(carom_persistent_contact);
    carom_fetch(mover->track->points.items, 2 * sizeof(carom_waypoint));
    carom_fetch(mover->memory->contacts.items, contacts);
    carom_fetch(mover->collider.contacts.items, contacts);
}

typedef enum { MOVED, NO_ROOM, CURBED } outcome;

static outcome play_jam(carom_island_solver *solver, const uint32_t *indices, int tries) {
    carom_island *island = &solver->island;
    carom_jam *jam = &solver->jam;
    carom_jam_carry(jam);
    if (!carom_jam_shove(jam) || !carom_jam_slide(jam)) return NO_ROOM;
    if (!keep_to_claims(jam)) return MOVED; // It is moved again with larger ones.
    carom_jam_body *first = jam->bodies.items, *end = first + jam->bodies.count;
    bool solved = true;
    for (const carom_jam_body *body = first; body < end; body++) solved &= body->solved;
    for (const carom_jam_body *body = first; !solved && body < end; body++) {
        set_off(island, body);
        body->mover->parked = true;
    }
    if (!solved && !move_unsolved(solver, indices)) return NO_ROOM;
    for (carom_jam_body *body = first; !solved && body < end; body++) {
        if (body->solved) continue;
        body->move = carom_sub(body->mover->position, body->start);
        body->pieces = body->mover->collider.pieces.items;
        body->turned = body->mover->turns;
    }
    if (tries < MOST_TRIES && carom_jam_curb_drivers(jam, tries > 1)) return CURBED;
    for (const carom_jam_body *body = first; body < end; body++) {
        carom_mover *mover = body->mover;
        if (end - body > 3) fetch_results(body + 1);
        if (solved) set_off(island, body);
        if (body->solved || carom_jam_bears(body)) carom_jam_note_contacts(jam, body);
        mover->parked = false;
        if (!carom_is_zero(body->shove))
            mover->plan.shove.end = carom_scale(body->shove, island->pass->clock.rate);
        if (body->solved) carom_name_ground(island->actors, mover);
        carom_end_creep(island, mover, true);
    }
    return MOVED;
}

bool carom_move_jam(carom_island_solver *solver, const uint32_t *indices, size_t count) {
    carom_island *island = &solver->island;
    island->now = 0;
    if (count < CAROM_SMALLEST_JAM || !carom_pass_is_tick(island->pass) ||
        !may_be_jam(island, indices, count))
        return false;
    for (int tries = 1;; tries++) {
        if (!enrol_bodies(solver, indices, count, tries > 1) ||
            !carom_jam_find_planes(&solver->jam) || solver->jam.touching < FEWEST_TOUCHING)
            return false;
        outcome result = play_jam(solver, indices, tries);
        if (result == MOVED) return true;
        for (size_t i = 0; i < count; i++) carom_start_member(solver, indices[i]);
        if (result == NO_ROOM) return false;
    }
}
