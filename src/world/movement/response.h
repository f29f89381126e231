// What a mover does about its contact set. These write its `next` plan, which starts as what is
// left of its `plan`. So movers that meet at one moment all answer what the others were doing.
#pragma once
#include "world/movement/mover.h"

/// For a mover that stops, slides or bounces.
void carom_respond(carom_island *island, carom_mover *mover, carom_contact_set *set);
/// Whether its only contact and candidate is a still face with this normal, that it lies square on.
bool carom_is_on_one_face(const carom_mover *mover, const carom_contact_set *set, carom_vec normal);
/// Writes the `next` plan that `carom_respond` would, for a mover that ended the last pass so, with
/// no look round. False if it does not simply slide on.
bool carom_slide_on_one_face(const carom_island *island, carom_mover *mover);
/// Whether a pusher in the set is coming at the mover.
bool carom_is_pushed(const carom_contact_set *set);
/// Completes a plan whose `path` is what the mover wants: adds what pushers make it do, and
/// raises the hits and then the crush. `incoming` is its velocity before it was blocked.
void carom_yield(carom_island *island, carom_mover *mover, carom_contact_set *set,
                 carom_vec incoming);

/// What a mover would be doing but for the contacts that it has been pressed on since the pass
/// began. Sliding from one wall onto the next with only what is left of its velocity, it would
/// swing to and fro in every corner that is wider than a right angle. `level` is for a walker on
/// the ground.
carom_vec carom_wish(carom_mover *mover, carom_contact_set *set, bool level);
/// Notes what was left of that wish.
void carom_wish_granted(const carom_island *island, carom_mover *mover,
                        const carom_contact_set *set, carom_vec wish, carom_vec left);

/// `velocity`, which a contact has just changed by `change`, less what the mover's friction takes
/// on a surface that moves at `surface`.
carom_vec carom_rubbed(const carom_mover *mover, carom_vec velocity, carom_vec change,
                       carom_vec surface);
/// Whether a bouncer that closes on a surface at this speed leaves it again, and does not settle.
bool carom_rebounds(const carom_island *island, const carom_mover *mover, carom_vec normal,
                    double closing);
