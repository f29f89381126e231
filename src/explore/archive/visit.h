// A visit: some short plays from one cell, and the log of what they met.
//
// Visits run side by side, and each sees the search as it was when that visit was planned. Their
// logs are merged in the same order, so that nothing depends on which thread had which, or when.
#pragma once
#include "base/aligned.h"
#include "base/hash.h"
#include "explore/archive/archive.h"

// Cells are visited in the order of their stages.
#define CAROM_AIRBORNE_STAGE                                                                       \
    11 ///< The first of a cell in the air, which waits for those on the ground.
#define CAROM_LAST_STAGE 127
#define CAROM_NO_STAGE UINT8_MAX

typedef enum {
    CAROM_MARK_RETURN, ///< A new play begins, from the visit's cell.
    CAROM_MARK_STAND,  ///< `value` is the game's state.
    CAROM_MARK_FLY,    ///< Likewise.
    CAROM_MARK_TOUCH,  ///< `value` is the target.
    CAROM_MARK_NEAR,   ///< Likewise. It is the closest approach so far.
    CAROM_MARK_FALL,
    CAROM_MARK_BREAK, ///< `value` is a digest of the rule.
    CAROM_MARK_END,   ///< The game is over, or the actor is gone.
} carom_mark_kind;

typedef struct {
    carom_mark_kind kind;
    uint32_t actions; ///< How many of the log's had begun.
    uint32_t ticks;   ///< Since the play began.
    uint64_t value;
    carom_vec position;   ///< The actor's feet; for a fall, where it last stood.
    carom_vec drop, exit; ///< Of a fall: where it went down, and where it left the bounds.
    double gap;           ///< Of an approach.
    bool passing;         ///< As of a cell.
} carom_mark;

typedef struct {
    carom_action action;
    uint32_t began; ///< Ticks into its play.
} carom_logged_action;

typedef struct {
    uint32_t cell;       ///< CAROM_NO_CELL for the first visit, which only comes to rest.
    uint32_t trajectory; ///< The way there.
    uint32_t origin;     ///< That of a cell in the air, when it had that trajectory.
    bool extra;          ///< It leaves the cell as it is, whatever the player writes here.
    uint8_t queue;       ///< The stage that it was planned for, unless it is extra.
    uint8_t stage;       ///< The player leaves here that of the cell's next visit.
    /// The cell is a suspect, and this is an extra try at leaving it. `stage` counts those tries.
    bool attack;
    uint64_t random;
    uint32_t known; ///< How many cells the archive had.
    carom_vec feet; ///< The cell's.
    uint16_t arrivals;
    bool airborne;
    double *gaps; ///< By target: the closest approach so far, which is negative after a touch.
    uint64_t gaps_version;

    CAROM_ARRAY(carom_logged_action) actions;
    CAROM_ARRAY(carom_mark) marks;
    uint32_t ticks, play_ticks;   ///< In all, and in the latest play.
    uint16_t notes;               ///< The cell's, which the player may change.
    uint8_t floor;                ///< Likewise.
    bool hung;                    ///< The script ran past a limit on time.
    bool failed;                  ///< Memory ran out.
    char apart[CAROM_CACHE_LINE]; ///< Another thread writes to the next visit in every tick.
} carom_visit;

static inline bool carom_visit_knows_touched(const carom_visit *visit, uint32_t target) {
    return visit->gaps[target] < 0;
}

static inline uint64_t carom_random_word(uint64_t *random) {
    return carom_hash_word(carom_hash_word(0, ++*random), 0);
}

/// From 0 up to 1.
static inline double carom_random_fraction(uint64_t *random) {
    return (double)(carom_random_word(random) >> 11) / (double)(UINT64_C(1) << 53);
}

/// Fills in when it happened.
static inline void carom_visit_mark(carom_visit *visit, carom_mark mark) {
    if (mark.kind == CAROM_MARK_RETURN) visit->play_ticks = 0;
    mark.actions = (uint32_t)visit->actions.count;
    mark.ticks = visit->play_ticks;
    visit->failed |= !CAROM_APPEND(NULL, &visit->marks, mark);
}

static inline void carom_visit_act(carom_visit *visit, carom_action action) {
    visit->failed |=
        !CAROM_APPEND(NULL, &visit->actions, (carom_logged_action){action, visit->play_ticks});
}

/// Counts a tick, and logs its touches and any fall. It empties the referee's `touched`.
void carom_visit_tick(carom_visit *visit, carom_referee *referee);
/// Logs each watched target, yet to be reached, that the actor is nearer to than ever.
void carom_visit_measure(carom_visit *visit, const carom_referee *referee);
