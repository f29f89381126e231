#include "soak/room.h"

static bool is_within(const solid *a, const solid *b, double gap) {
    carom_bounds box = box_grown(a->box, gap);
    return boxes_meet(&box, &b->box) && solid_gap(a, b, gap) <= gap;
}

bool room_for(const soak_round *k, const mover *self, const solid *body, double gap) {
    for (const mover *m = k->movers; m < k->movers + RUNNERS + PUSHERS; m++)
        if (m != self && !carom_actor_is_null(m->actor) && is_within(body, &m->end.body, gap))
            return false;
    return !soup_nearer(&k->level->surface, body, gap);
}

/// Whether going by the offset takes it through a runner or pusher that it is not in already.
static bool crosses_another(const soak_round *k, const mover *self, carom_vec offset) {
    for (const mover *m = k->movers; m < k->movers + RUNNERS + PUSHERS; m++) {
        if (m == self || is_within(&self->end.body, &m->end.body, -INSIDE)) continue;
        for (int i = 1; i < 32; i++) {
            solid moved = solid_shifted(&self->end.body, carom_scale(offset, i / 32.0));
            if (is_within(&moved, &m->end.body, -INSIDE)) return true;
        }
    }
    return false;
}

bool room_to_grow(const soak_round *k, const mover *m) {
    test_rng rng = test_rng_from(0);
    carom_vec middle = m->end.transform.position;
    double reach = solid_reach(&m->shape) * m->end.transform.scale.x;
    for (int i = 1; i <= 40; i++) {
        carom_vec offset = in_plane(m, carom_scale(test_direction(&rng), reach * i / 50));
        offset.y = fabs(offset.y);
        solid moved = solid_shifted(&m->end.body, offset);
        if (room_for(k, m, &moved, 0.01) && !crosses_another(k, m, offset) &&
            !soup_crossed(&k->level->surface, middle, carom_add(middle, offset)))
            return true;
    }
    return false;
}

typedef struct {
    const mover *members[RUNNERS];
    int count;
} crowd;

/// The runners that may have touched this one in the tick, or touched those, and so on.
static crowd crowd_round(const soak_round *k, const mover *first) {
    crowd c = {{first}, 1};
    bool taken[RUNNERS] = {0};
    taken[first - k->movers] = true;
    for (int next = 0; next < c.count; next++) {
        for (int i = 0; i < RUNNERS; i++) {
            if (taken[i] || !boxes_meet(&c.members[next]->swept, &k->movers[i].swept)) continue;
            taken[i] = true;
            c.members[c.count++] = &k->movers[i];
        }
    }
    return c;
}

/// Whether the body can slide along the offset without entering the level.
static bool can_slide(const soak_round *k, const solid *body, carom_vec offset) {
    int steps = 4 + (int)(carom_length(offset) / 0.01);
    // The first step is halved again and again, or it would hop over a lip that the body is at.
    for (int i = steps; i > -8; i--) {
        solid moved =
            solid_shifted(body, carom_scale(offset, (i > 0 ? i : ldexp(1, i - 1)) / steps));
        if (soup_nearer(&k->level->surface, &moved, -1e-6)) return false;
    }
    return true;
}

static bool can_yield(const soak_round *k, const crowd *c, const mover *pusher, carom_vec offset) {
    for (int i = 0; i < c->count; i++) {
        const mover *m = c->members[i];
        solid moved = solid_shifted(&m->end.body, offset);
        if (is_within(&moved, &pusher->end.body, 0)) return false;
        // A second pusher may have been in the way at any moment of the tick.
        carom_bounds way = box_union(m->swept, moved.box);
        for (const mover *p = k->movers + RUNNERS; p < k->movers + RUNNERS + PUSHERS; p++)
            if (p != pusher && boxes_meet(&way, &p->swept)) return false;
        if (!can_slide(k, &m->end.body, offset)) return false;
        if (i > 0 && !can_slide(k, &m->start.body, offset)) return false;
    }
    return true;
}

bool room_to_yield(const soak_round *k, const mover *m, const mover *pusher, carom_vec push) {
    crowd c = crowd_round(k, m);
    double depth = -solid_gap(&m->end.body, &pusher->end.body, 0);
    if (depth <= 0) return false;
    for (int i = 0; i < c.count; i++)
        if (c.members[i]->resized || (i > 0 && c.members[i]->travel > 0.6)) return false;
    test_rng rng = test_rng_from(0);
    for (int i = 0; i < 60; i++) {
        carom_vec way = i < 2 ? push : carom_add_scaled(push, test_direction(&rng), 0.7);
        if (i % 2) way.y = 0;
        for (int j = 0; j < c.count; j++) way = in_plane(c.members[j], way);
        way = carom_normalized(way);
        // A way out that runs nearly along the pusher's face is not room to spare.
        double share = carom_dot(way, push);
        if (share <= 0.7) continue;
        way = carom_scale(way, (depth + 0.02) / share);
        // It may have slid to where there is room only after it was crushed.
        solid earlier = solid_shifted(&m->start.body, way);
        if (can_yield(k, &c, pusher, way) && !soup_nearer(&k->level->surface, &earlier, -INSIDE))
            return true;
    }
    return false;
}
