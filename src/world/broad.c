#include "world/broad.h"
#include "base/hash.h"
#include "shape/convex/core.h"
#include "world/couples.h"
#include "world/links.h"

/// More ticks mean fewer searches but more pairs to test in each tick.
static const double TICKS_AHEAD = 12;
/// A fast actor looks ahead no farther than this many times its own size.
static const double SIZES_AHEAD = 2;

/// How many times as far a roamer looks, by how many fat boxes in a row met nothing to test. Its
/// pairs are the cheapest to test, so it always looks a little farther.
static const double STRETCHES[] = {1.4, 1.4, 3, 6};

static double stretch(const carom_world *world, carom_body *body) {
    if (!carom_is(body, CAROM_IS_ROAMING)) return 1;
    // Larger boxes would slow the searches of the roamers' tree, if it is in use.
    bool lonely = carom_is(body, CAROM_IS_MOVING) && !world->roamers_in_tree;
    for (size_t i = 0; lonely && world->chases.count > 0 && i < body->links.count; i++)
        lonely = !carom_couple_of(world, &body->links.items[i])->chase;
    if (!lonely)
        body->loneliness = 0;
    else if (body->loneliness + 1U < CAROM_COUNT_OF(STRETCHES))
        body->loneliness++;
    return STRETCHES[body->loneliness];
}

void carom_broad_fatten(const carom_world *world, uint32_t slot, carom_bounds reach,
                        carom_vec delta) {
    carom_body *body = carom_body_at(world, slot);
    double stride = carom_largest(delta);
    double farthest = SIZES_AHEAD * carom_largest(carom_bounds_size(body->box));
    double ticks = stride * TICKS_AHEAD > farthest ? farthest / stride : TICKS_AHEAD;
    ticks *= stretch(world, body);
    // Actors that set off together must not all search in the same ticks.
    double chance =
        (double)(carom_hash_word(carom_hash_word(0, slot), world->tick) >> 48) * 0x1p-16;
    ticks *= carom_is(body, CAROM_IS_MOVING) ? 0.75 + chance / 2 : 1.25 * chance;
    carom_box fat = carom_box_around(carom_bounds_swept(
        carom_bounds_grown(reach, CAROM_REACH_MARGIN), carom_scale(delta, ticks)));
    world->fat_boxes[slot] =
        (carom_fat_box){{fat.min[0], fat.min[1], fat.min[2]}, {fat.max[0], fat.max[1], fat.max[2]}};
}

void carom_broad_refit(carom_world *world, uint32_t slot, carom_bounds reach, carom_vec delta) {
    carom_broad_fatten(world, slot, reach, delta);
    carom_dynamic_tree_move(carom_home_of(world, carom_body_at(world, slot)), slot,
                            carom_broad_fat(world, slot));
    carom_enlist(world, &world->unlinked, CAROM_IS_UNLINKED, slot);
}

static carom_bounds standing_reach(const carom_body *body) {
    return carom_bounds_grown(carom_bounds_moved(body->box, body->position), CAROM_REACH_MARGIN);
}

void carom_broad_place(carom_world *world, uint32_t slot) {
    const carom_body *body = carom_body_at(world, slot);
    if (!carom_is(body, CAROM_IS_FILED)) return;
    carom_broad_outline(world, slot);
    carom_broad_refit(world, slot, standing_reach(body),
                      carom_scale(body->velocity, 1 / world->tick_rate));
}

void carom_broad_shrink(carom_world *world, uint32_t slot) {
    const carom_body *body = carom_body_at(world, slot);
    double needed = carom_largest(carom_bounds_size(standing_reach(body)));
    if (carom_largest(carom_bounds_size(carom_broad_fat(world, slot))) >
        (2 + 2 * SIZES_AHEAD) * needed)
        carom_broad_place(world, slot);
}

void carom_broad_unfile(carom_world *world, uint32_t slot) {
    carom_body *body = carom_body_at(world, slot);
    if (!carom_is(body, CAROM_IS_FILED)) return;
    carom_end_course(world, slot);
    carom_dynamic_tree_remove(carom_home_of(world, body), slot);
    body->flags &= ~(uint32_t)(CAROM_IS_FILED | CAROM_IS_ROAMING);
}

void carom_broad_review(carom_world *world, uint32_t slot) {
    const carom_body *body = carom_body_at(world, slot);
    for (size_t i = 0; i < body->links.count; i++) {
        const carom_link *link = &body->links.items[i];
        carom_response response = carom_pair_response(world, slot, link->other, NULL);
        carom_couple_set_response(world, carom_couple_of(world, link), response);
    }
}
