#include "soak/movers.h"
#include "soak/room.h"

enum { RUNNER_LAYER = 1 };
enum { RAM, DOOR, TURNTABLE, SEESAW, ONE_WAY_DECK, TUMBLER };

void mover_locate(const soak_round *k, mover *m) {
    carom_actor_state state = state_of(&k->scene, m->actor);
    m->end.ground = state.ground;
    m->end.transform = state.transform;
    m->end.transform.position = carom_sub(state.transform.position, k->scene.origin);
    solid_place(&m->end.body, &m->shape, &m->end.transform);
}

static void enter(soak_round *k, mover *m, carom_actor_def def) {
    def.shape = solid_shape(&k->scene, &m->shape);
    m->actor = spawn(&k->scene, def);
    mover_locate(k, m);
}

static bool one_in(soak_round *k, uint32_t count) {
    return test_below(&k->rng, count) == 0;
}

/// A point on a triangle that is not steep.
static carom_vec find_site(soak_round *k) {
    const soup *surface = &k->level->surface;
    if (k->level->closed) return carom_mul(test_vec(&k->rng, ROOM - 4.5), V(1, 0, 1));
    for (;;) {
        uint32_t index = test_below(&k->rng, (uint32_t)surface->triangles.count);
        const carom_vec *t = surface->triangles.items[index].corners;
        carom_vec normal = carom_cross(carom_sub(t[1], t[0]), carom_sub(t[2], t[0]));
        if (carom_normalized(normal).y > 0.7) return t[0];
    }
}

static carom_vec near_site(soak_round *k, size_t site, double lowest, double highest) {
    carom_vec offset = test_vec(&k->rng, 4);
    offset.y = test_between(&k->rng, lowest, highest);
    return carom_add(k->sites[site % SITES], offset);
}

/// Clear of everything: often on top of a runner or a pusher, to make stacks and riders.
static carom_vec free_place(soak_round *k, const mover *m) {
    for (int tries = 0;; tries++) {
        carom_vec at =
            near_site(k, k->throng ? 0 : test_below(&k->rng, SITES), 0.2, 2 + tries * 0.05);
        const mover *under = &k->movers[test_below(&k->rng, RUNNERS + PUSHERS)];
        if (!k->throng && one_in(k, 2) && !carom_actor_is_null(under->actor)) {
            at = carom_add(under->end.transform.position, test_vec(&k->rng, 0.1));
            at.y = under->end.body.box.max.y + 0.02 - m->shape.box.min.y;
        }
        solid body = solid_shifted(&m->shape, at);
        bool outside = greater(fabs(at.x), fabs(at.z)) > ROOM || at.y < 0 || at.y > 2 * ROOM - 1;
        if ((k->level->closed && outside) || !room_for(k, m, &body, 0.01)) continue;
        carom_actor_list holders;
        assert_ok(carom_world_query_point(k->scene.world, carom_add(at, k->scene.origin), NULL,
                                          &holders, NULL));
        if (holders.count == 0) return at;
    }
}

static void add_runner(soak_round *k, mover *m) {
    const double steps[] = {0, 0.1, 0.3, 0.3, 0.45, 0.6}, slopes[] = {30, 45, 45, 60};
    double size = test_between(&k->rng, k->throng ? 0.3 : 0.12, 0.5),
           half = size * test_between(&k->rng, 1, 2.3);
    uint32_t kind = test_below(&k->rng, 6), role = test_below(&k->rng, 20);
    *m = (mover){.shape = kind < 2    ? solid_box(CAROM_VEC_ZERO, V(size, half, size))
                          : kind == 2 ? solid_prism(size, half)
                                      : solid_capsule(size, kind == 3 ? 0 : half - size)};
    carom_movement movement = role < 13 ? CAROM_WALK : role < 18 ? CAROM_SLIDE : CAROM_BOUNCE;
    carom_actor_def def = falling(moving(NULL, free_place(k, m), CAROM_VEC_ZERO, movement));
    def.layer = RUNNER_LAYER;
    def.step_height = steps[test_below(&k->rng, CAROM_COUNT_OF(steps))];
    def.max_slope = slopes[test_below(&k->rng, CAROM_COUNT_OF(slopes))];
    if (role == 0) def.spin = V(0, test_between(&k->rng, -360, 360), 0);
    if (role == 13) def.spin = test_vec(&k->rng, 200);
    if (role == 14) def.friction = 0.5;
    if (role == 18) def.bounciness = 0.6;
    m->posed = role == 15;
    if (one_in(k, k->throng ? 12 : 4)) def.priority = one_in(k, 2) ? 1 : -1;
    if (one_in(k, 8)) def.lock = one_in(k, 2) ? CAROM_LOCK_X : CAROM_LOCK_Z;
    if (role >= 18)
        def.velocity = carom_scale(test_direction(&k->rng), role == 18 || k->throng ? 20 : 1000);
    enter(k, m, def);
}

/// Only the ram and the door go among a throng.
static size_t site_of(const soak_round *k, size_t kind) {
    return !k->throng ? kind : kind <= DOOR ? 0 : 1;
}

static void add_pusher(soak_round *k, size_t kind) {
    const carom_vec halves[] = {
        [RAM] = {1.5, 1, 1},      [DOOR] = {1.5, 1.2, 0.025},    [TURNTABLE] = {2, 0.1, 2},
        [SEESAW] = {2, 0.1, 1.5}, [ONE_WAY_DECK] = {2, 0.05, 2}, [TUMBLER] = {1, 0.3, 0.6}};
    mover *m = &k->movers[RUNNERS + kind];
    m->shape = solid_box(V(kind == DOOR ? 1.5 : 0, 0, 0), halves[kind]);
    carom_actor_def def =
        moving(NULL, near_site(k, site_of(k, kind), 0.2, 2), CAROM_VEC_ZERO, CAROM_PUSH);
    def.collision.block = 1U << RUNNER_LAYER;
    if (kind == DOOR || kind == TURNTABLE) def.spin.y = test_between(&k->rng, -240, 240);
    if (kind == SEESAW || kind == ONE_WAY_DECK) def.spin.z = test_between(&k->rng, 2, 30);
    if (kind == TUMBLER) def.spin = test_vec(&k->rng, 90);
    if (kind == ONE_WAY_DECK) def.one_way = V(0, 1, 0);
    m->posed = one_in(k, 3);
    m->keyframed = def.spin;
    enter(k, m, def);
}

static void add_trigger(soak_round *k, size_t index) {
    mover *m = &k->movers[RUNNERS + PUSHERS + index];
    m->shape = index ? solid_capsule(1.5, 0) : solid_box(V(1, 0, 0), V(1, 0.3, 0.02));
    carom_actor_def def = fixed(NULL, near_site(k, index, 0, 1));
    def.collision = (carom_collision){.overlap = 1U << RUNNER_LAYER};
    if (index == 0) {
        def.type = CAROM_DYNAMIC;
        def.spin = V(0, 720, 0);
    }
    enter(k, m, def);
}

void movers_spawn(soak_round *k) {
    for (size_t i = 0; i < k->level->pieces.count; i++) spawn(&k->scene, k->level->pieces.items[i]);
    for (size_t i = 0; i < SITES; i++) k->sites[i] = find_site(k);
    for (size_t i = 0; i < PUSHERS; i++) add_pusher(k, i);
    for (size_t i = 0; i < TRIGGERS; i++) add_trigger(k, i);
    for (size_t i = 0; i < RUNNERS; i++) add_runner(k, &k->movers[i]);
}

/// Has it turn for one tick as its spin would, and go by `travel` unless that is NULL.
static void keyframe(soak_round *k, mover *m, const carom_vec *travel) {
    carom_vec position = carom_add(m->before.position, travel ? *travel : CAROM_VEC_ZERO);
    carom_quat rotation = m->before.rotation;
    if (!carom_is_zero(m->keyframed))
        rotation = carom_quat_multiply(
            carom_quat_from_axis(m->keyframed, carom_length(m->keyframed) / k->scene.rate),
            rotation);
    assert_ok(carom_actor_pose_to(k->scene.world, m->actor, travel ? &position : NULL, &rotation, 0,
                                  NULL));
    m->before.spin = m->keyframed;
}

static void steer_runner(soak_round *k, mover *m) {
    if (m->before.movement == CAROM_BOUNCE) return;
    uint32_t draw = test_below(&k->rng, 120);
    if (draw < 3 || (k->throng && draw < 20)) {
        m->heading = carom_normalized(carom_mul(test_direction(&k->rng), V(1, 0, 1)));
        if (k->throng)
            m->heading = carom_normalized(
                carom_mul(carom_sub(k->sites[0], m->end.transform.position), V(1, 0, 1)));
        m->heading = carom_scale(in_plane(m, m->heading),
                                 one_in(k, 6) ? 0 : test_between(&k->rng, 0.5, k->throng ? 6 : 12));
    }
    if (m->posed) {
        carom_vec travel = carom_scale(carom_add(m->heading, V(0, -2, 0)), 1 / k->scene.rate);
        keyframe(k, m, &travel);
        return;
    }
    bool jumps = draw == 3 && !carom_actor_is_null(m->end.ground);
    m->before.velocity = V(m->heading.x, jumps ? 8 : m->before.velocity.y, m->heading.z);
    SET(&k->scene, m->actor, VELOCITY, .velocity = m->before.velocity);
}

static void drive_pusher(soak_round *k, size_t kind) {
    mover *m = &k->movers[RUNNERS + kind];
    if (kind != DOOR && one_in(k, 60)) {
        carom_vec goal = carom_add(k->scene.origin, near_site(k, site_of(k, kind), -0.3, 3));
        double speed = test_between(&k->rng, 0.5, one_in(k, 4) ? 15 : 4);
        assert_ok(carom_actor_move_to(k->scene.world, m->actor, goal, speed, NULL));
    }
    // A deck swings back once it has tilted by about 20 degrees.
    double tilt = m->end.transform.rotation.z, rate = m->keyframed.z;
    if ((kind == SEESAW || kind == ONE_WAY_DECK) && fabs(tilt) > 0.17 && tilt * rate > 0) {
        m->keyframed.z = -rate;
        SET(&k->scene, m->actor, SPIN, .spin = m->keyframed);
    }
    m->before = def_of(&k->scene, m->actor);
    if (m->posed) keyframe(k, m, NULL);
}

static void resize(soak_round *k, mover *m) {
    if (is_crushed(m)) return;
    double scale = test_between(&k->rng, 0.8, 1.6);
    m->before.scale = V(scale, scale, scale);
    SET(&k->scene, m->actor, SCALE, .scale = m->before.scale);
    mover_locate(k, m);
    m->resized = true;
    m->has_way_out = room_to_grow(k, m);
}

void movers_steer(soak_round *k) {
    for (mover *m = k->movers; m < k->movers + MOVERS; m++) {
        if (m->spent) {
            carom_actor_destroy(k->scene.world, m->actor);
            add_runner(k, m);
        }
        m->resized = false;
        m->before = def_of(&k->scene, m->actor);
    }
    for (size_t i = 0; i < RUNNERS; i++) steer_runner(k, &k->movers[i]);
    for (size_t i = 0; i < PUSHERS; i++) drive_pusher(k, i);
    if (one_in(k, k->throng ? 100 : 10)) resize(k, &k->movers[test_below(&k->rng, RUNNERS)]);
    for (mover *m = k->movers; m < k->movers + MOVERS; m++) m->start = m->end;
}
