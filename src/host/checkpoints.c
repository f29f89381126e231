#include "host/checkpoints.h"
#include "platform/clock.h"

enum { MOST_CHECKPOINTS = 48, MOST_BYTES = 96 << 20, WANTED_HISTORY_TICKS = 120 };
static const double LEAST_SPACING = 0.03;  ///< Seconds.
static const double LONGEST_REPLAY = 1;    ///< Seconds. It is not done in slices.
static const double SPACING_PER_SAVE = 30; ///< So taking them slows a run by a thirtieth at most.

static void drop(carom_checkpoints *kept, size_t index) {
    carom_checkpoint *items = kept->list.items;
    carom_snapshot_destroy(items[index].snapshot);
    kept->list.count--;
    CAROM_COPY_ITEMS(items + index, items + index + 1, kept->list.count - index);
}

/// Drops the one that leaves the least gap for its age, since recent ticks are the likeliest
/// wanted.
static void thin_out(carom_checkpoints *kept) {
    const carom_checkpoint *items = kept->list.items;
    size_t best = 0;
    double least = INFINITY;
    for (size_t i = 0; i < kept->list.count; i++) {
        double before = i > 0 ? items[i - 1].cost : 0;
        double after = i + 1 < kept->list.count ? items[i + 1].cost : kept->cost;
        double loss = (after - before) / sqrt(kept->cost - before);
        if (loss < least) best = i, least = loss;
    }
    drop(kept, best);
}

void carom_checkpoints_note(carom_checkpoints *kept, carom_run *run, size_t fed, double seconds) {
    kept->cost += seconds;
    if (kept->cost < fmax(kept->next_cost, LEAST_SPACING) || !carom_run_can_be_saved(run) ||
        carom_run_state_of(run) != CAROM_RUN_PLAYING)
        return;
    if (!kept->room) kept->room = carom_budget_create(MOST_BYTES);
    if (!kept->room) return;
    double began = carom_processor_seconds();
    if (kept->list.count == MOST_CHECKPOINTS) thin_out(kept);
    carom_checkpoint taken = {carom_run_save(run, carom_budget_allocator(kept->room)),
                              carom_run_tick(run), fed, kept->cost};
    if (!taken.snapshot && kept->list.count > 0) thin_out(kept); // The next may then fit.
    if (taken.snapshot && !CAROM_APPEND(NULL, &kept->list, taken))
        carom_snapshot_destroy(taken.snapshot);
    kept->next_cost =
        kept->cost + fmax(LEAST_SPACING, SPACING_PER_SAVE * (carom_processor_seconds() - began));
}

const carom_checkpoint *carom_checkpoints_find(const carom_checkpoints *kept, uint64_t first,
                                               uint64_t target) {
    const carom_checkpoint *items = kept->list.items, *found = NULL;
    size_t after = 0;
    while (after < kept->list.count && items[after].tick <= target) after++;
    double end = after < kept->list.count ? items[after].cost : kept->cost;
    for (size_t i = after;
         i-- > 0 && items[i].tick >= first && end - items[i].cost <= LONGEST_REPLAY;) {
        found = &items[i];
        if (found->tick + WANTED_HISTORY_TICKS <= target) break;
    }
    return found;
}

void carom_checkpoints_cut(carom_checkpoints *kept, const carom_checkpoint *last) {
    while (&kept->list.items[kept->list.count - 1] != last) drop(kept, kept->list.count - 1);
    kept->cost = last->cost;
    kept->next_cost = last->cost + LEAST_SPACING;
}

void carom_checkpoints_free(carom_checkpoints *kept) {
    while (kept->list.count > 0) drop(kept, kept->list.count - 1);
    CAROM_RELEASE(NULL, &kept->list);
    carom_budget_release(kept->room);
    *kept = (carom_checkpoints){0};
}
