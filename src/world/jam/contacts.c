// The contacts and hits of a jam's bodies.
#include "world/jam/jam.h"
#include "world/movement/hits.h"

/// Two pieces that have slipped past each other by less than this are as near as they were.
static const double LEAST_SLIP = CAROM_CONTACT_RELEASE / 4;

/// The other's side of a plane, and the pieces of both.
typedef struct {
    uint32_t slot;
    const carom_convex *own, *piece;
} meeting;

static meeting meeting_at(const carom_jam *jam, const carom_jam_body *body,
                          const carom_jam_side *side) {
    const carom_jam_plane *plane = side->plane;
    const carom_convex *own = &body->pieces[side->second ? plane->other : plane->own];
    if (!side->other)
        return (meeting){jam->fixtures.items[plane->other].slot, own,
                         &jam->fixtures.items[plane->other].piece};
    return (meeting){side->other->actor.index, own,
                     &side->other->pieces[side->second ? plane->own : plane->other]};
}

/// The gap at the end of the tick. `point` gets where they touch then.
static double final_gap(const carom_jam *jam, const carom_jam_plane *plane, carom_vec *point) {
    bool fixed = plane->b == CAROM_NO_INDEX;
    const carom_jam_body *a = &jam->bodies.items[plane->a],
                         *b = fixed ? a : &jam->bodies.items[plane->b];
    carom_vec theirs = fixed ? jam->fixtures.items[plane->other].travel : b->move,
              slip = carom_sub(a->move, theirs);
    *point = carom_add(a->start, carom_add(plane->point, theirs));
    if (carom_square(slip) < LEAST_SLIP * LEAST_SLIP && !a->turned && !b->turned)
        return plane->gap + carom_dot(slip, plane->normal);
    carom_gap gap = carom_jam_gap(jam, plane, fixed ? a->move : slip);
    *point = carom_add(a->start, fixed ? gap.point_b : carom_add(gap.point_b, theirs));
    return gap.distance;
}

static const carom_persistent_contact *find(const carom_persistent_contacts *contacts,
                                            uint32_t slot, carom_vec normal) {
    for (size_t i = 0; i < contacts->count; i++) {
        const carom_contact *contact = &contacts->items[i].contact;
        if ((slot == CAROM_NO_SLOT || contact->other.index == slot) &&
            carom_dot(contact->normal, normal) >=
                (slot == CAROM_NO_SLOT ? CAROM_PARALLEL : CAROM_SAME_FACE))
            return &contacts->items[i];
    }
    return NULL;
}

/// Whether the other has the contact, or the body has slid onto this static from a flush one.
static bool is_known(const carom_jam *jam, const carom_mover *mover, const carom_jam_side *side,
                     uint32_t slot) {
    const carom_island *island = jam->island;
    carom_vec back = carom_negate(side->normal);
    if (!carom_is(carom_body_at(island->actors, slot), CAROM_IS_DYNAMIC))
        return find(&mover->memory->contacts, CAROM_NO_SLOT, side->normal) ||
               find(&mover->collider.contacts, CAROM_NO_SLOT, side->normal);
    return find(&carom_memory_of(island->movers, slot)->contacts, mover->slot, back) ||
           (side->other && find(&side->other->mover->collider.contacts, mover->slot, back));
}

static void raise_hit(const carom_jam *jam, const carom_jam_body *body, const carom_jam_side *side,
                      const carom_persistent_contact *noted) {
    carom_island *island = jam->island;
    carom_vec theirs =
        side->other ? side->other->move : jam->fixtures.items[side->plane->other].travel;
    double duration = island->pass->duration, gap = side->plane->gap;
    double closing =
        carom_dot(side->normal, carom_sub(theirs, body->carry)) -
        carom_least(carom_dot(side->normal, body->wish), carom_dot(side->normal, body->shove));
    double time = gap > CAROM_TOUCHING ? duration * gap / carom_most(closing, gap) : 0;
    double speed = closing / duration +
                   carom_dot(side->normal, body->mover->acceleration) * (duration / 2 - time);
    if (time == 0 && speed <= CAROM_STILL) return;
    carom_raised hit = carom_raise(island->actors, island->pass, CAROM_EVENT_HIT, body->mover->slot,
                                   noted->contact.other.index, time);
    hit.event.point = noted->contact.point;
    hit.event.normal = side->normal;
    hit.event.speed = carom_most(0, speed);
    hit.event.part_a = noted->own_part;
    hit.event.part_b = noted->contact.part;
    hit.event.triangle_b = noted->contact.triangle;
    hit.stopped_a = true;
    carom_mover_raise(island, body->mover, hit);
}

void carom_jam_note_contacts(const carom_jam *jam, const carom_jam_body *body) {
    carom_mover *mover = body->mover;
    carom_persistent_contacts *contacts = &mover->collider.contacts;
    if (body->solved) contacts->count = 0;
    for (uint32_t i = 0; i < body->count; i++) {
        carom_jam_side side = carom_jam_side_of(jam, body, i);
        bool blocks = side.plane->blocks[side.second];
        if (!blocks &&
            (!body->solved || carom_jam_slack(&side, body->move) > 4 * CAROM_CONTACT_RELEASE))
            continue;
        meeting met = meeting_at(jam, body, &side);
        const carom_persistent_contact *old = find(&mover->memory->contacts, met.slot, side.normal);
        bool flush = !side.other && side.plane->least == 0 &&
                     find(&mover->memory->contacts, CAROM_NO_SLOT, side.normal);
        if ((!blocks && !old && !flush) || find(contacts, met.slot, side.normal)) continue;
        carom_persistent_contact noted = {{carom_handle_at(jam->island->actors, met.slot),
                                           .normal = side.normal, met.piece->part,
                                           met.piece->triangle},
                                          met.own->part,
                                          .grace = blocks              ? CAROM_PASSES_OF_GRACE - 1
                                                   : old && old->grace ? old->grace - 1
                                                                       : 0};
        noted.parted = final_gap(jam, side.plane, &noted.contact.point) >
                       (old || blocks ? CAROM_CONTACT_RELEASE : CAROM_TOUCHING);
        if (noted.parted && (flush || !(blocks || (old && old->grace)))) continue;
        if (blocks && !old && !is_known(jam, mover, &side, met.slot))
            raise_hit(jam, body, &side, &noted);
        (void)CAROM_KEEP(jam->island->worker, contacts, noted);
    }
    if (body->solved && carom_mover_walks(mover)) carom_contacts_mark_ground(mover);
}
