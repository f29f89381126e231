// Taking an island through a tick as a jam: see jam/jam.h.
#include "world/islands/planning.h"

/// With fewer pairs of movers that touch, exact times are cheap enough.
enum { FEWEST_TOUCHING = 8 };
/// Metres. A thinner mover needs the padding that only the narrow phase gives.
static const double LEAST_INRADIUS = CAROM_SEAM;

/// Whether the island is worth a look, and holds nothing that a jam cannot.
static bool may_be_jam(const carom_island *island, const uint32_t *indices, size_t count) {
    size_t contacts = 0;
    bool pushed = false;
    for (size_t i = 0; i < count; i++) {
        const carom_mover *mover = &island->movers->items[indices[i]];
        if (carom_detail_at(island->actors, mover->slot)->inradius < LEAST_INRADIUS) return false;
        for (size_t k = 0; contacts < FEWEST_TOUCHING && k < mover->collider.contacts.count; k++)
            contacts +=
                carom_is(carom_body_at(island->actors,
                                       mover->collider.contacts.items[k].contact.other.index),
                         CAROM_IS_DYNAMIC);
        for (size_t k = 0; contacts < FEWEST_TOUCHING && !pushed && k < mover->blocker_count; k++)
            pushed = carom_is(carom_body_at(island->actors, carom_blocker_at(island, mover, k)),
                              CAROM_IS_PUSHER | CAROM_HAS_MOVER);
    }
    return pushed || contacts >= FEWEST_TOUCHING;
}

static bool rides(const carom_island *island, const carom_mover *mover) {
    const carom_body *ground =
        carom_mover_walks(mover) ? carom_body_of(island->actors, mover->ground.actor) : NULL;
    return !carom_is_zero(mover->plan.carry.now) ||
           (ground && carom_is(ground, CAROM_IS_PUSHER | CAROM_HAS_MOVER));
}

static bool enrol_bodies(carom_island_solver *solver, const uint32_t *indices, size_t count) {
    carom_jam *jam = &solver->jam;
    carom_island *island = jam->island = &solver->island;
    if (!CAROM_MAKE_ROOM(island->worker, &jam->bodies, count) ||
        !CAROM_MAKE_ROOM(island->worker, &jam->order, count) ||
        !CAROM_MAKE_ROOM(island->worker, &jam->stack, count))
        return false;
    jam->bodies.count = count;
    for (uint32_t i = 0; i < count; i++) {
        carom_mover *mover = &island->movers->items[indices[i]];
        mover->place = i;
        jam->bodies.items[i] =
            (carom_jam_body){mover, solver->members[indices[i]].claim,
                             .wish = carom_scale(carom_motion_at(&mover->plan.path, CAROM_MIDWAY),
                                                 island->pass->duration),
                             .rides = rides(island, mover)};
    }
    return true;
}

/// Whether every body stays where its planes were looked for.
static bool keep_to_claims(const carom_jam *jam) {
    bool kept = true;
    for (const carom_jam_body *body = jam->bodies.items;
         body < jam->bodies.items + jam->bodies.count; body++) {
        carom_mover *mover = body->mover;
        mover->reach =
            carom_bounds_grown(carom_bounds_swept(mover->reach, body->move), CAROM_CONTACT_RELEASE);
        kept &= carom_bounds_enclose(body->claim, mover->reach);
    }
    return kept;
}

static void park(carom_island *island, carom_mover *mover) {
    island->now = island->pass->duration;
    carom_mover_advance(island, mover);
    mover->parked = true;
}

static void move_solved(carom_island *island, const carom_jam_body *body) {
    carom_mover *mover = body->mover;
    carom_vec velocity = carom_scale(body->move, island->pass->clock.rate);
    island->now = 0;
    mover->disturbed = true; // Nobody is to be told.
    carom_mover_follow(island, mover,
                       &(carom_plan){.own = {body->velocity, body->velocity},
                                     .path = {velocity, velocity},
                                     .force = INFINITY,
                                     .until = INFINITY});
    mover->curve = CAROM_VEC_ZERO;
    park(island, mover);
}

/// Moves some that are not solved, in exact time. False if one is squeezed, since what is parked
/// might have given way.
static bool move_exactly(carom_island_solver *solver, const uint32_t *indices, size_t count) {
    carom_mover *movers = solver->island.movers->items;
    bool free = true;
    for (size_t i = 0; i < count; i++) movers[indices[i]].parked = false;
    carom_move_island(solver, indices, count);
    for (size_t i = 0; i < count; i++) {
        carom_mover *mover = &movers[indices[i]];
        free &= !mover->cornered || !carom_actor_is_null(mover->memory->entrapment.crusher);
        park(&solver->island, mover);
    }
    return free;
}

static bool goes_alone(const carom_jam_body *body) {
    return !body->irregular && !body->rides && (body->packed || !carom_is_zero(body->shove));
}

/// Those in the jam go one at a time, and then the rest together.
static bool move_unsolved(carom_island_solver *solver, const uint32_t *indices) {
    carom_island *island = &solver->island;
    carom_jam *jam = &solver->jam;
    carom_slots *rest = &jam->stack;
    bool free = true;
    for (size_t i = 0; free && i < jam->order.count; i++) {
        const carom_jam_body *body = &jam->bodies.items[jam->order.items[i]];
        island->pushers_parked = !carom_is_zero(body->shove);
        if (!body->solved && goes_alone(body))
            free = move_exactly(solver, &indices[jam->order.items[i]], 1);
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

/// A walker goes with what it stands on, which a jam's shove does not know.
static bool shoves_a_ground(const carom_jam *jam) {
    for (const carom_jam_body *body = jam->bodies.items;
         jam->push > 0 && body < jam->bodies.items + jam->bodies.count; body++)
        for (uint32_t i = 0; carom_mover_walks(body->mover) && i < body->count; i++) {
            const carom_jam_body *other = carom_jam_side_of(jam, body, i).other;
            if (other && other->mover->slot == body->mover->ground.actor.index &&
                !carom_is_zero(other->shove))
                return true;
        }
    return false;
}

static bool play_jam(carom_island_solver *solver, const uint32_t *indices) {
    carom_island *island = &solver->island;
    carom_jam *jam = &solver->jam;
    if (!carom_jam_shove(jam) || !carom_jam_slide(jam) || shoves_a_ground(jam)) return false;
    if (!keep_to_claims(jam)) return true; // It is moved again with larger ones.
    const carom_jam_body *first = jam->bodies.items, *end = first + jam->bodies.count;
    for (const carom_jam_body *body = first; body < end; body++) {
        island->now = 0;
        body->mover->disturbed = body->mover->parked = true;
        if (body->solved)
            move_solved(island, body);
        else
            carom_mover_jump(island, body->mover, body->move);
        body->mover->disturbed = false;
    }
    if (!move_unsolved(solver, indices)) return false;
    carom_jam_note_contacts(jam);
    for (const carom_jam_body *body = first; body < end; body++) {
        carom_mover *mover = body->mover;
        mover->parked = false;
        if (!carom_is_zero(body->shove))
            mover->plan.shove.end = carom_scale(body->shove, island->pass->clock.rate);
        if (body->solved) carom_name_ground(island->actors, mover);
        carom_end_creep(island, mover, true);
    }
    return true;
}

bool carom_move_jam(carom_island_solver *solver, const uint32_t *indices, size_t count) {
    carom_island *island = &solver->island;
    island->now = 0;
    if (count < CAROM_SMALLEST_JAM || !carom_pass_is_tick(island->pass) ||
        !may_be_jam(island, indices, count) || !enrol_bodies(solver, indices, count) ||
        !carom_jam_find_planes(&solver->jam) || solver->jam.touching < FEWEST_TOUCHING)
        return false;
    if (play_jam(solver, indices)) return true;
    for (size_t i = 0; i < count; i++) carom_start_member(solver, indices[i]);
    return false;
}
