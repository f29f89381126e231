#include "soak/judge.h"
#include "soak/movers.h"
#include "soak/pace.h"
#include "soak/report.h"
#include "soak/room.h"

static mover *mover_of(soak_round *k, carom_actor actor) {
    for (mover *m = k->movers; m < k->movers + MOVERS; m++)
        if (carom_actor_equal(m->actor, actor)) return m;
    return NULL;
}

/// Follows the mover's origin along the whole of its path. Returns the fault, or FAULT_KINDS.
static fault_kind follow(soak_round *k, mover *m) {
    mover_locate(k, m);
    carom_points points = {0};
    bool runs = m < k->movers + RUNNERS;
    if (runs) assert_ok(carom_actor_path(k->scene.world, m->actor, &points, NULL));
    fault_kind fault = FAULT_KINDS;
    carom_vec at = m->start.transform.position;
    double reach = 0, drop = 0;
    if (points.count > 0 || !carom_is_zero(m->before.spin))
        reach = solid_reach(&m->shape) * m->end.transform.scale.x;
    m->swept = box_union(m->start.body.box, m->end.body.box);
    m->travel = m->snap = 0;
    for (size_t i = 0; i <= points.count; i++) {
        carom_vec next = m->end.transform.position;
        if (i < points.count) next = carom_sub(carom_points_at(points, i), k->scene.origin);
        carom_vec leg = carom_sub(next, at), offset = carom_sub(next, m->end.transform.position);
        if (!isfinite(carom_length(next))) return FAULT_NOT_FINITE;
        if (runs && soup_crossed(&k->level->surface, at, next)) fault = FAULT_THROUGH;
        m->swept = box_union(m->swept, (carom_bounds){carom_add(m->end.body.box.min, offset),
                                                      carom_add(m->end.body.box.max, offset)});
        m->travel += carom_length(leg);
        double run = sqrt(leg.x * leg.x + leg.z * leg.z);
        drop = greater(0, (run > 1e-3 ? 0 : drop) - leg.y);
        m->snap = greater(m->snap, drop);
        at = next;
    }
    carom_vec went = carom_sub(at, m->start.transform.position);
    if (!carom_equal(went, in_plane(m, went))) fault = FAULT_OFF_PLANE;
    m->swept = box_grown(m->swept, 0.01 + reach * turn_of(k, m));
    return fault;
}

static void read_crush(soak_round *k, const carom_event *event) {
    mover *a = mover_of(k, event->a), *b = mover_of(k, event->b);
    assert_true(a && b);
    mover *m = a < b ? a : b, *pusher = a < b ? b : a;
    assert_in_range(pusher - k->movers, RUNNERS, RUNNERS + PUSHERS - 1);
    bool first = !is_crushed(m);
    m->crushed_by[pusher - k->movers - RUNNERS] = true;
    k->tally->crushes++;
    if (first && room_to_yield(k, m, pusher, carom_scale(event->normal, m == a ? 1 : -1)))
        report_fault(k, m, FAULT_ROOMY_CRUSH, event->depth);
}

static void read_event(soak_round *k, const carom_event *event) {
    assert_true(isfinite(event->speed + event->depth + carom_dot(event->point, event->normal)));
    k->tally->hits += event->kind == CAROM_EVENT_HIT;
    if (event->kind == CAROM_EVENT_CRUSH) read_crush(k, event);
    if (event->kind > CAROM_EVENT_OVERLAP_BEGIN) return;
    mover *trigger = mover_of(k, event->a), *m = mover_of(k, event->b);
    if (!m) return;
    bool *open = &m->overlaps[trigger - k->movers - RUNNERS - PUSHERS];
    if (*open == (event->kind == CAROM_EVENT_OVERLAP_BEGIN))
        report_fault(k, m, FAULT_OUT_OF_TURN, 0);
    *open = !*open;
    k->tally->overlaps += *open;
}

/// `solid_gap` at the end of the tick, or INFINITY if they were never near.
static double gap_of(const mover *a, const mover *b, double enough) {
    if (!boxes_meet(&a->swept, &b->swept)) return INFINITY;
    return solid_gap(&a->end.body, &b->end.body, enough);
}

/// How far a point is from leaving a box sideways, when seen along one axis.
static double inset(carom_bounds box, carom_vec p, carom_vec axis) {
    return lesser(axis.x ? INFINITY : lesser(p.x - box.min.x, box.max.x - p.x),
                  lesser(axis.y ? INFINITY : lesser(p.y - box.min.y, box.max.y - p.y),
                         axis.z ? INFINITY : lesser(p.z - box.min.z, box.max.z - p.z)));
}

/// How high the body's lowest point is over a deck's top.
static double height_over(const mover *deck, const pose *of_deck, const solid *body) {
    carom_vec up = carom_quat_rotate(of_deck->transform.rotation, V(0, 1, 0));
    return solid_lowest(body, up) - carom_dot(up, of_deck->transform.position) -
           deck->shape.box.max.y;
}

/// A runner cannot change sides of a pusher in less travel than the way round it takes.
static void judge_sides(soak_round *k, mover *m, const mover *p) {
    const carom_vec axes[] = {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}};
    carom_vec from = carom_transform_to_local(&p->start.transform, m->start.transform.position);
    carom_vec to = carom_transform_to_local(&p->end.transform, m->end.transform.position);
    carom_vec middle = carom_lerp(p->shape.box.min, p->shape.box.max, 0.5);
    double travel = m->travel + p->travel + 0.01;
    travel += turn_of(k, p) * (carom_length(from) + travel);
    for (int i = 0; i < (is_one_way(p) ? 1 : 3); i++) {
        double in = inset(p->shape.box, from, axes[i]), out = inset(p->shape.box, to, axes[i]);
        if (in < 0 || out < 0 || in + out < travel) continue;
        if (is_one_way(p)) {
            double height = height_over(p, &p->end, &m->end.body);
            if (height_over(p, &p->start, &m->start.body) >= 0 && height < -INSIDE &&
                (gap_of(m, p, 0) < -INSIDE || to.y < 0))
                report_fault(k, m, FAULT_ONE_WAY, -height);
        } else if (carom_dot(carom_sub(from, middle), axes[i]) *
                       carom_dot(carom_sub(to, middle), axes[i]) <
                   0) {
            report_fault(k, m, FAULT_FAR_SIDE, 0);
        }
    }
}

/// A runner that has grown and has no way out stays inside, which is no fault.
static void report_inside(soak_round *k, mover *m, fault_kind kind, double depth) {
    if (!m->resized)
        report_fault(k, m, kind, depth);
    else if (m->has_way_out && !is_crushed(m))
        report_fault(k, m, FAULT_NO_WAY_OUT, depth);
    m->spent = true;
}

static double depth_in_level(const soak_round *k, const mover *m) {
    double depth = INSIDE;
    while (soup_nearer(&k->level->surface, &m->end.body, -1.2 * depth)) depth *= 1.2;
    return depth;
}

static void judge_depths(soak_round *k, mover *m) {
    if (soup_nearer(&k->level->surface, &m->end.body, -INSIDE))
        report_inside(k, m, FAULT_IN_LEVEL, depth_in_level(k, m));
    for (mover *other = k->movers; other < m; other++) {
        double gap = gap_of(m, other, -INSIDE);
        if (gap < -INSIDE) report_inside(k, other->resized ? other : m, FAULT_IN_RUNNER, -gap);
    }
    for (const mover *p = k->movers + RUNNERS; p < k->movers + RUNNERS + PUSHERS; p++) {
        if (is_crushed(m) || !boxes_meet(&m->swept, &p->swept)) continue;
        double gap = is_one_way(p) ? 0 : gap_of(m, p, -INSIDE);
        if (gap < -INSIDE) report_inside(k, m, FAULT_IN_PUSHER, -gap);
        if (!m->resized) judge_sides(k, m, p);
    }
}

static void judge_reports(soak_round *k, mover *m) {
    for (int i = 0; i < TRIGGERS; i++) {
        double gap = gap_of(m, &k->movers[RUNNERS + PUSHERS + i], INSIDE);
        if (m->overlaps[i] ? gap > INSIDE : gap < -INSIDE)
            report_fault(k, m, FAULT_WRONG_OVERLAP, gap);
    }
    if (carom_actor_is_null(m->end.ground)) return;
    const mover *ground = mover_of(k, m->end.ground);
    if (ground ? gap_of(m, ground, RELEASE) > RELEASE
               : !soup_nearer(&k->level->surface, &m->end.body, RELEASE))
        report_fault(k, m, FAULT_HOVERS, ground ? gap_of(m, ground, INFINITY) : 0);
}

/// Forgets the crush of a runner that is free again, and retires one that has left the level.
static void tend(soak_round *k, mover *m) {
    bool held = false;
    for (int i = 0; i < PUSHERS && is_crushed(m); i++)
        held |= gap_of(m, &k->movers[RUNNERS + i], RELEASE) <= RELEASE;
    for (int i = 0; i < PUSHERS; i++) m->crushed_by[i] &= held;
    carom_vec at = m->end.transform.position;
    if (k->level->closed && (greater(fabs(at.x), fabs(at.z)) > ROOM || at.y < -0.01))
        report_fault(k, m, FAULT_ESCAPED, 0);
    carom_bounds box = box_grown(k->level->surface.boxes[1], 8);
    m->spent |= !carom_bounds_contain(box, at);
}

void judge_tick(soak_round *k) {
    fault_kind faults[MOVERS];
    for (int i = 0; i < MOVERS; i++) faults[i] = follow(k, &k->movers[i]);
    pace_find_driven(k);
    for (int i = 0; i < RUNNERS; i++)
        if (faults[i] != FAULT_KINDS) report_fault(k, &k->movers[i], faults[i], 0);
    for (carom_event event; carom_world_next_event(k->scene.world, &event);) read_event(k, &event);
    for (mover *m = k->movers; m < k->movers + RUNNERS; m++) {
        judge_depths(k, m);
        judge_reports(k, m);
        pace_judge(k, m);
        tend(k, m);
    }
    k->tally->actor_ticks += RUNNERS;
}
