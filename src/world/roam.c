#include "world/roam.h"
#include "world/broad.h"
#include "world/couples.h"

/// Filing a box in a tree takes as long as searching a list of this many.
static const double FILING_COST = 100;

static bool transfer(carom_world *world, uint32_t slot, bool roams) {
    carom_body *body = carom_body_at(world, slot);
    carom_dynamic_tree *to = world->indexes[roams ? CAROM_INDEX_ROAMING : CAROM_INDEX_DYNAMIC];
    if (!carom_dynamic_tree_insert(to, slot, carom_broad_fat(world, slot))) return false;
    carom_end_course(world, slot);
    carom_dynamic_tree_remove(carom_home_of(world, body), slot);
    carom_set_flag(body, CAROM_IS_ROAMING, roams);
    for (size_t i = 0; i < body->links.count; i++) {
        const carom_link *link = &body->links.items[i];
        carom_couple_chase_if_due(world, carom_couple_of(world, link), link->response);
    }
    return true;
}

bool carom_roam_sort_out(carom_world *world) {
    uint32_t by_hand = world->pass.manual ? world->pass.slot : CAROM_NO_SLOT;
    if (by_hand != CAROM_NO_SLOT && carom_is(carom_body_at(world, by_hand), CAROM_IS_ROAMING))
        carom_enlist(world, &world->unlinked, CAROM_IS_UNLINKED, by_hand);
    world->unlinked_roamers = 0;
    for (size_t i = 0; i < world->unlinked.count; i++) {
        uint32_t slot = world->unlinked.items[i];
        const carom_body *body = carom_body_at(world, slot);
        bool roams = carom_should_roam(body) && slot != by_hand;
        if (roams != carom_is(body, CAROM_IS_ROAMING) && !transfer(world, slot, roams))
            return false;
        world->unlinked_roamers += roams;
    }
    return true;
}

/// Adds to what a tree would have saved lately, or has saved. The index changes form only when that
/// has grown to the cost of a change, so no pattern of use costs over a few times the best choice.
static void weigh(carom_world *world, double saving) {
    carom_dynamic_tree *index = world->indexes[CAROM_INDEX_ROAMING];
    double most = FILING_COST * (double)carom_dynamic_tree_count(index);
    world->tree_saving = carom_clamp(world->tree_saving + saving, 0, most);
    if (world->tree_saving == most) {
        world->roamers_in_tree = true;
    } else if (world->tree_saving == 0 && world->roamers_in_tree) {
        world->roamers_in_tree = false;
        carom_dynamic_tree_loosen(index);
    }
}

void carom_roam_expect(carom_world *world, size_t searches) {
    carom_dynamic_tree *index = world->indexes[CAROM_INDEX_ROAMING];
    size_t count = carom_dynamic_tree_count(index);
    if (searches == 0 || count == 0) return;
    weigh(world, (double)searches * (double)count);
    if (world->roamers_in_tree) carom_dynamic_tree_tidy(index);
}

void carom_roam_note_moves(carom_world *world, size_t moves) {
    if (moves > 0) weigh(world, -FILING_COST * (double)moves);
}
