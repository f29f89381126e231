#include "bvh/forecast.h"
#include "base/aligned.h"
#include "bvh/sap/packed_tree.h"
#include "bvh/sap/sweep_prune.h"

enum {
    /// More would make the mean step a little cheaper, and the first of each forecast much dearer.
    STEPS = CAROM_MOST_STRETCH,
    FEWEST_BOXES = 32,
    CALM = 32,   ///< A forecast is made if at most one box in this many swerves in a step,
    SPOILED = 8, ///< and given up once one in this many has.
    SPEED_SAMPLES = 32,
    BATCH = 256, ///< Pairs that are handed on together.
    PAIRS_PER_SHARE = 1024,
    STRAYS_PER_SHARE = 32,
};

typedef struct {
    uint32_t a;
    unsigned b : 32 - STEPS;
    unsigned steps : STEPS; ///< A bit for each in which it needs a look.
} foreseen_pair;

/// The items of one leaf. Spare places repeat the one before.
typedef struct {
    uint32_t items[CAROM_SAP_GROUP];
} leaf;

/// The part of a forecast that one thread has made.
typedef struct {
    CAROM_ARRAY(foreseen_pair) pairs;
    CAROM_ARRAY(leaf) leaves;
    carom_packed_tree tree; ///< Of all that the leaves cover in the forecast's steps.
    bool out_of_memory;
    char gap[64]; ///< Keeps two threads off one cache line.
} part;

struct carom_forecast {
    carom_allocator allocator;
    carom_workers *workers;
    carom_sap *sap;
    uint32_t steps;   ///< That the last sweep and prune covered: 1 or STEPS; or 0 if it is void.
    uint32_t taken;   ///< Steps since then.
    carom_vec origin; ///< Of the trees' boxes.
    CAROM_ARRAY(uint32_t) strays; ///< The items that have swerved.
    const carom_forecast_step *step;
    uint32_t threads;
    part parts[]; ///< One for each thread.
};

carom_forecast *carom_forecast_create(const carom_allocator *allocator, carom_workers *workers,
                                      uint32_t threads) {
    carom_forecast *f = carom_allocate(allocator, 1, sizeof *f + threads * sizeof(part));
    if (!f) return NULL;
    f->allocator = carom_allocator_or_default(allocator);
    f->workers = workers;
    f->threads = threads;
    f->sap = carom_sap_create(allocator, workers, threads);
    if (f->sap) return f;
    carom_free(allocator, f);
    return NULL;
}

void carom_forecast_destroy(carom_forecast *forecast) {
    if (!forecast) return;
    carom_allocator allocator = forecast->allocator;
    for (const part *p = forecast->parts; p < forecast->parts + forecast->threads; p++) {
        carom_free(&allocator, p->pairs.items);
        carom_free(&allocator, p->leaves.items);
        carom_free(&allocator, p->tree.boxes.items);
    }
    carom_free(&allocator, forecast->strays.items);
    carom_sap_destroy(forecast->sap);
    carom_free(&allocator, forecast);
}

static void hand_on(void *context, uint32_t worker, const carom_box_pair *pairs, size_t count) {
    const carom_forecast_step *step = ((const carom_forecast *)context)->step;
    carom_item_pair items[CAROM_MOST_SAP_PAIRS];
    for (size_t i = 0; i < count; i++)
        items[i] = (carom_item_pair){pairs[i].a->item, pairs[i].b->item};
    step->visit(step->context, worker, items, count);
}

/// A sweep and prune of this step alone.
static bool sweep(carom_forecast *f, const uint32_t *items, size_t count) {
    return carom_sap_run(f->sap, f->step->swept, items, count,
                         &(carom_sap_request){1, hand_on, NULL, f});
}

static void note_pairs(void *context, uint32_t worker, const carom_box_pair *pairs, size_t count) {
    carom_forecast *f = context;
    part *p = &f->parts[worker];
    p->out_of_memory |= !CAROM_RESERVE(&f->allocator, &p->pairs, p->pairs.count + count);
    for (size_t i = 0; i < count && !p->out_of_memory; i++)
        p->pairs.items[p->pairs.count++] = (foreseen_pair){
            pairs[i].a->item, pairs[i].b->item & (UINT32_MAX >> STEPS),
            carom_swept_boxes_doubts(pairs[i].a, pairs[i].b, STEPS) & ((1U << STEPS) - 1)};
}

static void note_leaf(void *context, uint32_t worker, const carom_swept_box *const *boxes,
                      size_t count) {
    carom_forecast *f = context;
    part *p = &f->parts[worker];
    carom_box covered = carom_box_empty();
    leaf made;
    for (size_t i = 0; i < CAROM_SAP_GROUP; i++) {
        const carom_swept_box *box = boxes[i < count ? i : count - 1];
        made.items[i] = box->item;
        covered = carom_box_union(covered, carom_swept_box_box(box, &f->origin));
    }
    p->out_of_memory |= !CAROM_APPEND(&f->allocator, &p->leaves, made) ||
                        !CAROM_APPEND(&f->allocator, &p->tree.boxes, covered);
}

static bool look_ahead(carom_forecast *f) {
    const carom_forecast_step *step = f->step;
    f->origin = step->swept[step->items[0]].box.middle;
    for (part *p = f->parts; p < f->parts + f->threads; p++) {
        p->pairs.count = p->leaves.count = p->tree.boxes.count = 0;
        p->out_of_memory = false;
    }
    bool whole = carom_sap_run(f->sap, step->swept, step->items, step->count,
                               &(carom_sap_request){STEPS, note_pairs, note_leaf, f});
    for (part *p = f->parts; p < f->parts + f->threads; p++)
        whole = whole && !p->out_of_memory && carom_packed_tree_finish(&p->tree, &f->allocator);
    return whole;
}

typedef struct {
    const carom_forecast_step *step;
    uint32_t worker;
    const leaf *leaves; ///< Of the tree that is being searched,
    uint32_t stray;     ///< for this item.
    size_t count;
    carom_item_pair pairs[BATCH + CAROM_SAP_GROUP];
} batch;

static void flush(batch *b) {
    if (b->count > 0) b->step->visit(b->step->context, b->worker, b->pairs, b->count);
    b->count = 0;
}

/// The range runs through each part's pairs in turn.
static void report_foreseen(void *context, uint32_t worker, size_t begin, size_t end) {
    const carom_forecast *f = context;
    const bool *swerved = f->step->swerved;
    batch b;
    b.step = f->step;
    b.worker = worker;
    b.count = 0;
    size_t first = 0;
    for (const part *p = f->parts; first < end; first += p++->pairs.count) {
        for (size_t i = begin > first ? begin - first : 0; i < p->pairs.count && first + i < end;
             i++) {
            foreseen_pair pair = p->pairs.items[i];
            b.pairs[b.count] = (carom_item_pair){pair.a, pair.b};
            b.count +=
                ((unsigned)pair.steps >> f->taken & 1) & !(swerved[pair.a] | swerved[pair.b]);
            if (b.count == BATCH) flush(&b);
        }
    }
    flush(&b);
}

static void flush_doubtful(batch *b) {
    const carom_swept_box_line *swept = b->step->swept;
    size_t kept = 0;
    for (size_t i = 0; i < b->count; i++) {
        carom_item_pair pair = b->pairs[kept] = b->pairs[i];
        kept += !carom_swept_boxes_stay(&swept[pair.a].box, &swept[pair.b].box);
    }
    b->count = kept;
    flush(b);
}

static void meet_leaf(void *context, uint32_t place) {
    batch *b = context;
    const uint32_t *items = b->leaves[place].items;
    size_t count = b->count;
    for (size_t i = 0; i < CAROM_SAP_GROUP; i++) {
        carom_fetch_far(&b->step->swept[items[i]], 1);
        b->pairs[count] = (carom_item_pair){b->stray, items[i]};
        count += !b->step->swerved[items[i]] & (i == 0 || items[i] != items[i - 1]);
    }
    b->count = count;
    if (count >= BATCH) flush_doubtful(b);
}

/// Pairs the strays with the boxes that have kept their course.
static void report_strays(void *context, uint32_t worker, size_t begin, size_t end) {
    const carom_forecast *f = context;
    batch b;
    b.step = f->step;
    b.worker = worker;
    b.count = 0;
    for (size_t i = begin; i < end; i++) {
        b.stray = f->strays.items[i];
        carom_box box = carom_swept_box_box(&f->step->swept[b.stray].box, &f->origin);
        for (const part *p = f->parts; p < f->parts + f->threads; p++) {
            b.leaves = p->leaves.items;
            carom_packed_tree_query(&p->tree, box, meet_leaf, &b);
        }
    }
    flush_doubtful(&b);
}

/// Lists the strays, unless they are too many for a forecast.
static bool list_strays(carom_forecast *f) {
    const carom_forecast_step *step = f->step;
    size_t count = 0, most = step->count / SPOILED;
    for (size_t i = 0; i < step->count && count <= most; i++) {
        f->strays.items[count] = step->items[i];
        count += step->swerved[step->items[i]];
    }
    f->strays.count = count;
    return count <= most;
}

/// Whether few boxes would go much farther than their own size, and so meet far more others.
static bool are_slow(const carom_forecast_step *step) {
    int fast = 0;
    for (size_t i = 0; i < SPEED_SAMPLES; i++) {
        const carom_swept_box *box = &step->swept[step->items[i * step->count / SPEED_SAMPLES]].box;
        fast += STEPS * (fabsf(box->drift[0]) + fabsf(box->drift[1]) + fabsf(box->drift[2])) >
                2 * (box->half[0] + box->half[1] + box->half[2]);
    }
    return fast <= SPEED_SAMPLES / 4;
}

bool carom_forecast_pairs(carom_forecast *forecast, const carom_forecast_step *step) {
    carom_forecast *f = forecast;
    f->step = step;
    if (step->count < FEWEST_BOXES) {
        f->steps = 0;
        return sweep(f, step->items, step->count);
    }
    if (!CAROM_RESERVE(&f->allocator, &f->strays, step->count / SPOILED + 1)) return false;
    bool few = list_strays(f);
    if (!few || f->steps < STEPS || f->taken >= STEPS) {
        bool calm = few && f->steps > 0 && f->strays.count * CALM <= step->count * f->taken;
        for (size_t i = 0; i < (few ? f->strays.count : step->count); i++)
            step->swerved[(few ? f->strays.items : step->items)[i]] = false;
        f->strays.count = f->taken = 0;
        f->steps = 1;
        if (!calm || !are_slow(step)) return sweep(f, step->items, step->count);
        if (!look_ahead(f)) return false;
        f->steps = STEPS;
    }
    size_t pairs = 0;
    for (uint32_t i = 0; i < f->threads; i++) pairs += f->parts[i].pairs.count;
    carom_workers_run(f->workers, pairs, PAIRS_PER_SHARE, report_foreseen, f);
    carom_workers_run(f->workers, f->strays.count, STRAYS_PER_SHARE, report_strays, f);
    return sweep(f, f->strays.items, f->strays.count);
}

void carom_forecast_advance(carom_forecast *forecast) {
    forecast->taken += forecast->taken < STEPS;
}

void carom_forecast_forget(carom_forecast *forecast) {
    forecast->steps = 0;
}

bool carom_forecast_is_in_use(const carom_forecast *forecast) {
    return forecast->steps == STEPS;
}
