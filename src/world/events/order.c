#include "world/events/order.h"

enum { SHORT_RUN = 8, RANK_SHIFT = 60 };

static inline bool precedes(const carom_sort_key *a, const carom_sort_key *b) {
    if (a->time != b->time) return a->time < b->time;
    if (a->tie_break != b->tie_break) return a->tie_break < b->tie_break;
    if (a->raised->id_b != b->raised->id_b) return a->raised->id_b < b->raised->id_b;
    return a->raised->order < b->raised->order;
}

/// `spare` has room for half of them.
static void merge_sort(carom_sort_key *keys, size_t count, carom_sort_key *spare) {
    if (count <= SHORT_RUN) {
        for (size_t i = 1; i < count; i++) {
            carom_sort_key key = keys[i];
            size_t k = i;
            for (; k > 0 && precedes(&key, &keys[k - 1]); k--) keys[k] = keys[k - 1];
            keys[k] = key;
        }
        return;
    }
    size_t half = count / 2;
    merge_sort(keys, half, spare);
    merge_sort(keys + half, count - half, spare);
    if (!precedes(&keys[half], &keys[half - 1])) return;
    memcpy(spare, keys, half * sizeof *spare);
    const carom_sort_key *left = spare, *right = keys + half, *end = keys + count;
    while (left < spare + half && right < end) {
        bool takes_right = precedes(right, left);
        *keys++ = *(takes_right ? right : left);
        right += takes_right;
        left += !takes_right;
    }
    memcpy(keys, left, (size_t)(spare + half - left) * sizeof *left);
}

/// Ties go by kind, but for one pair's events, which keep their own order: so each takes the
/// rank of its kind or of the pair's last event at that time, whichever is later.
static void rank_ties(carom_sort_key *keys, size_t count, carom_sort_key *spare) {
    uint64_t rank = 0;
    for (size_t i = 0; i < count; i++) {
        const carom_raised *raised = keys[i].raised, *last = keys[i - (i > 0)].raised;
        if (last->id_a != raised->id_a || last->id_b != raised->id_b || rank < raised->event.kind)
            rank = raised->event.kind;
        keys[i].tie_break |= rank << RANK_SHIFT;
    }
    // They are in order within each rank, so the ranks need only be dealt out.
    memcpy(spare, keys, count * sizeof *spare);
    size_t dealt = 0;
    for (rank = 0; dealt < count; rank++) {
        for (size_t i = 0; i < count && dealt < count; i++) {
            keys[dealt] = spare[i];
            dealt += spare[i].tie_break >> RANK_SHIFT == rank;
        }
    }
}

static void sort_bucket(carom_sort_key *keys, size_t count, carom_sort_key *spare) {
    merge_sort(keys, count, spare);
    for (size_t begin = 0, end = 1; begin < count; begin = end++) {
        while (end < count && keys[end].time == keys[begin].time) end++;
        if (end - begin > 1) rank_ties(keys + begin, end - begin, spare);
    }
}

// Events are spread evenly over a tick, so one pass over as many buckets as events leaves little
// to compare.
void carom_sort_events(carom_sort_key *keys, size_t count, uint32_t *buckets, double start,
                       double duration) {
    carom_sort_key *loose = keys + count;
    double scale = (double)count / duration, last = (double)count;
    memset(buckets, 0, (count + 2) * sizeof *buckets);
    for (size_t i = 0; i < count; i++)
        buckets[(uint32_t)carom_clamp((loose[i].time - start) * scale, 0, last) + 1]++;
    for (size_t i = 1; i <= count; i++) buckets[i] += buckets[i - 1];
    for (size_t i = 0; i < count; i++)
        keys[buckets[(uint32_t)carom_clamp((loose[i].time - start) * scale, 0, last)]++] = loose[i];
    for (size_t i = 0, begin = 0; i <= count; begin = buckets[i++])
        if (buckets[i] - begin > 1) sort_bucket(keys + begin, buckets[i] - begin, loose);
}
