#include "shape/query/way_probes.h"
#include "shape/convex/core.h"
#include "shape/convex/interval.h"

enum { QUESTION_EFFORT = 2 }; ///< In overlapping pairs.

static void ask(carom_way_probe *probe, carom_pair_request request) {
    probe->effort += QUESTION_EFFORT;
    probe->query->each_pair(probe->query->context, &request);
}

static carom_gap gap_after(const carom_piece_pair *pair, carom_vec move) {
    carom_convex own = carom_convex_moved(pair->own, move, 1);
    return carom_convex_gap(&own, pair->piece);
}

typedef struct {
    carom_way_probe *probe;
    carom_vec at, anchor;
    carom_plane plane;
    double shortfall;
} plane_search;

static bool comes_first(carom_vec a, carom_vec b) {
    if (a.y != b.y) return a.y > b.y;
    return a.x != b.x ? a.x > b.x : a.z > b.z;
}

static void consider_plane(void *context, const carom_piece_pair *pair) {
    plane_search *self = context;
    carom_gap gap = gap_after(pair, self->at);
    if (gap.distance >= -CAROM_NOISE) return;
    self->probe->effort++;
    carom_vec back = carom_sub(self->anchor, self->at);
    if (!carom_is_zero(back)) gap = gap_after(pair, self->anchor);
    double shortfall = carom_most(carom_dot(back, gap.normal) - gap.distance, CAROM_NOISE);
    if (shortfall < self->shortfall ||
        (shortfall == self->shortfall && !comes_first(gap.normal, self->plane.normal)))
        return;
    self->shortfall = shortfall;
    self->plane = (carom_plane){gap.normal, carom_dot(self->at, gap.normal) + shortfall};
}

double carom_probe_plane(carom_way_probe *probe, carom_vec at, carom_vec anchor,
                         carom_plane *plane) {
    plane_search self = {probe, at, anchor, .shortfall = 0};
    ask(probe, (carom_pair_request){at, CAROM_VEC_ZERO, consider_plane, &self});
    *plane = self.plane;
    return self.shortfall;
}

typedef struct {
    carom_way_probe *probe;
    const carom_cone *cone;
    double radius, proved;
    bool barred;
} cone_search;

/// How far along `direction` the pair, which overlaps at `radius`, comes `gap` apart. `plane`
/// separates them. The way out is the way back in, from a place that is surely clear.
static double exit_along(const carom_piece_pair *pair, carom_vec direction, double radius,
                         carom_plane plane, double gap) {
    double clear = carom_convex_extent(pair->piece, direction) +
                   carom_convex_extent(pair->own, carom_negate(direction)) + gap;
    double rate = carom_dot(direction, plane.normal);
    if (rate > 0) clear = carom_least(clear, (plane.least + gap) / rate);
    double span = clear + CAROM_SEAM - radius;
    carom_convex own = carom_convex_moved(pair->own, direction, radius + span);
    double back = carom_convex_cast(&own, carom_scale(direction, -span), pair->piece, gap, 1);
    return carom_least(clear, radius + span * (1 - carom_least(back, 1)));
}

static void consider_cone(void *context, const carom_piece_pair *pair) {
    cone_search *self = context;
    const carom_cone *cone = self->cone;
    carom_vec at = carom_scale(cone->axis, self->radius);
    carom_gap gap = gap_after(pair, at);
    if (gap.distance >= -CAROM_NOISE) return;
    self->probe->effort++;
    carom_plane plane = {gap.normal, carom_dot(at, gap.normal) - gap.distance};
    double room = self->probe->query->gap;
    if (cone->count == 1) {
        double exit = exit_along(pair, cone->axis, self->radius, plane, room);
        self->proved = carom_most(self->proved, carom_most(exit, self->radius - gap.distance));
        return;
    }
    for (int i = 0; i < 3; i++) // Its plane alone shows that it cannot prove more.
        if (carom_dot(cone->corners[i], plane.normal) * self->proved >
            plane.least + room + CAROM_NOISE)
            return;
    carom_vec exits[3];
    for (int i = 0; i < 3; i++) {
        carom_convex own = carom_convex_moved(pair->own, cone->corners[i], self->radius);
        if (!carom_convex_nearer(&own, pair->piece, room + CAROM_NOISE)) return;
        double exit = exit_along(pair, cone->corners[i], self->radius, plane, room);
        if (exit + CAROM_NOISE < self->proved) return;
        exits[i] = carom_scale(cone->corners[i], exit);
    }
    carom_convex start = {.core = CAROM_CORE_POINT};
    carom_convex front = {.core = CAROM_CORE_TRIANGLE, .axes = {exits[0], exits[1], exits[2]}};
    self->proved = carom_most(self->proved, carom_convex_gap(&start, &front).distance);
}

double carom_probe_cone(carom_way_probe *probe, const carom_cone *cone, double radius) {
    cone_search self = {probe, cone, radius, radius, false};
    ask(probe, (carom_pair_request){carom_scale(cone->axis, radius), CAROM_VEC_ZERO, consider_cone,
                                    &self});
    return self.proved;
}

static bool bars(const carom_piece_pair *pair, carom_vec middle, carom_vec move) {
    carom_interval interval;
    if (pair->barrier == CAROM_BARS_ALL &&
        carom_convex_interval(pair->own, move, pair->piece, -CAROM_SEAM, &interval))
        return true;
    carom_convex point = {.core = CAROM_CORE_POINT, .center = middle};
    return carom_convex_cast(&point, move, pair->piece, 0, 1) <= 1 &&
           carom_convex_gap(&point, pair->piece).distance > CAROM_OVERLAP_DEPTH;
}

static void consider_barrier(void *context, const carom_piece_pair *pair) {
    cone_search *self = context;
    if (self->barred || pair->barrier == CAROM_BARS_NOTHING) return;
    for (int i = 0; i < self->cone->count; i++)
        if (!bars(pair, self->probe->query->middle,
                  carom_scale(self->cone->corners[i], self->radius)))
            return;
    self->barred = true;
}

bool carom_probe_barred(carom_way_probe *probe, const carom_cone *cone, double radius) {
    cone_search self = {probe, cone, radius, radius, false};
    ask(probe, (carom_pair_request){CAROM_VEC_ZERO, carom_scale(cone->axis, radius),
                                    consider_barrier, &self});
    return self.barred;
}
