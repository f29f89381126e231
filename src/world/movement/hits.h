// A mover's persistent contacts, which decide when being blocked is a new hit. Each `set` here is
// the mover's, where it is now.
#pragma once
#include "world/movement/mover.h"

/// For how many ends of a pass a contact that has blocked may stay parted, on a curve.
enum { CAROM_PASSES_OF_GRACE = 2 };

/// Moves each contact to the candidate that carries it on, and drops those that have none.
void carom_contacts_refresh(const carom_island *island, carom_mover *mover,
                            const carom_contact_set *set);
/// Adds a contact, with no hit, for each actor that it touches flush with one of its contacts.
void carom_contacts_add_flush(const carom_island *island, carom_mover *mover,
                              const carom_contact_set *set);
/// Counts the end of a pass, before the last refresh in it.
void carom_contacts_age(carom_mover *mover);
/// Ends the contacts with edges that the mover has got past, which would go on lending their
/// planes. True if there were any: the set is then out of date.
bool carom_contacts_drop_passed(carom_mover *mover, const carom_contact_set *set);
/// Makes the contact with the mover's ground, and no other, last for as long as that does.
void carom_contacts_mark_ground(carom_mover *mover);
/// Whether a candidate that is `blocking` is a contact already, other than the ground.
bool carom_contacts_press(const carom_island *island, const carom_mover *mover,
                          const carom_contact_set *set);

/// Notes that the candidate blocks the mover along `normal`, and raises a hit unless the contact is
/// known. `velocity` is the mover's before it was blocked.
void carom_note_hit(carom_island *island, carom_mover *mover, const carom_contact_set *set,
                    const carom_candidate *candidate, carom_vec normal, carom_vec velocity,
                    double depth);
/// The same for every candidate that is `blocking`.
void carom_note_hits(carom_island *island, carom_mover *mover, const carom_contact_set *set,
                     carom_vec velocity);
/// Raises a crush, unless the mover is crushed already.
void carom_note_crush(carom_island *island, carom_mover *mover, const carom_contact_set *set,
                      const carom_candidate *candidate, carom_vec normal, double depth);
