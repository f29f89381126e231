// One overlapping pair, followed along its two paths to find where it begins and ends.
#pragma once
#include "world/queue.h"
#include "world/scratch.h"

/// `a` has the lower id, so no bit depends on who found the pair.
typedef struct {
    const carom_world *world;
    carom_scratch *scratch;
    carom_raised_list *raised;
    uint32_t a, b, couple;
    uint32_t order;
    bool open;
    carom_end_reason reason;
} carom_watch;

static inline carom_watch carom_watch_couple(const carom_world *world, carom_scratch *scratch,
                                             uint32_t number) {
    const carom_couple *couple = &world->couples.items[number];
    return (carom_watch){.world = world,
                         .scratch = scratch,
                         .raised = &scratch->raised,
                         .a = couple->slots[0],
                         .b = couple->slots[1],
                         .couple = number,
                         .order = CAROM_ORDER_MOVEMENT,
                         .open = couple->open};
}

// Each of these raises what it finds, and notes in the scratch if memory runs out.

/// Follows the pair through the pass.
void carom_watch_follow(carom_watch *w);
/// Tests the pair where it stands.
void carom_watch_still(carom_watch *w);
/// Ends its overlap, if it has one.
void carom_watch_close(carom_watch *w);
