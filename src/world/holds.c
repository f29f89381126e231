#include "world/holds.h"
#include "world/queue.h"
#include "world/scratch.h"

/// More than the rounding in a rank, and less than any real difference.
static const double TIE_BREAK = 1e-14;

static carom_contact contact_of(const carom_scratch *scratch, const carom_mover *mover,
                                const carom_touch *touch, carom_vec normal) {
    return (carom_contact){carom_handle_at(scratch->world, carom_obstacle_at(scratch, touch)->slot),
                           carom_add(carom_mover_position(mover, scratch->now), touch->gap.point_b),
                           normal};
}

static bool same_face(const carom_contact *a, const carom_contact *b) {
    return carom_actor_equal(a->other, b->other) &&
           carom_dot(a->normal, b->normal) >= CAROM_SAME_FACE;
}

/// A contact's point is from when it was last looked at, so a surface that moves along its normal
/// may have left that point's plane by as much as it goes in a tick.
static bool flush(const carom_scratch *scratch, const carom_contact *old, const carom_contact *new,
                  const carom_obstacle *obstacle) {
    if (carom_dot(old->normal, new->normal) < CAROM_PARALLEL) return false;
    double drift = fabs(carom_dot(obstacle->motion.travel, new->normal)) * scratch->now;
    return fabs(carom_dot(carom_sub(new->point, old->point), old->normal)) <=
           CAROM_CONTACT_RELEASE + drift;
}

/// Finds the nearest touch on the same face or, failing that, on a flush neighbour. Those within a
/// seam are all as near, so the one that turns the normal least wins, and not the corner of a tile.
static bool carry_on(const carom_scratch *scratch, const carom_mover *mover,
                     carom_contact *contact) {
    carom_contact old = *contact;
    double best = INFINITY;
    for (size_t i = 0; i < scratch->touches.count; i++) {
        const carom_touch *touch = &scratch->touches.items[i];
        carom_contact new =
            contact_of(scratch, mover, touch, carom_touch_plane_toward(touch, old.normal));
        double rank = touch->gap.distance > CAROM_SEAM
                          ? touch->gap.distance
                          : CAROM_SEAM * (1 - carom_dot(old.normal, new.normal));
        if (!same_face(&old, &new)) {
            if (!flush(scratch, &old, &new, carom_obstacle_at(scratch, touch))) continue;
            rank += TIE_BREAK;
        }
        if (rank >= best) continue;
        best = rank;
        *contact = new;
    }
    return best != INFINITY;
}

static carom_hold *find_face(const carom_holds *holds, size_t count, const carom_contact *contact) {
    for (size_t i = 0; i < count; i++)
        if (same_face(&holds->items[i].contact, contact)) return &holds->items[i];
    return NULL;
}

/// Sliding round a curve, a mover leaves it by the tangent and is steered back in every pass.
/// That is one contact, though its gap may grow past the release in between.
static bool goes_along(const carom_mover *mover, const carom_hold *hold) {
    carom_vec travel = mover->plan.motion.travel;
    return !carom_is_zero(travel) &&
           fabs(carom_dot(travel, hold->contact.normal)) <= carom_speed_rounding(travel);
}

void carom_holds_age(carom_mover *mover) {
    for (size_t i = 0; i < mover->holds.count; i++)
        if (mover->holds.items[i].grace > 0) mover->holds.items[i].grace--;
}

void carom_holds_refresh(carom_scratch *scratch, carom_mover *mover) {
    carom_holds *holds = &mover->holds;
    size_t kept = 0;
    for (size_t i = 0; i < holds->count; i++) {
        carom_hold hold = holds->items[i];
        hold.recent = false;
        hold.ground &= carom_mover_walks(mover);
        bool was_parted = hold.parted;
        hold.parted = !carry_on(scratch, mover, &hold.contact) && !hold.ground;
        if (hold.parted && (hold.grace == 0 || !(was_parted || goes_along(mover, &hold)))) continue;
        carom_hold *twin = find_face(holds, kept, &hold.contact);
        if (twin)
            twin->ground |= hold.ground;
        else
            holds->items[kept++] = hold;
    }
    holds->count = kept;
}

static bool slid_from_neighbour(const carom_scratch *scratch, const carom_mover *mover,
                                const carom_contact *contact, const carom_obstacle *obstacle) {
    bool dynamic = carom_is(obstacle->body, CAROM_IS_DYNAMIC);
    for (size_t i = 0; i < mover->holds.count; i++) {
        const carom_hold *hold = &mover->holds.items[i];
        if (!(hold->recent && dynamic) && flush(scratch, &hold->contact, contact, obstacle))
            return true;
    }
    return false;
}

static bool held_by_other(const carom_scratch *scratch, const carom_mover *mover,
                          const carom_contact *contact, const carom_obstacle *obstacle) {
    const carom_holds *holds = obstacle->mover
                                   ? &obstacle->mover->holds
                                   : &carom_extras_at(scratch->world, obstacle->slot)->holds;
    carom_contact mirrored = {carom_handle_at(scratch->world, mover->slot), contact->point,
                              carom_negate(contact->normal)};
    return find_face(holds, holds->count, &mirrored) != NULL;
}

/// If `raiser` has raised this very hit, from either side, notes there that it stopped `a` too.
static bool join_hit(carom_mover *raiser, const carom_raised *hit) {
    for (size_t i = raiser ? raiser->raised.count : 0; i-- > 0;) {
        carom_raised *old = &raiser->raised.items[i];
        if (old->event.time != hit->event.time) return false;
        double agreement = carom_dot(old->event.normal, hit->event.normal);
        bool same = old->id_a == hit->id_a && old->id_b == hit->id_b;
        bool swapped = old->id_a == hit->id_b && old->id_b == hit->id_a;
        if (old->event.kind != CAROM_EVENT_HIT ||
            !((same && agreement >= CAROM_SAME_FACE) || (swapped && -agreement >= CAROM_SAME_FACE)))
            continue;
        old->stopped_a |= same;
        old->stopped_b |= swapped;
        return true;
    }
    return false;
}

static carom_raised event_at(const carom_scratch *scratch, const carom_mover *mover,
                             carom_event_kind kind, const carom_touch *touch,
                             const carom_contact *contact, double depth) {
    carom_raised raised =
        carom_raise(scratch->world, kind, mover->slot, contact->other.index, scratch->now);
    raised.event.point = contact->point;
    raised.event.normal = contact->normal;
    raised.event.depth = depth;
    raised.event.part_a = touch->own.part;
    raised.event.part_b = touch->piece.part;
    raised.stopped_a = true;
    return raised;
}

/// How fast travel alone brings the two together, the mover's own `velocity` or else a shove.
static double closing_speed(const carom_mover *mover, const carom_obstacle *obstacle,
                            carom_vec velocity, carom_vec normal) {
    double own = carom_dot(carom_sub(obstacle->motion.now, velocity), normal);
    if (carom_is_zero(mover->plan.shove)) return own;
    return carom_most(own, carom_dot(carom_sub(obstacle->motion.now, mover->plan.shove), normal));
}

/// The velocity that an actor's spin about `center` gives a point of it, in this pass.
static carom_vec swing_at(const carom_scratch *scratch, uint32_t slot, carom_vec point,
                          carom_vec center) {
    const carom_mover *turner = carom_mover_of(scratch->world, slot);
    if (!turner || turner->turns == 0) return CAROM_VEC_ZERO;
    return carom_scale(carom_cross(turner->traits->spin, carom_sub(point, center)), CAROM_PI / 180);
}

void carom_holds_note(carom_scratch *scratch, carom_mover *mover, const carom_touch *touch,
                      carom_vec normal, carom_vec velocity, double depth) {
    const carom_obstacle *obstacle = carom_obstacle_at(scratch, touch);
    carom_contact contact = contact_of(scratch, mover, touch, normal);
    carom_hold *hold = find_face(&mover->holds, mover->holds.count, &contact);
    carom_hold noted = {contact, .ground = hold && hold->ground, .grace = touch->bounced ? 0 : 2,
                        .recent = !hold || hold->recent};
    if (hold) *hold = noted;
    if (hold && !touch->bounced) return;
    bool known = slid_from_neighbour(scratch, mover, &contact, obstacle) ||
                 held_by_other(scratch, mover, &contact, obstacle);
    if (!hold) (void)CAROM_KEEP(scratch, &mover->holds, noted);

    carom_raised hit = event_at(scratch, mover, CAROM_EVENT_HIT, touch, &contact, depth);
    double closing = closing_speed(mover, obstacle, velocity, normal);
    carom_vec swing = carom_sub(
        swing_at(scratch, obstacle->slot, contact.point, obstacle->placed.position),
        swing_at(scratch, mover->slot, contact.point, carom_mover_position(mover, scratch->now)));
    hit.event.speed = carom_most(0, closing + carom_dot(swing, normal));
    if (join_hit(mover, &hit) || join_hit(obstacle->mover, &hit)) return;
    // What starts the pass flush and at rest, and then is pressed on, has closed no gap.
    bool resting = scratch->now == 0 && closing <= CAROM_STILL && depth == 0;
    if (touch->bounced || (!known && !resting)) carom_mover_raise(scratch, mover, hit);
}

void carom_holds_note_blocking(carom_scratch *scratch, carom_mover *mover, carom_vec velocity) {
    for (size_t i = 0; i < scratch->touches.count; i++) {
        const carom_touch *touch = &scratch->touches.items[i];
        if (touch->blocking) carom_holds_note(scratch, mover, touch, touch->plane, velocity, 0);
    }
}

bool carom_holds_pressed(const carom_scratch *scratch, const carom_mover *mover) {
    for (size_t i = 0; i < scratch->touches.count; i++) {
        const carom_touch *touch = &scratch->touches.items[i];
        if (!touch->blocking) continue;
        carom_contact contact = contact_of(scratch, mover, touch, touch->plane);
        const carom_hold *hold = find_face(&mover->holds, mover->holds.count, &contact);
        if (hold && !hold->ground) return true;
    }
    return false;
}

void carom_holds_anchor(carom_mover *mover) {
    carom_contact ground = {mover->footing.ground, .normal = mover->footing.ground_normal};
    for (size_t i = 0; i < mover->holds.count; i++)
        mover->holds.items[i].ground = same_face(&mover->holds.items[i].contact, &ground);
}

void carom_holds_crush(carom_scratch *scratch, carom_mover *mover, const carom_touch *touch,
                       carom_vec normal, double depth) {
    if (carom_mover_is_crushed(mover)) return;
    carom_contact contact = contact_of(scratch, mover, touch, normal);
    mover->footing.crusher = contact.other;
    mover->footing.crush_normal = normal;
    carom_mover_raise(scratch, mover,
                      event_at(scratch, mover, CAROM_EVENT_CRUSH, touch, &contact, depth));
}
