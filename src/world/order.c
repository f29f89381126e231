#include "world/order.h"

enum { SHORT_RUN = 8, RANK_SHIFT = 60 };

static inline bool precedes(const carom_ticket *a, const carom_ticket *b) {
    if (a->time != b->time) return a->time < b->time;
    if (a->key != b->key) return a->key < b->key;
    if (a->raised->id_b != b->raised->id_b) return a->raised->id_b < b->raised->id_b;
    return a->raised->order < b->raised->order;
}

/// `spare` has room for half of them.
static void merge_sort(carom_ticket *tickets, size_t count, carom_ticket *spare) {
    if (count <= SHORT_RUN) {
        for (size_t i = 1; i < count; i++) {
            carom_ticket ticket = tickets[i];
            size_t k = i;
            for (; k > 0 && precedes(&ticket, &tickets[k - 1]); k--) tickets[k] = tickets[k - 1];
            tickets[k] = ticket;
        }
        return;
    }
    size_t half = count / 2;
    merge_sort(tickets, half, spare);
    merge_sort(tickets + half, count - half, spare);
    if (!precedes(&tickets[half], &tickets[half - 1])) return;
    memcpy(spare, tickets, half * sizeof *spare);
    const carom_ticket *left = spare, *right = tickets + half, *end = tickets + count;
    while (left < spare + half && right < end) {
        bool takes_right = precedes(right, left);
        *tickets++ = *(takes_right ? right : left);
        right += takes_right;
        left += !takes_right;
    }
    memcpy(tickets, left, (size_t)(spare + half - left) * sizeof *left);
}

/// Ties go by kind, but for one pair's events, which keep their own order: so each takes the
/// rank of its kind or of the pair's last event at that time, whichever is later.
static void rank_ties(carom_ticket *tickets, size_t count, carom_ticket *spare) {
    uint64_t rank = 0;
    for (size_t i = 0; i < count; i++) {
        const carom_raised *raised = tickets[i].raised, *last = tickets[i - (i > 0)].raised;
        if (last->id_a != raised->id_a || last->id_b != raised->id_b || rank < raised->event.kind)
            rank = raised->event.kind;
        tickets[i].key |= rank << RANK_SHIFT;
    }
    // They are in order within each rank, so the ranks need only be dealt out.
    memcpy(spare, tickets, count * sizeof *spare);
    size_t dealt = 0;
    for (rank = 0; dealt < count; rank++) {
        for (size_t i = 0; i < count && dealt < count; i++) {
            tickets[dealt] = spare[i];
            dealt += spare[i].key >> RANK_SHIFT == rank;
        }
    }
}

static void sort_bucket(carom_ticket *tickets, size_t count, carom_ticket *spare) {
    merge_sort(tickets, count, spare);
    for (size_t begin = 0, end = 1; begin < count; begin = end++) {
        while (end < count && tickets[end].time == tickets[begin].time) end++;
        if (end - begin > 1) rank_ties(tickets + begin, end - begin, spare);
    }
}

// Events are spread evenly over a tick, so one pass over as many buckets as events leaves little
// to compare.
void carom_tickets_sort(carom_ticket *tickets, size_t count, uint32_t *buckets, double start,
                        double duration) {
    carom_ticket *loose = tickets + count;
    double scale = (double)count / duration, last = (double)count;
    memset(buckets, 0, (count + 2) * sizeof *buckets);
    for (size_t i = 0; i < count; i++)
        buckets[(uint32_t)carom_clamp((loose[i].time - start) * scale, 0, last) + 1]++;
    for (size_t i = 1; i <= count; i++) buckets[i] += buckets[i - 1];
    for (size_t i = 0; i < count; i++)
        tickets[buckets[(uint32_t)carom_clamp((loose[i].time - start) * scale, 0, last)]++] =
            loose[i];
    for (size_t i = 0, begin = 0; i <= count; begin = buckets[i++])
        if (buckets[i] - begin > 1) sort_bucket(tickets + begin, buckets[i] - begin, loose);
}
