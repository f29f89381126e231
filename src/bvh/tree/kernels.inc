// The bodies of the kernels. The file that includes this supplies `wide`, eight floats, with its
// arithmetic, and `pack_children`, which copies the children in some lanes to the front of room for
// eight and counts them. A search whose own room runs out calls itself, so none skips a node.

enum { QUEUE_ROOM = 128, FOUND_ROOM = 32, STACK_ROOM = 64 };

typedef struct {
    wide min[3], max[3];
} wide_box;

KERNEL_INLINE wide wide_of_bits(int32_t bits) {
    return wide_splat(((carom_float4)(carom_int4){bits})[0]);
}

KERNEL_INLINE wide_box wide_box_of(const carom_box *box) {
    return (wide_box){{wide_splat(box->min[0]), wide_splat(box->min[1]), wide_splat(box->min[2])},
                      {wide_splat(box->max[0]), wide_splat(box->max[1]), wide_splat(box->max[2])}};
}

KERNEL_INLINE wide touching_on(const carom_node *node, const wide_box *box, int axis) {
    return wide_and(wide_at_most(wide_load(node->faces[axis]), box->max[axis]),
                    wide_at_most(box->min[axis], wide_load(node->faces[axis + 3])));
}

KERNEL_INLINE unsigned touching_lanes(const carom_node *node, const wide_box *box) {
    wide across = wide_and(touching_on(node, box, 0), touching_on(node, box, 1));
    return wide_signs(wide_and(across, touching_on(node, box, 2)));
}

KERNEL_INLINE bool report(const uint32_t *found, size_t count, carom_visit_item visit,
                          void *context) {
    for (size_t i = 0; i < count; i++)
        if (!visit(context, found[i] & ~CAROM_ITEM_BIT)) return false;
    return true;
}

// Breadth first, so that the processor works on several nodes at once and has no branch to guess.
KERNEL bool query_below(const carom_node *nodes, const carom_node *node, uint32_t second,
                        const wide_box *box, carom_visit_item visit, void *context) {
    uint32_t queue[QUEUE_ROOM + CAROM_LANES], found[FOUND_ROOM + CAROM_LANES];
    size_t head = 0, tail = second != CAROM_NOWHERE, count = 0;
    queue[0] = second;
    for (;; node = &nodes[queue[head++]]) {
        unsigned touching = touching_lanes(node, box);
        unsigned items = wide_signs(wide_load(node->children));
        tail += pack_children(queue + tail, node, touching & ~items);
        count += pack_children(found + count, node, touching & items);
        if (head == tail || tail > QUEUE_ROOM) break;
        if (count > FOUND_ROOM) {
            if (!report(found, count, visit, context)) return false;
            count = 0;
        }
    }
    if (!report(found, count, visit, context)) return false;
    for (; head < tail; head++)
        if (!query_below(nodes, &nodes[queue[head]], CAROM_NOWHERE, box, visit, context))
            return false;
    return true;
}

KERNEL bool query(const carom_node *nodes, const carom_node *top, uint32_t second,
                  const carom_bounds *box, carom_visit_item visit, void *context) {
    carom_box rounded = carom_box_around(*box);
    wide_box probe = wide_box_of(&rounded);
    return query_below(nodes, top, second, &probe, visit, context);
}

enum { BATCH = 64, BATCH_QUEUE = 1024, BATCH_FOUND = 256, FETCH_AHEAD = 12 };

/// A breadth-first search for several boxes. Each node or item goes with the number of its box.
typedef struct {
    const carom_node *nodes;
    carom_visit_pairs visit;
    void *context;
    carom_box boxes[BATCH]; ///< By their numbers, modulo BATCH.
    uint32_t queue[BATCH_QUEUE + CAROM_LANES], queue_boxes[BATCH_QUEUE + CAROM_LANES];
    uint32_t found[BATCH_FOUND + CAROM_LANES], found_boxes[BATCH_FOUND + CAROM_LANES];
} batch;

KERNEL_INLINE bool report_pairs(batch *b, size_t count) {
    for (size_t i = 0; i < count; i++) b->found[i] &= ~CAROM_ITEM_BIT;
    return count == 0 || b->visit(b->context, b->found_boxes, b->found, count);
}

KERNEL bool report_pair(void *context, uint32_t item) {
    batch *b = context;
    return b->visit(b->context, b->found_boxes, &item, 1);
}

KERNEL bool search_batch(batch *b, size_t tail) {
    const carom_node *nodes = b->nodes;
    size_t head = 0, count = 0;
    for (; head < tail && tail <= BATCH_QUEUE; head++) {
        size_t later = head + FETCH_AHEAD < tail ? head + FETCH_AHEAD : tail - 1;
        carom_fetch(&nodes[b->queue[later]], sizeof *nodes);
        const carom_node *node = &nodes[b->queue[head]];
        uint32_t number = b->queue_boxes[head];
        wide_box box = wide_box_of(&b->boxes[number % BATCH]);
        unsigned touching = touching_lanes(node, &box);
        unsigned items = wide_signs(wide_load(node->children));
        wide_store(b->queue_boxes + tail, wide_of_bits((int32_t)number));
        wide_store(b->found_boxes + count, wide_of_bits((int32_t)number));
        tail += pack_children(b->queue + tail, node, touching & ~items);
        count += pack_children(b->found + count, node, touching & items);
        if (count > BATCH_FOUND) {
            if (!report_pairs(b, count)) return false;
            count = 0;
        }
    }
    if (!report_pairs(b, count)) return false;
    for (; head < tail; head++) {
        b->found_boxes[0] = b->queue_boxes[head];
        wide_box box = wide_box_of(&b->boxes[b->queue_boxes[head] % BATCH]);
        if (!query_below(nodes, &nodes[b->queue[head]], CAROM_NOWHERE, &box, report_pair, b))
            return false;
    }
    return true;
}

KERNEL bool query_many(const carom_node *nodes, const carom_bounds *boxes, size_t count,
                       carom_visit_pairs visit, void *context) {
    batch b;
    b.nodes = nodes;
    b.visit = visit;
    b.context = context;
    for (uint32_t number = 0; number < count;) {
        size_t tail = 0;
        for (size_t taken = 0; number < count && taken < BATCH && tail < BATCH; number++, taken++) {
            b.boxes[number % BATCH] = carom_box_around(boxes[number]);
            for (uint32_t root = 0; root < CAROM_ROOTS; root++) {
                b.queue[tail] = root;
                b.queue_boxes[tail] = number;
                tail += nodes[root].used != 0;
            }
        }
        if (!search_batch(&b, tail)) return false;
    }
    return true;
}

// Casts and nearest searches give each lane a key that is never more than the true one: how far
// along the path it is, or the square of the distance.

/// Covers the few roundings, each of a part in 2^24, that go into a key.
#define KEY_SLACK 0x1p-21
/// Stands in for infinity, which would make NaN of a zero. Times CAROM_BOX_PAD it is still huge.
#define KEY_RANGE 1e30

typedef struct {
    const carom_node *nodes;
    carom_visit_nearer visit;
    void *context;
    wide_box box; ///< In a cast, `max` is the leading corner and `min` the trailing one.
    wide enter_rate[3], leave_rate[3];
    size_t enter_face[3], leave_face[3]; ///< Offsets in a node.
    double scale;                        ///< Of a cast: the key of the whole path.
} search;

typedef struct {
    float key;
    uint32_t child;
} waiting;

KERNEL_INLINE float key_of_limit(const search *s, double limit, bool casting) {
    double key = carom_least(limit, 0x1p1023) * (casting ? s->scale : limit);
    return (float)(carom_least(key, 1e38) * (1 + KEY_SLACK) + 1e-30);
}

KERNEL_INLINE wide entering(const search *s, const carom_node *node, int axis) {
    wide gap = wide_sub(wide_load((const char *)node + s->enter_face[axis]), s->box.max[axis]);
    return wide_mul(gap, s->enter_rate[axis]);
}

KERNEL_INLINE wide leaving(const search *s, const carom_node *node, int axis) {
    wide gap = wide_sub(wide_load((const char *)node + s->leave_face[axis]), s->box.min[axis]);
    return wide_mul(gap, s->leave_rate[axis]);
}

KERNEL_INLINE wide squared_gap(const search *s, const carom_node *node, int axis) {
    wide ahead = wide_sub(wide_load(node->faces[axis]), s->box.max[axis]);
    wide behind = wide_sub(s->box.min[axis], wide_load(node->faces[axis + 3]));
    wide gap = wide_most(wide_most(ahead, behind), wide_splat(0));
    return wide_mul(gap, gap);
}

/// Returns the lanes whose keys are within `reach`.
KERNEL_INLINE unsigned key_lanes(const search *s, const carom_node *node, float reach, bool casting,
                                 float keys[CAROM_LANES]) {
    wide key, most = wide_splat(reach);
    if (casting) {
        key = wide_most(wide_most(entering(s, node, 0), entering(s, node, 1)),
                        wide_most(entering(s, node, 2), wide_splat(0)));
        most = wide_least(wide_least(leaving(s, node, 0), leaving(s, node, 1)),
                          wide_least(leaving(s, node, 2), most));
    } else {
        key = wide_add(squared_gap(s, node, 0), squared_gap(s, node, 1));
        key = wide_least(wide_add(key, squared_gap(s, node, 2)), wide_splat(1e38F));
    }
    wide_store(keys, key);
    return wide_signs(wide_at_most(key, most)) & (casting ? CAROM_ALL_LANES : node->used);
}

/// Returns the nearest child in `lanes`, and stacks the others with the nearer on top.
KERNEL_INLINE uint32_t take_nearest(const carom_node *node, const float *keys, unsigned lanes,
                                    waiting *stack, size_t *height) {
    unsigned lane = carom_first_lane(lanes);
    waiting best = {keys[lane], node->children[lane]};
    size_t bottom = *height;
    while ((lanes &= lanes - 1)) {
        lane = carom_first_lane(lanes);
        waiting next = {keys[lane], node->children[lane]};
        size_t i = (*height)++;
        if (next.key < best.key) {
            stack[i] = best;
            best = next;
            continue;
        }
        for (; i > bottom && stack[i - 1].key < next.key; i--) stack[i] = stack[i - 1];
        stack[i] = next;
    }
    return best.child;
}

KERNEL double resume(const search *s, const carom_node *node, double limit, bool casting);

KERNEL_INLINE double nearest_first(const search *s, const carom_node *node, double limit,
                                   bool casting) {
    waiting stack[STACK_ROOM + CAROM_LANES];
    size_t height = 0;
    float reach = key_of_limit(s, limit, casting);
    for (;;) {
        float keys[CAROM_LANES];
        unsigned lanes = node ? key_lanes(s, node, reach, casting, keys) : 0;
        uint32_t child = 0;
        if (lanes) {
            child = take_nearest(node, keys, lanes, stack, &height);
        } else {
            do {
                if (height == 0) return limit;
            } while (stack[--height].key > reach);
            child = stack[height].child;
        }
        if (child & CAROM_ITEM_BIT) {
            limit = s->visit(s->context, child & ~CAROM_ITEM_BIT, limit);
        } else if (height > STACK_ROOM) {
            limit = resume(s, &s->nodes[child], limit, casting);
        } else {
            node = &s->nodes[child];
            continue;
        }
        if (limit < 0) return limit;
        reach = key_of_limit(s, limit, casting);
        node = NULL;
    }
}

KERNEL double resume(const search *s, const carom_node *node, double limit, bool casting) {
    return nearest_first(s, node, limit, casting);
}

KERNEL_INLINE carom_float4 floats_of(const carom_vec *v) {
    carom_float2 xy = __builtin_convertvector((carom_double2){v->x, v->y}, carom_float2);
    carom_float2 zz = __builtin_convertvector((carom_double2){v->z, v->z}, carom_float2);
    return __builtin_shufflevector(xy, zz, 0, 1, 2, 3);
}

/// A float or two past each part of `v`, in the direction of each sign bit of `signs`.
KERNEL_INLINE carom_float4 pushed_out(carom_float4 v, carom_int4 signs) {
    carom_float4 range = carom_float4_splat((float)KEY_RANGE);
    v = carom_float4_least(carom_float4_most(v, -range), range);
    carom_float4 step = (carom_float4)((carom_int4)v & INT32_MAX) * 0x1p-23F + (float)CAROM_BOX_PAD;
    return v + (carom_float4)((carom_int4)step | signs);
}

/// The path in floats. One that would strain their range is measured by its longest axis.
KERNEL_INLINE carom_float4 path_of(const carom_vec *delta, double *scale) {
    double longest = carom_largest(*delta);
    *scale = 1;
    if (longest > 1e-3 && longest < 1e9) return floats_of(delta);
    *scale = longest;
    if (longest == 0) return floats_of(delta);
    return floats_of(&(carom_vec){delta->x / longest, delta->y / longest, delta->z / longest});
}

KERNEL_INLINE void aim(search *s, const carom_bounds *box, const carom_vec *delta) {
    carom_int4 step = (carom_int4)path_of(delta, &s->scale);
    carom_float4 size = carom_float4_most((carom_float4)(step & INT32_MAX),
                                          carom_float4_splat((float)(1 / KEY_RANGE)));
    carom_float4 rate = 1 / (carom_float4)((carom_int4)size | (step & INT32_MIN));
    carom_float4 enter_rate = rate * (float)(1 - KEY_SLACK),
                 leave_rate = rate * (float)(1 + KEY_SLACK);
    carom_int4 back = step >> 31;
    carom_float4 min = floats_of(&box->min), max = floats_of(&box->max);
    carom_box corners = {pushed_out(carom_float4_select(back, max, min), ~step & INT32_MIN),
                         pushed_out(carom_float4_select(back, min, max), step & INT32_MIN)};
    s->box = wide_box_of(&corners);
    size_t backward = carom_int4_signs(step), row = sizeof s->nodes->faces[0];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        size_t swap = (backward >> axis & 1) * 3 * row;
        s->enter_face[axis] = (size_t)axis * row + swap;
        s->leave_face[axis] = ((size_t)axis + 3) * row - swap;
        s->enter_rate[axis] = wide_splat(enter_rate[axis]);
        s->leave_rate[axis] = wide_splat(leave_rate[axis]);
    }
}

KERNEL double cast(const carom_node *nodes, const carom_node *top, const carom_bounds *box,
                   const carom_vec *delta, double limit, carom_visit_nearer visit, void *context) {
    if (limit < 0) return limit;
    search s;
    s.nodes = nodes;
    s.visit = visit;
    s.context = context;
    aim(&s, box, delta);
    return nearest_first(&s, top, limit, true);
}

KERNEL double nearest(const carom_node *nodes, const carom_node *top, const carom_bounds *box,
                      double limit, carom_visit_nearer visit, void *context) {
    if (limit < 0) return limit;
    search s = {.nodes = nodes, .visit = visit, .context = context};
    carom_box rounded = carom_box_around(*box);
    s.box = wide_box_of(&rounded);
    return nearest_first(&s, top, limit, false);
}

/// Added to twice each centre. Its bits alternate, so no major cut lies near a round coordinate,
/// where it would part a crowd on a floor into two interleaved crowds.
#define CUT_OFFSET (2048.0F / 3)

/// The value of the first bit in which two coordinates differ, with the axis in its lowest bits.
KERNEL_INLINE wide first_cut(const carom_node *node, const carom_box *box, int axis) {
    wide exponent = wide_splat(INFINITY);
    wide a = wide_add(wide_add(wide_load(node->faces[axis]), wide_load(node->faces[axis + 3])),
                      wide_splat(CUT_OFFSET));
    wide b = wide_splat(box->min[axis] + box->max[axis] + CUT_OFFSET);
    wide differing = wide_xor(a, b);
    wide within_exponent = wide_and(wide_sub(wide_or(a, b), wide_and(a, b)), exponent);
    wide of_exponents = wide_most(wide_and(a, exponent), wide_and(b, exponent));
    wide same_exponent = wide_at_most(wide_and(differing, exponent), wide_splat(0));
    wide cut = wide_by_sign(same_exponent, within_exponent, of_exponents);
    return wide_or(wide_by_sign(differing, wide_splat(0x1p100F), cut), wide_of_bits(axis));
}

KERNEL carom_prefix_match match_prefix(const carom_node *node, unsigned lanes,
                                       const carom_box *box) {
    // An empty lane's centre is not a number, but nothing of it is kept.
    wide cut = wide_most(wide_most(first_cut(node, box, 0), first_cut(node, box, 1)),
                         first_cut(node, box, 2));
    wide wanted = wide_of_lanes(lanes), none = wide_splat(INFINITY), sign = wide_splat(-0.0F);
    wide low = wide_by_sign(wanted, cut, none);
    wide high = wide_by_sign(wanted, wide_xor(cut, sign), none);
    return (carom_prefix_match){(uint8_t)wide_signs(wide_at_most(low, wide_least_of_all(low))),
                                (uint8_t)wide_signs(wide_at_most(high, wide_least_of_all(high))),
                                (uint8_t)wide_signs(wide_at_most(low, wide_splat(0x1p-100F)))};
}

static const carom_kernels kernels = {KERNELS_NAME, query, query_many, cast, nearest, match_prefix};
