#include "scene.h"

/// `turns` is NULL for scenes that stand upright.
static void play_settings(void (*test)(scene *s), test_rng *turns) {
    const double rates[] = {60, 30, 240};
    const carom_vec origins[] = {{0, 0, 0}, {9e6, -9e6, 9e6}};
    for (size_t i = 0; i < CAROM_COUNT_OF(origins); i++) {
        for (size_t k = 0; k < CAROM_COUNT_OF(rates); k++) {
            print_message("  %g ticks a second, %g m out%s\n", rates[k], origins[i].x,
                          turns ? ", turned" : "");
            scene s = scene_open(rates[k], origins[i]);
            s.turned = turns;
            if (turns) s.turn = test_rotation(turns);
            test(&s);
            scene_close(&s);
        }
    }
}

void scene_each_setting(void (*test)(scene *s)) {
    play_settings(test, NULL);
}

void scene_each_setting_turned(void (*test)(scene *s), unsigned seed) {
    test_rng turns = test_rng_from(seed);
    play_settings(test, &turns);
}

static void make_world(scene *s) {
    carom_world_def def = carom_world_def_default();
    def.tick_rate = s->rate;
    assert_ok(carom_world_create(&def, &s->world, NULL));
}

static void end_world(scene *s) {
    const char *fault = carom_world_validate(s->world);
    if (fault) fail_msg("%s", fault);
    carom_world_destroy(s->world);
    s->events.count = 0;
}

scene scene_open(double rate, carom_vec origin) {
    scene s = {.rate = rate, .origin = origin};
    make_world(&s);
    return s;
}

void scene_close(scene *s) {
    end_world(s);
    for (size_t i = 0; i < s->shapes.count; i++) carom_shape_release(s->shapes.items[i]);
    CAROM_RELEASE(NULL, &s->shapes);
    CAROM_RELEASE(NULL, &s->events);
}

void scene_clear(scene *s) {
    end_world(s);
    make_world(s);
}

carom_shape *scene_keep(scene *s, carom_shape *shape) {
    assert_true(CAROM_APPEND(NULL, &s->shapes, shape));
    return shape;
}

carom_shape *box(scene *s, double x, double y, double z) {
    carom_shape *shape = NULL;
    carom_bounds bounds = {{-x / 2, -y / 2, -z / 2}, {x / 2, y / 2, z / 2}};
    assert_ok(carom_shape_box(NULL, bounds, &shape, NULL));
    return scene_keep(s, shape);
}

carom_shape *ball(scene *s, double radius) {
    carom_shape *shape = NULL;
    assert_ok(carom_shape_sphere(NULL, radius, &shape, NULL));
    return scene_keep(s, shape);
}

carom_shape *capsule(scene *s, double radius, double height) {
    carom_shape *shape = NULL;
    assert_ok(carom_shape_capsule(NULL, radius, height, &shape, NULL));
    return scene_keep(s, shape);
}

carom_shape *grid_mesh(scene *s, uint32_t columns, uint32_t rows) {
    CAROM_ARRAY(carom_vec) vertices = {0};
    CAROM_ARRAY(uint32_t) indices = {0};
    for (uint32_t z = 0; z <= rows; z++) {
        for (uint32_t x = 0; x <= columns; x++) {
            assert_true(CAROM_APPEND(NULL, &vertices, V(x, 0, z)));
            uint32_t at = z * (columns + 1) + x;
            uint32_t below = at + columns + 1;
            const uint32_t square[] = {at, below, at + 1, at + 1, below, below + 1};
            for (size_t i = 0; x < columns && z < rows && i < CAROM_COUNT_OF(square); i++)
                assert_true(CAROM_APPEND(NULL, &indices, square[i]));
        }
    }
    carom_shape *shape = NULL;
    assert_ok(carom_shape_mesh(NULL, carom_points_from(vertices.items, vertices.count),
                               indices.items, indices.count / 3, &shape, NULL));
    CAROM_RELEASE(NULL, &vertices);
    CAROM_RELEASE(NULL, &indices);
    return scene_keep(s, shape);
}

carom_shape *surface_of(scene *s, const carom_shape *hull) {
    const carom_shape_info *info = carom_shape_describe(hull);
    carom_shape *mesh = NULL;
    assert_ok(carom_shape_mesh(NULL, carom_points_from(info->vertices, info->vertex_count),
                               info->triangles, info->triangle_count, &mesh, NULL));
    return scene_keep(s, mesh);
}

carom_shape *mesh_box(scene *s, double x, double y, double z) {
    carom_vec corners[8];
    carom_shape *hull = NULL;
    carom_bounds_corners(carom_shape_describe(box(s, x, y, z))->bounds, NULL, corners);
    assert_ok(carom_shape_hull(NULL, carom_points_from(corners, 8), &hull, NULL));
    return surface_of(s, scene_keep(s, hull));
}

carom_actor_def fixed(carom_shape *shape, carom_vec position) {
    carom_actor_def def = carom_actor_def_default();
    def.shape = shape;
    def.position = position;
    return def;
}

carom_actor_def moving(carom_shape *shape, carom_vec position, carom_vec velocity,
                       carom_movement movement) {
    carom_actor_def def = fixed(shape, position);
    def.type = CAROM_DYNAMIC;
    def.velocity = velocity;
    def.movement = movement;
    return def;
}

carom_actor_def walker(carom_shape *shape, carom_vec feet) {
    feet.y -= carom_shape_describe(shape)->bounds.min.y;
    return falling(moving(shape, feet, CAROM_VEC_ZERO, CAROM_WALK));
}

carom_actor_def as_trigger(carom_actor_def def) {
    def.collision = (carom_collision){.overlap = UINT64_MAX};
    return def;
}

carom_actor_def falling(carom_actor_def def) {
    def.acceleration = GRAVITY;
    return def;
}

static carom_vec turned(const scene *s, carom_vec v) {
    return s->turned ? carom_quat_rotate(s->turn, v) : v;
}

/// It is rounded to a nanometre, so that a zero is zero again.
static carom_vec turned_back(const scene *s, carom_vec v) {
    if (!s->turned) return v;
    v = carom_scale(carom_quat_rotate(carom_quat_inverse(s->turn), v), 1e9);
    return carom_scale(V(round(v.x), round(v.y), round(v.z)), 1e-9);
}

/// All but its position. A child's other fields are local.
static carom_actor_def turned_def(const scene *s, carom_actor_def def) {
    def.walk_up = turned(s, def.walk_up);
    if (!s->turned || !carom_actor_is_null(def.parent)) return def;
    def.rotation = carom_quat_multiply(s->turn, def.rotation);
    def.velocity = turned(s, def.velocity);
    def.acceleration = turned(s, def.acceleration);
    def.spin = turned(s, def.spin);
    return def;
}

void set_field(scene *s, carom_actor actor, uint64_t field, carom_actor_def def) {
    if (s->turned)
        def.position = carom_add(s->origin, turned(s, carom_sub(def.position, s->origin)));
    def = turned_def(s, def);
    assert_ok(carom_actor_set(s->world, actor, &def, field, NULL));
}

void send_to(scene *s, carom_actor actor, carom_vec goal, double speed) {
    assert_ok(
        carom_actor_move_to(s->world, actor, carom_add(s->origin, turned(s, goal)), speed, NULL));
}

carom_actor spawn(scene *s, carom_actor_def def) {
    carom_actor actor;
    carom_error error;
    def = turned_def(s, def);
    if (carom_actor_is_null(def.parent))
        def.position = carom_add(turned(s, def.position), s->origin);
    if (carom_actor_spawn(s->world, &def, &actor, &error) != CAROM_OK)
        fail_msg("%s", error.message);
    return actor;
}

carom_actor spawn_floor(scene *s) {
    return spawn(s, fixed(box(s, 400, 1, 400), V(0, -0.5, 0)));
}

carom_actor spawn_slope(scene *s, double degrees) {
    carom_actor_def def = fixed(box(s, 400, 1, 400), CAROM_VEC_ZERO);
    def.rotation = carom_quat_from_axis(V(0, 0, 1), degrees);
    def.position = carom_quat_rotate(def.rotation, V(0, -0.5, 0));
    return spawn(s, def);
}

void tick(scene *s) {
    assert_ok(carom_world_step(s->world, NULL));
    for (carom_event event; carom_world_next_event(s->world, &event);)
        assert_true(CAROM_APPEND(NULL, &s->events, event));
}

int ticks_in(const scene *s, double seconds) {
    return (int)(seconds * s->rate + 0.5);
}

void run(scene *s, double seconds) {
    for (int i = 0; i < ticks_in(s, seconds); i++) tick(s);
}

void steer(scene *s, carom_actor actor, double x, double z) {
    SET(s, actor, VELOCITY, .velocity = {x, def_of(s, actor).velocity.y, z});
    tick(s);
}

carom_actor_def def_of(const scene *s, carom_actor actor) {
    carom_actor_def def = {0};
    assert_true(carom_actor_get(s->world, actor, &def));
    def.velocity = turned_back(s, def.velocity);
    return def;
}

carom_actor_state state_of(const scene *s, carom_actor actor) {
    carom_actor_state state = {0};
    assert_true(carom_actor_get_state(s->world, actor, &state));
    if (!s->turned) return state;
    carom_transform *pose = &state.transform;
    pose->position = carom_add(s->origin, turned_back(s, carom_sub(pose->position, s->origin)));
    pose->rotation = carom_quat_multiply(carom_quat_inverse(s->turn), pose->rotation);
    const carom_shape *shape = def_of(s, actor).shape;
    if (shape) state.bounds = carom_shape_bounds(shape, pose);
    state.ground_normal = turned_back(s, state.ground_normal);
    return state;
}

carom_vec position_of(const scene *s, carom_actor actor) {
    return carom_sub(state_of(s, actor).transform.position, s->origin);
}

double feet_of(const scene *s, carom_actor actor) {
    return state_of(s, actor).bounds.min.y - s->origin.y;
}

bool is_grounded(const scene *s, carom_actor actor) {
    return !carom_actor_is_null(state_of(s, actor).ground);
}

double gap_between(const scene *s, carom_actor a, carom_actor b) {
    carom_separation separation = {0};
    assert_ok(carom_world_distance(s->world, a, b, &separation, NULL));
    return separation.distance;
}

static bool names(const carom_event *event, carom_actor actor) {
    return carom_actor_is_null(actor) || carom_actor_equal(event->a, actor) ||
           carom_actor_equal(event->b, actor);
}

int count_events(const scene *s, carom_event_kind kind, carom_actor a, carom_actor b) {
    int count = 0;
    for (size_t i = 0; i < s->events.count; i++) {
        const carom_event *event = &s->events.items[i];
        count += event->kind == kind && names(event, a) && names(event, b);
    }
    return count;
}

int count_hits(const scene *s, carom_actor actor) {
    return count_events(s, CAROM_EVENT_HIT, actor, ANYONE);
}
