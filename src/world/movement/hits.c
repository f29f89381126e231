#include "world/movement/hits.h"

/// More than the rounding in a rank, and less than any real difference.
static const double TIE_BREAK = 1e-14;
enum { PASSES_OF_GRACE = 2 };

static carom_contact contact_of(const carom_island *island, const carom_mover *mover,
                                const carom_contact_set *set, const carom_candidate *candidate,
                                carom_vec normal) {
    return (carom_contact){carom_obstacle_at(set, candidate)->actor,
                           carom_add(carom_mover_position(island, mover), candidate->gap.point_b),
                           normal};
}

static bool same_face(const carom_contact *a, const carom_contact *b) {
    return carom_actor_equal(a->other, b->other) &&
           carom_dot(a->normal, b->normal) >= CAROM_SAME_FACE;
}

/// A contact's point is from when it was last looked at, so a surface that moves along its normal
/// may have left that point's plane by as much as it goes in a tick.
static bool are_flush(const carom_island *island, const carom_contact *old,
                      const carom_contact *found, const carom_obstacle *obstacle) {
    if (carom_dot(old->normal, found->normal) < CAROM_PARALLEL) return false;
    double drift = fabs(carom_dot(obstacle->motion.travel, found->normal)) * island->now;
    return fabs(carom_dot(carom_sub(found->point, old->point), old->normal)) <=
           CAROM_CONTACT_RELEASE + drift;
}

/// Moves a contact to the nearest candidate on the same face or, failing that, on a flush
/// neighbour. Among those that are about as near, the one that turns the normal least wins, and not
/// the corner of a tile.
static bool carry_on(const carom_island *island, const carom_mover *mover,
                     const carom_contact_set *set, carom_contact *contact) {
    carom_contact old = *contact;
    double best = INFINITY;
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *candidate = &set->items[i];
        carom_contact found =
            contact_of(island, mover, set, candidate, carom_plane_toward(candidate, old.normal));
        double rank = candidate->gap.distance > CAROM_SLOP
                          ? candidate->gap.distance
                          : CAROM_SLOP * (1 - carom_dot(old.normal, found.normal));
        if (!same_face(&old, &found)) {
            if (!are_flush(island, &old, &found, carom_obstacle_at(set, candidate))) continue;
            rank += TIE_BREAK;
        }
        if (rank >= best) continue;
        best = rank;
        *contact = found;
    }
    return best != INFINITY;
}

/// The index of the first of `count` contacts that is on the same face, or `count`.
static size_t find_face(const carom_persistent_contact *contacts, size_t count,
                        const carom_contact *contact) {
    size_t index = 0;
    while (index < count && !same_face(&contacts[index].contact, contact)) index++;
    return index;
}

/// Sliding round a curve, a mover leaves it by the tangent and is steered back in every pass.
/// That is one contact, though its gap may grow past the release in between.
static bool goes_along(const carom_mover *mover, const carom_contact *contact) {
    carom_vec travel = mover->plan.motion.travel;
    return !carom_is_zero(travel) &&
           fabs(carom_dot(travel, contact->normal)) <= carom_speed_rounding(travel);
}

void carom_contacts_age(carom_mover *mover) {
    carom_persistent_contacts *contacts = &mover->collider.contacts;
    for (size_t i = 0; i < contacts->count; i++)
        if (contacts->items[i].grace > 0) contacts->items[i].grace--;
}

void carom_contacts_refresh(const carom_island *island, carom_mover *mover,
                            const carom_contact_set *set) {
    carom_persistent_contacts *contacts = &mover->collider.contacts;
    size_t kept = 0;
    for (size_t i = 0; i < contacts->count; i++) {
        carom_persistent_contact c = contacts->items[i];
        c.recent = false;
        c.ground &= carom_mover_walks(mover);
        bool was_parted = c.parted;
        c.parted = !carry_on(island, mover, set, &c.contact) && !c.ground;
        if (c.parted && (c.grace == 0 || !(was_parted || goes_along(mover, &c.contact)))) continue;
        size_t twin = find_face(contacts->items, kept, &c.contact);
        if (twin < kept)
            contacts->items[twin].ground |= c.ground;
        else
            contacts->items[kept++] = c;
    }
    contacts->count = kept;
}

void carom_contacts_mark_ground(carom_mover *mover) {
    carom_persistent_contacts *contacts = &mover->collider.contacts;
    carom_contact ground = {mover->ground.actor, .normal = mover->ground.normal};
    for (size_t i = 0; i < contacts->count; i++)
        contacts->items[i].ground = same_face(&contacts->items[i].contact, &ground);
}

bool carom_contacts_press(const carom_island *island, const carom_mover *mover,
                          const carom_contact_set *set) {
    const carom_persistent_contacts *contacts = &mover->collider.contacts;
    for (size_t i = 0; i < set->count; i++) {
        if (!set->items[i].blocking) continue;
        carom_contact contact =
            contact_of(island, mover, set, &set->items[i], set->items[i].normal);
        size_t known = find_face(contacts->items, contacts->count, &contact);
        if (known < contacts->count && !contacts->items[known].ground) return true;
    }
    return false;
}

static bool slid_from_neighbour(const carom_island *island, const carom_mover *mover,
                                const carom_contact *contact, const carom_obstacle *obstacle) {
    for (size_t i = 0; i < mover->collider.contacts.count; i++) {
        const carom_persistent_contact *old = &mover->collider.contacts.items[i];
        if (!(old->recent && obstacle->dynamic) &&
            are_flush(island, &old->contact, contact, obstacle))
            return true;
    }
    return false;
}

/// `other` is the obstacle's mover, if it has one that can be blocked.
static bool known_to_other(const carom_island *island, const carom_mover *mover,
                           const carom_contact *contact, const carom_mover *other) {
    const carom_persistent_contacts *theirs =
        other ? &other->collider.contacts
              : &carom_memory_of(island->movers, contact->other.index)->contacts;
    carom_contact mirrored = {carom_handle_at(island->actors, mover->slot), contact->point,
                              carom_negate(contact->normal)};
    return find_face(theirs->items, theirs->count, &mirrored) < theirs->count;
}

/// If `raiser`, which may be NULL, has raised this very hit from either side, notes there that it
/// stopped `a` too.
static bool merge_hit(carom_mover *raiser, const carom_raised *hit) {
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

static carom_raised event_at(const carom_island *island, const carom_mover *mover,
                             carom_event_kind kind, const carom_candidate *candidate,
                             const carom_contact *contact, double depth) {
    carom_raised raised = carom_raise(island->actors, island->pass, kind, mover->slot,
                                      contact->other.index, island->now);
    raised.event.point = contact->point;
    raised.event.normal = contact->normal;
    raised.event.depth = depth;
    raised.event.part_a = candidate->own.part;
    raised.event.part_b = candidate->piece.part;
    raised.stopped_a = true;
    return raised;
}

/// How fast travel alone brings the two together, the mover's own `velocity` or else a shove.
static double approach_speed(const carom_mover *mover, const carom_obstacle *obstacle,
                             carom_vec velocity, carom_vec normal) {
    double own = carom_dot(carom_sub(obstacle->motion.now, velocity), normal);
    if (carom_is_zero(mover->plan.shove)) return own;
    return carom_most(own, carom_dot(carom_sub(obstacle->motion.now, mover->plan.shove), normal));
}

/// The velocity that an actor's spin about `center` gives a point of it, in this pass.
static carom_vec swing_at(const carom_island *island, uint32_t slot, carom_vec point,
                          carom_vec center) {
    const carom_mover *turner = carom_island_mover(island, slot);
    if (!turner || turner->turns == 0) return CAROM_VEC_ZERO;
    return carom_scale(carom_cross(turner->extras->traits.spin, carom_sub(point, center)),
                       CAROM_PI / 180);
}

void carom_note_hit(carom_island *island, carom_mover *mover, const carom_contact_set *set,
                    const carom_candidate *candidate, carom_vec normal, carom_vec velocity,
                    double depth) {
    const carom_obstacle *obstacle = carom_obstacle_at(set, candidate);
    carom_persistent_contacts *contacts = &mover->collider.contacts;
    carom_contact contact = contact_of(island, mover, set, candidate, normal);
    size_t index = find_face(contacts->items, contacts->count, &contact);
    carom_persistent_contact *old = index < contacts->count ? &contacts->items[index] : NULL;
    carom_persistent_contact noted = {contact, .ground = old && old->ground,
                                      .grace = candidate->bounced ? 0 : PASSES_OF_GRACE,
                                      .recent = !old || old->recent};
    if (old) *old = noted;
    if (old && !candidate->bounced) return;
    carom_mover *other = obstacle->mover ? carom_island_mover(island, obstacle->actor.index) : NULL;
    bool known = slid_from_neighbour(island, mover, &contact, obstacle) ||
                 known_to_other(island, mover, &contact, other);
    if (!old) (void)CAROM_KEEP(island->worker, contacts, noted);

    carom_raised hit = event_at(island, mover, CAROM_EVENT_HIT, candidate, &contact, depth);
    double closing = approach_speed(mover, obstacle, velocity, normal);
    carom_vec swing = carom_sub(
        swing_at(island, obstacle->actor.index, contact.point, obstacle->placed.position),
        swing_at(island, mover->slot, contact.point, carom_mover_position(island, mover)));
    hit.event.speed = carom_most(0, closing + carom_dot(swing, normal));
    if (merge_hit(mover, &hit) || merge_hit(other, &hit)) return;
    // What starts the pass flush and at rest, and then is pressed on, has closed no gap.
    bool resting = island->now == 0 && closing <= CAROM_STILL && depth == 0;
    if (candidate->bounced || (!known && !resting)) carom_mover_raise(island, mover, hit);
}

void carom_note_hits(carom_island *island, carom_mover *mover, const carom_contact_set *set,
                     carom_vec velocity) {
    for (size_t i = 0; i < set->count; i++)
        if (set->items[i].blocking)
            carom_note_hit(island, mover, set, &set->items[i], set->items[i].normal, velocity, 0);
}

void carom_note_crush(carom_island *island, carom_mover *mover, const carom_contact_set *set,
                      const carom_candidate *candidate, carom_vec normal, double depth) {
    if (carom_mover_is_crushed(mover)) return;
    carom_contact contact = contact_of(island, mover, set, candidate, normal);
    mover->collider.entrapment.crusher = contact.other;
    mover->collider.entrapment.crush_normal = normal;
    carom_mover_raise(island, mover,
                      event_at(island, mover, CAROM_EVENT_CRUSH, candidate, &contact, depth));
}
