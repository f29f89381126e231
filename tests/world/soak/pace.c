#include "soak/pace.h"
#include "soak/report.h"
#include "soak/room.h"

static bool stands_on(const mover *m, const mover *other) {
    return carom_actor_equal(m->start.ground, other->actor) ||
           carom_actor_equal(m->end.ground, other->actor);
}

static bool may_have_touched(const soak_round *k, const mover *m, const mover *other) {
    if (m == other || !boxes_meet(&m->swept, &other->swept)) return false;
    double closing = m->travel + other->travel + 0.01 + turn_of(k, m) * 2 * solid_reach(&m->shape) +
                     turn_of(k, other) * 2 * solid_reach(&other->shape);
    return solid_gap(&m->end.body, &other->end.body, closing) <= closing;
}

/// Through all that have a lower priority than `force`.
static void spread_drive(soak_round *k, const mover *from, double force) {
    for (mover *m = k->movers; m < k->movers + RUNNERS; m++) {
        if (m->driven || m->before.priority >= force || !may_have_touched(k, m, from)) continue;
        m->driven = true;
        spread_drive(k, m, force);
    }
}

void pace_find_driven(soak_round *k) {
    for (mover *m = k->movers; m < k->movers + RUNNERS; m++) m->driven = false;
    for (int i = 0; i < PUSHERS; i++) spread_drive(k, &k->movers[RUNNERS + i], INFINITY);
    // The highest go first, since they drive the most.
    for (int priority = 1; priority >= 0; priority--)
        for (const mover *m = k->movers; m < k->movers + RUNNERS; m++)
            if (m->before.priority == priority) spread_drive(k, m, priority);
}

/// How many runners and pushers it may have touched.
static int neighbours_of(const soak_round *k, const mover *m) {
    int count = 0;
    for (int i = 0; i < RUNNERS + PUSHERS; i++) count += may_have_touched(k, m, &k->movers[i]);
    return count;
}

static bool any_triangle(const soup_triangle *triangle, const void *context) {
    (void)triangle, (void)context;
    return true;
}

static carom_vec level_part(carom_vec v) {
    return V(v.x, 0, v.z);
}

/// For a walker that has touched nothing but the top of the deck that it stands on.
static void judge_rider(soak_round *k, mover *m, const mover *deck) {
    // A deck cannot carry a locked walker, and may shove it instead.
    if (m->before.lock || !carom_actor_equal(m->start.ground, m->end.ground) ||
        neighbours_of(k, m) > 1 ||
        soup_search(&k->level->surface, box_grown(m->swept, deck->travel), any_triangle, NULL))
        return;
    carom_vec spot = carom_transform_to_local(&deck->start.transform, m->start.transform.position);
    carom_vec carried = carom_transform_point(&deck->end.transform, spot);
    double went = carom_length(level_part(carom_sub(m->end.transform.position, carried)));
    double stride = carom_length(m->heading) / k->scene.rate;
    // It is carried by its feet and stays upright, so its middle need not follow the deck exactly.
    double reach = solid_reach(&m->shape) * m->end.transform.scale.x;
    double excess = went - stride - turn_of(k, deck) * (reach + stride + m->travel);
    if (excess > INSIDE) report_fault(k, m, FAULT_OUTRUNS_DECK, excess);
}

static bool is_sloping(const soup_triangle *triangle, const void *context) {
    const carom_vec *t = triangle->corners;
    double rise = carom_normalized(carom_cross(carom_sub(t[1], t[0]), carom_sub(t[2], t[0]))).y;
    (void)context;
    return fabs(rise) > 1e-6 && fabs(rise) < 1 - 1e-9;
}

static bool is_level_within(const soup_triangle *triangle, const void *context) {
    const carom_bounds *box = context;
    const carom_vec *t = triangle->corners;
    return fabs(t[0].y - t[1].y) + fabs(t[0].y - t[2].y) < INSIDE && t[0].y > box->min.y &&
           t[0].y < box->max.y;
}

/// One fast stride may cover two stairs.
static bool passed_a_stair(const soak_round *k, const mover *m) {
    carom_bounds box = m->swept;
    box.min.y = m->end.body.box.min.y + INSIDE;
    box.max.y = m->start.body.box.min.y - INSIDE;
    return soup_search(&k->level->surface, box, is_level_within, &box);
}

/// How much of its descent neither a step, nor slopes, nor a tick of falling can account for.
static double excess_snap(const soak_round *k, const mover *m) {
    double dt = 1 / k->scene.rate, steepest = m->before.max_slope * CAROM_PI / 180;
    double allowed = m->before.step_height - m->before.acceleration.y * dt * dt / 2;
    if (m->snap <= allowed) return 0;
    // It may have begun as far over its ground as a contact lasts.
    if (!soup_nearer(&k->level->surface, &m->start.body, INSIDE)) allowed += RELEASE;
    if (passed_a_stair(k, m)) allowed += m->before.step_height;
    // Turning takes the corner that it stands on over the ground too.
    double swing = turn_of(k, m) * solid_reach(&m->shape) * m->end.transform.scale.x;
    double slopes = (carom_length(m->heading) * dt + swing) * tan(steepest);
    // With no slope near, only a round foot that rolls over an edge descends smoothly.
    if (!soup_search(&k->level->surface, m->swept, is_sloping, NULL) && neighbours_of(k, m) == 0)
        slopes = lesser(slopes, m->end.body.radius * (1 - cos(steepest)));
    double descent = m->start.transform.position.y - m->end.transform.position.y;
    return lesser(m->snap, descent - slopes) - allowed;
}

/// Whether it may have stood, for part of the tick, on a lower runner that a third was shoving.
static bool may_have_ridden(const soak_round *k, const mover *m) {
    for (const mover *under = k->movers; under < k->movers + RUNNERS; under++) {
        if (under->end.transform.position.y > m->swept.min.y || !may_have_touched(k, m, under))
            continue;
        for (const mover *third = k->movers; third < k->movers + RUNNERS; third++)
            if (third != m && third->before.priority > under->before.priority &&
                may_have_touched(k, under, third))
                return true;
    }
    return false;
}

static void judge_walker(soak_round *k, mover *m) {
    for (const mover *other = k->movers; other < k->movers + RUNNERS + PUSHERS; other++) {
        if (!stands_on(m, other)) continue;
        if (other >= k->movers + RUNNERS) judge_rider(k, m, other);
        return;
    }
    // One that another has grown into may have to take the way out.
    for (const mover *other = k->movers; other < k->movers + RUNNERS; other++)
        if (other->resized && boxes_meet(&m->swept, &other->swept)) return;
    if (m->driven || may_have_ridden(k, m)) return;
    k->tally->paces++;
    double dt = 1 / k->scene.rate;
    carom_vec went = level_part(carom_sub(m->end.transform.position, m->start.transform.position));
    double excess = carom_length(went) - carom_length(m->heading) * dt;
    double back = -carom_dot(went, carom_normalized(m->heading));
    double snap = excess_snap(k, m);
    if (back > INSIDE) report_fault(k, m, FAULT_OPPOSES, back);
    if (excess > INSIDE) report_fault(k, m, FAULT_OUTRUNS, excess);
    if (snap > INSIDE) report_fault(k, m, FAULT_SNAPPED, snap);
}

/// Whether it could have gone a little way as it was steered.
static bool has_free_way(const soak_round *k, const mover *m) {
    if (neighbours_of(k, m) > 0) return false;
    // A locked one cannot slide off a wall that it heads into ever so slightly. A blocked actor
    // keeps a gap of 5 micrometres.
    solid beyond = solid_shifted(&m->end.body, carom_scale(carom_normalized(m->heading), 0.02));
    if (m->before.lock && !room_for(k, m, &beyond, 4.99e-6)) return false;
    // All of the way, or it would hop over a thin edge that really is in it.
    for (int quarters = 1; quarters <= 4; quarters++) {
        solid ahead = solid_shifted(&m->end.body,
                                    carom_scale(carom_normalized(m->heading), quarters * 0.25e-3));
        if (!room_for(k, m, &ahead, 0)) return false;
    }
    return room_for(k, m, &m->end.body, -1e-7);
}

void pace_judge(soak_round *k, mover *m) {
    if (m->resized || m->spent || is_crushed(m)) return;
    bool braked = m->before.friction > 0 && m->before.velocity.y < 0; // By landing.
    // A lock may leave it next to nothing: too little to take a slider over a bump that is lower
    // than the gap under it.
    bool steered = carom_length(m->heading) > (m->before.movement == CAROM_WALK ? 1e-6 : 0.02);
    if (m->travel == 0 && !braked && steered && carom_is_zero(m->before.spin) && has_free_way(k, m))
        report_fault(k, m, FAULT_STUCK, 0);
    if (m->before.movement == CAROM_WALK && m->before.velocity.y <= 0 &&
        !carom_actor_is_null(m->start.ground) && !carom_actor_is_null(m->end.ground))
        judge_walker(k, m);
}
