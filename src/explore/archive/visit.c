#include "explore/archive/visit.h"

static const double LEAST_GAIN = 0.005; ///< Metres by which an approach must be closer, to count.

/// A lasting contact is touched in every tick, and is logged once for each place.
static bool is_just_logged(const carom_visit *visit, uint32_t target) {
    for (size_t i = visit->marks.count; i-- > 0;) {
        const carom_mark *mark = &visit->marks.items[i];
        if (mark->kind == CAROM_MARK_TOUCH && mark->value == target) return true;
        if (mark->kind != CAROM_MARK_TOUCH && mark->kind != CAROM_MARK_NEAR) break;
    }
    return false;
}

void carom_visit_tick(carom_visit *visit, carom_referee *referee) {
    const carom_sighting *seen = &referee->seen;
    visit->ticks++;
    visit->play_ticks++;
    for (size_t i = 0; i < referee->touched.count; i++)
        if (!is_just_logged(visit, referee->touched.items[i]))
            carom_visit_mark(visit, (carom_mark){CAROM_MARK_TOUCH, .position = seen->feet,
                                                 .value = referee->touched.items[i]});
    referee->touched.count = 0;
    if (seen->out)
        carom_visit_mark(visit, (carom_mark){CAROM_MARK_FALL, .position = seen->stood,
                                             .drop = seen->drop, .exit = seen->feet});
}

void carom_visit_measure(carom_visit *visit, const carom_referee *referee) {
    for (size_t i = 0; i < referee->watched.count; i++) {
        uint32_t index = referee->watched.items[i];
        const carom_target *target = &referee->rules->targets.items[index];
        if (!target->required || carom_visit_knows_touched(visit, index)) continue;
        double gap = carom_referee_gap(referee, target, visit->gaps[index] - LEAST_GAIN, NULL);
        if (gap < INFINITY)
            carom_visit_mark(visit, (carom_mark){CAROM_MARK_NEAR, .value = index,
                                                 .position = referee->seen.feet, .gap = gap});
    }
}
