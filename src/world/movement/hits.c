#include "world/movement/hits.h"

/// More than the rounding in a rank, and less than any real difference.
static const double TIE_BREAK = 1e-14;

static carom_contact contact_of(const carom_island *island, const carom_mover *mover,
                                const carom_contact_set *set, const carom_candidate *candidate,
                                carom_vec normal) {
    return (carom_contact){carom_obstacle_at(set, candidate)->actor,
                           carom_add(carom_mover_position(island, mover), candidate->gap.point_b),
                           normal,
                           candidate->piece.part,
                           candidate->piece.triangle,
                           NULL};
}

static bool same_face(const carom_contact *a, const carom_contact *b) {
    return carom_actor_equal(a->other, b->other) &&
           carom_dot(a->normal, b->normal) >= CAROM_SAME_FACE;
}

/// Whether two contacts lie in one plane. `old` was looked at `age` seconds ago, and may have moved
/// on with the obstacle.
static bool are_flush(const carom_contact *old, const carom_contact *found,
                      const carom_obstacle *obstacle, const carom_candidate *candidate,
                      double age) {
    if (carom_dot(old->normal, found->normal) < CAROM_PARALLEL) return false;
    double moved =
        carom_dot(carom_surface_velocity(candidate, obstacle, CAROM_AT_NOW), old->normal) * age;
    double apart = carom_dot(carom_sub(found->point, old->point), old->normal);
    // A mover may not have had its present velocity all that time.
    return fabs(apart - moved) <= CAROM_CONTACT_RELEASE + (obstacle->mover ? fabs(moved) : 0);
}

/// Moves a contact to the nearest candidate on the same face or, failing that, on a flush
/// neighbour. Among those that are about as near, the one that turns the normal least wins, and not
/// the corner of a tile.
static bool carry_on(const carom_island *island, const carom_mover *mover,
                     const carom_contact_set *set, carom_persistent_contact *kept) {
    carom_contact old = kept->contact;
    double best = INFINITY;
    const carom_candidate *taken = NULL;
    for (size_t i = 0; i < set->count; i++) {
        const carom_candidate *candidate = &set->items[i];
        carom_contact found =
            contact_of(island, mover, set, candidate, carom_plane_toward(candidate, old.normal));
        double rank = candidate->gap.distance > CAROM_SLOP
                          ? candidate->gap.distance
                          : CAROM_SLOP * (1 - carom_dot(old.normal, found.normal));
        if (!same_face(&old, &found)) {
            if (!are_flush(&old, &found, carom_obstacle_at(set, candidate), candidate,
                           island->now - mover->contacts_time))
                continue;
            rank += TIE_BREAK;
        }
        if (rank >= best) continue;
        best = rank;
        kept->contact = found;
        taken = candidate;
    }
    if (!taken) return false;
    kept->own_part = taken->own.part;
    // Of the flush pieces of one actor, a script is told of the one nearest to the mover's middle.
    if (set->count > 1 && carom_time_left(island) == 0 &&
        (taken->piece.part & taken->piece.triangle) != CAROM_NO_INDEX) {
        const carom_candidate *nearest = carom_nearest_flush(
            set, taken, kept->contact.normal, carom_bounds_center(mover->collider.box), false);
        if (nearest->obstacle == taken->obstacle)
            kept->contact = contact_of(island, mover, set, nearest, kept->contact.normal);
    }
    return true;
}

/// The index of the first of `count` contacts that is on the same face, or `count`.
static size_t find_face(const carom_persistent_contact *contacts, size_t count,
                        const carom_contact *contact) {
    size_t index = 0;
    while (index < count && !same_face(&contacts[index].contact, contact)) index++;
    return index;
}

/// Sliding round a curve, a mover leaves it by the tangent and is steered back in every pass.
/// That is one contact, though its gap may grow past the release in between. So is following a
/// surface that swings away.
static bool goes_along(const carom_island *island, const carom_mover *mover,
                       const carom_contact *contact) {
    const carom_mover *other = carom_island_mover(island, contact->other.index);
    if (other && other->turns && mover->pressing) return true;
    bool shoved = other && !carom_is_still(mover->plan.shove);
    carom_vec travel =
        carom_sub(mover->plan.path.now, shoved ? other->plan.path.now : mover->plan.carry.now);
    return !carom_is_zero(travel) &&
           fabs(carom_dot(travel, contact->normal)) <= carom_speed_rounding(travel);
}

void carom_contacts_age(carom_mover *mover) {
    carom_persistent_contacts *contacts = &mover->collider.contacts;
    for (size_t i = 0; i < contacts->count; i++)
        if (contacts->items[i].grace > 0) contacts->items[i].grace--;
}

bool carom_contacts_drop_passed(carom_mover *mover, const carom_contact_set *set) {
    carom_persistent_contacts *contacts = &mover->collider.contacts;
    size_t count = contacts->count;
    contacts->count = 0;
    for (size_t i = 0; i < count; i++)
        if (contacts->items[i].ground ||
            !carom_is_only_borrowed(set, contacts->items[i].contact.normal))
            contacts->items[contacts->count++] = contacts->items[i];
    return contacts->count < count;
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
        c.parted = !carry_on(island, mover, set, &c) && !c.ground;
        if (c.parted && (c.grace == 0 || !(was_parted || goes_along(island, mover, &c.contact))))
            continue;
        size_t twin = find_face(contacts->items, kept, &c.contact);
        if (twin < kept)
            contacts->items[twin].ground |= c.ground;
        else
            contacts->items[kept++] = c;
    }
    contacts->count = kept;
    mover->contacts_time = island->now;
}

void carom_contacts_add_flush(const carom_island *island, carom_mover *mover,
                              const carom_contact_set *set) {
    carom_persistent_contacts *contacts = &mover->collider.contacts;
    for (size_t i = 0; set->obstacles.count > 1 && i < set->count; i++) {
        const carom_candidate *candidate = &set->items[i];
        const carom_obstacle *obstacle = carom_obstacle_at(set, candidate);
        if (!carom_is_touching(candidate) || carom_is_embedded(candidate) || obstacle->mover)
            continue;
        for (size_t k = 0, count = contacts->count; k < count; k++) {
            carom_persistent_contact old = contacts->items[k];
            carom_contact found = contact_of(island, mover, set, candidate,
                                             carom_plane_toward(candidate, old.contact.normal));
            if (old.parted || !are_flush(&old.contact, &found, obstacle, candidate, 0) ||
                find_face(contacts->items, count, &found) < count)
                continue;
            (void)CAROM_KEEP(island->worker, contacts,
                             (carom_persistent_contact){found, .own_part = candidate->own.part});
            break;
        }
    }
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

static bool slid_from_neighbour(const carom_mover *mover, const carom_candidate *candidate,
                                const carom_contact *contact, const carom_obstacle *obstacle) {
    for (size_t i = 0; i < mover->collider.contacts.count; i++) {
        const carom_persistent_contact *old = &mover->collider.contacts.items[i];
        if (!(old->recent && obstacle->dynamic) &&
            are_flush(&old->contact, contact, obstacle, candidate, 0))
            return true;
    }
    return false;
}

static bool known_to_other(const carom_island *island, const carom_mover *mover,
                           const carom_contact *contact) {
    const carom_mover *other = carom_mover_of(island->movers, island->actors, contact->other.index);
    const carom_persistent_contacts *theirs =
        other ? &other->collider.contacts
              : &carom_memory_of(island->movers, contact->other.index)->contacts;
    carom_contact mirrored = {carom_handle_at(island->actors, mover->slot),
                              .normal = carom_negate(contact->normal)};
    if (find_face(theirs->items, theirs->count, &mirrored) < theirs->count) return true;
    // One that is parked has gone on ahead, so their contact may have seemed to open.
    if (!other || !other->parked) return false;
    const carom_persistent_contacts *own = &mover->memory->contacts,
                                    *old = &other->memory->contacts;
    return find_face(own->items, own->count, contact) < own->count ||
           find_face(old->items, old->count, &mirrored) < old->count;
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
    raised.event.triangle_b = candidate->piece.triangle;
    raised.stopped_a = true;
    return raised;
}

/// How fast the points that touch come together, by the mover's own `velocity` or else a shove.
static double approach_speed(const carom_mover *mover, const carom_candidate *candidate,
                             const carom_obstacle *obstacle, carom_vec velocity, carom_vec normal) {
    carom_vec theirs = carom_surface_velocity(candidate, obstacle, CAROM_AT_NOW);
    if (mover->turns)
        theirs = carom_sub(theirs, carom_cross(mover->plan.spin, candidate->gap.point_a));
    double own = carom_dot(carom_sub(theirs, velocity), normal);
    if (carom_is_still(mover->plan.shove)) return own;
    return carom_most(own, carom_dot(carom_sub(theirs, mover->plan.shove.now), normal));
}

void carom_note_hit(carom_island *island, carom_mover *mover, const carom_contact_set *set,
                    const carom_candidate *candidate, carom_vec normal, carom_vec velocity,
                    double depth) {
    bool bounced = candidate->bounced;
    candidate = carom_nearest_flush(set, candidate, normal,
                                    carom_bounds_center(mover->collider.box), false);
    const carom_obstacle *obstacle = carom_obstacle_at(set, candidate);
    carom_persistent_contacts *contacts = &mover->collider.contacts;
    carom_contact contact = contact_of(island, mover, set, candidate, normal);
    size_t index = find_face(contacts->items, contacts->count, &contact);
    carom_persistent_contact *old = index < contacts->count ? &contacts->items[index] : NULL;
    carom_persistent_contact noted = {contact, candidate->own.part, .ground = old && old->ground,
                                      .grace = bounced ? 0 : CAROM_PASSES_OF_GRACE,
                                      .recent = !old || old->recent};
    if (old) *old = noted;
    if (old && !bounced) return;
    carom_mover *other = obstacle->mover ? carom_island_mover(island, obstacle->actor.index) : NULL;
    bool known = slid_from_neighbour(mover, candidate, &contact, obstacle) ||
                 known_to_other(island, mover, &contact);
    if (!old) (void)CAROM_KEEP(island->worker, contacts, noted);

    carom_raised hit = event_at(island, mover, CAROM_EVENT_HIT, candidate, &contact, depth);
    double closing = approach_speed(mover, candidate, obstacle, velocity, normal);
    hit.event.speed = carom_most(0, closing);
    if (merge_hit(mover, &hit) || merge_hit(other, &hit)) return;
    // What starts the pass flush and at rest, and then is pressed on, has closed no gap.
    bool resting = island->now == 0 && closing <= CAROM_STILL && depth == 0;
    if (bounced || (!known && !resting)) carom_mover_raise(island, mover, hit);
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
