#include "yard.h"
#include "math/linear.h"

const char *const feature_names[] = {"hole", "slot", "pit", "ledge", "doorway", "low wall", "gap"};

static const double WIDTH = 0.8, HEIGHT = 1.8, TALL = 3.6, THICK = 0.2;

/// Whether the default walker, jumping from that far off and pressing on, gets onto a block.
static bool climbs(carom_world *world, const carom_actor_def *walker, double run_up,
                   double height) {
    carom_actor_def def = *walker;
    carom_actor actor;
    def.position = (carom_vec){-WIDTH / 2 - run_up, HEIGHT / 2 + 1e-5, 0};
    def.velocity.y = sqrt(2 * 20 * 1.2);
    assert_ok(carom_actor_spawn(world, &def, &actor, NULL));
    for (int tick = 0; tick < 50; tick++) {
        def.velocity.x = 5;
        assert_ok(carom_actor_set(world, actor, &def, CAROM_FIELD_VELOCITY, NULL));
        assert_ok(carom_world_step(world, NULL));
        carom_actor_get(world, actor, &def);
    }
    carom_actor_destroy(world, actor);
    return def.position.x > 0 && def.position.y > height;
}

/// The highest ledge that the mover can jump onto, by brute force and with no explorer.
static double highest_ledge(void) {
    static double low = 1, high = 2;
    carom_actor_def walker = carom_actor_def_default();
    walker.type = CAROM_DYNAMIC;
    walker.movement = CAROM_WALK;
    walker.acceleration.y = -20;
    assert_ok(carom_shape_capsule(NULL, WIDTH / 2, HEIGHT, &walker.shape, NULL));
    while (high - low > 0.01) {
        double height = (low + high) / 2;
        carom_world *world = NULL;
        carom_actor_def block = carom_actor_def_default();
        assert_ok(carom_world_create(NULL, &world, NULL));
        assert_ok(
            carom_shape_box(NULL, (carom_bounds){{0, 0, -2}, {9, height, 2}}, &block.shape, NULL));
        assert_ok(carom_actor_spawn(world, &block, NULL, NULL));
        bool climbed = false;
        for (int centimetres = 0; centimetres < 250 && !climbed; centimetres += 2)
            climbed = climbs(world, &walker, centimetres / 100.0 + 1e-4, height);
        *(climbed ? &low : &high) = height;
        carom_shape_release(block.shape);
        carom_world_destroy(world);
    }
    carom_shape_release(walker.shape);
    return low;
}

carom_vec feature_point(const feature *frame, carom_vec local) {
    carom_quat turn = carom_quat_from_axis((carom_vec){0, 1, 0}, frame->degrees);
    return carom_add(frame->at, carom_quat_rotate(turn, local));
}

static void add_vertex(carom_buffer *text, carom_vec at) {
    carom_buffer_format(text, "v %.9g %.9g %.9g\n", at.x, at.y, at.z);
}

static void add_box(yard *level, const feature *frame, const char *name, carom_bounds box) {
    carom_buffer_format(&level->boxes, "o %s%zu%s\n", name,
                        strcmp(name, "box") ? level->features.count : level->boxes.length,
                        level->convex ? "-convcolonly" : "");
    carom_vec corners[8];
    carom_bounds_corners(box, NULL, corners);
    for (int i = 0; i < 8; i++) add_vertex(&level->boxes, feature_point(frame, corners[i]));
    carom_buffer_add(&level->boxes, "f -8 -4 -2 -6\nf -7 -5 -1 -3\nf -8 -7 -3 -4\n"
                                    "f -6 -2 -1 -5\nf -8 -6 -5 -7\nf -4 -3 -1 -2\n");
}

void yard_add_box(yard *level, const char *name, carom_bounds box) {
    add_box(level, &(feature){0}, name, box);
}

/// Four walls round a rectangle. The last has an opening of that width, if it is over 0.
static void add_walls(yard *level, const feature *frame, carom_vec half, double bottom,
                      double opening) {
    double x = half.x, z = half.z, top = half.y;
    const carom_bounds walls[] = {{{-x - THICK, bottom, -z - THICK}, {-x, top, z + THICK}},
                                  {{x, bottom, -z - THICK}, {x + THICK, top, z + THICK}},
                                  {{-x, bottom, -z - THICK}, {x, top, -z}},
                                  {{-x, bottom, z}, {-opening / 2, top, z + THICK}},
                                  {{opening / 2, bottom, z}, {x, top, z + THICK}}};
    for (size_t i = 0; i < CAROM_COUNT_OF(walls); i++) add_box(level, frame, "box", walls[i]);
}

typedef struct {
    carom_vec corners[8];
    int count;
} polygon;

/// The part of a convex polygon on the side of a plane that its normal points to.
static polygon clip(const polygon *whole, carom_vec normal, carom_vec on_plane) {
    polygon part = {.count = 0};
    for (int i = 0; i < whole->count; i++) {
        carom_vec a = whole->corners[i], b = whole->corners[(i + 1) % whole->count];
        double over_a = carom_dot(carom_sub(a, on_plane), normal),
               over_b = carom_dot(carom_sub(b, on_plane), normal);
        if (over_a > 0) part.corners[part.count++] = a;
        if ((over_a > 0) != (over_b > 0))
            part.corners[part.count++] = carom_lerp(a, b, over_a / (over_a - over_b));
    }
    return part;
}

static void add_polygon(yard *level, const polygon *added) {
    for (int i = 2; i < added->count; i++)
        assert_true(CAROM_APPEND(
            NULL, &level->ground,
            (triangle){{added->corners[0], added->corners[i - 1], added->corners[i]}}));
}

/// Takes a rectangle out of the ground that is level with the feature.
static void cut(yard *level, const feature *frame, double x, double z) {
    const carom_vec sides[] = {{x, 0, 0}, {-x, 0, 0}, {0, 0, z}, {0, 0, -z}};
    size_t count = level->ground.count;
    for (size_t i = 0; i < count; i++) {
        const carom_vec *corners = level->ground.items[i].corners;
        polygon rest = {{corners[0], corners[1], corners[2]}, 3}, outside[4];
        for (int side = 0; side < 4; side++) {
            carom_vec edge = feature_point(frame, sides[side]), out = carom_sub(edge, frame->at);
            outside[side] = clip(&rest, out, edge);
            rest = clip(&rest, carom_negate(out), edge);
        }
        bool is_cut = rest.count > 0 && fabs(rest.corners[0].y - frame->at.y) < 0.5;
        if (!is_cut) add_polygon(level, &(polygon){{corners[0], corners[1], corners[2]}, 3});
        for (int side = 0; side < 4 && is_cut; side++) add_polygon(level, &outside[side]);
    }
    CAROM_DROP_FIRST(&level->ground, count);
}

void yard_enclose(yard *level, carom_vec size, const feature *frame) {
    carom_vec half = {size.x / 2, 6, size.z / 2};
    polygon floor = {.count = 4};
    for (int i = 0; i < 4; i++)
        floor.corners[i] = feature_point(
            frame, (carom_vec){i < 2 ? -half.x : half.x, 0, i % 3 ? half.z : -half.z});
    add_polygon(level, &floor);
    add_walls(level, frame, half, -1, 0);
}

static void add_prize(yard *level, const feature *frame, const char *name, double floor) {
    add_box(level, frame, name, (carom_bounds){{-0.1, floor, -0.1}, {0.1, floor + 0.5, 0.1}});
}

void yard_add(yard *level, feature added) {
    double sign = added.faulty ? 1 : -1, width = WIDTH + sign * 0.1;
    double ledge = highest_ledge() + sign * 0.1, wall = highest_ledge() - sign * 0.1;
    switch (added.kind) {
    case HOLE: cut(level, &added, width / 2, width / 2); break;
    case SLOT: cut(level, &added, width / 2, 1.25); break;
    case PIT:
        cut(level, &added, 1, 1);
        add_walls(level, &added, (carom_vec){1, -0.01, 1}, -ledge, 0);
        add_box(level, &added, "box",
                (carom_bounds){{-1.2, -ledge - THICK, -1.2}, {1.2, -ledge, 1.2}});
        break;
    case LEDGE:
        add_box(level, &added, "box", (carom_bounds){{-1.2, -0.1, -1.2}, {1.2, ledge, 1.2}});
        add_prize(level, &added, "goal", ledge);
        break;
    case DOORWAY:
        add_walls(level, &added, (carom_vec){1.2, TALL, 1.2}, -0.1, 1.2);
        add_box(level, &added, "box",
                (carom_bounds){{-0.6, HEIGHT - sign * 0.05, 1.2}, {0.6, TALL, 1.2 + THICK}});
        add_box(level, &added, "box", (carom_bounds){{-1.4, TALL, -1.4}, {1.4, TALL + THICK, 1.4}});
        add_prize(level, &added, "goal", 0);
        break;
    default:
        add_walls(level, &added, (carom_vec){1.2, added.kind == GAP ? TALL : wall, 1.2}, -0.1,
                  added.kind == GAP ? width : 0);
        add_prize(level, &added, "secret", 0);
    }
    assert_true(CAROM_APPEND(NULL, &level->features, added));
}

void yard_save(const yard *level, const char *path) {
    carom_buffer text = {0};
    carom_buffer_add(&text, "o ground\n");
    for (size_t i = 0; i < level->ground.count; i++) {
        for (int k = 0; k < 3; k++) add_vertex(&text, level->ground.items[i].corners[k]);
        carom_buffer_add(&text, "f -3 -2 -1\n");
    }
    save(path, "%s%s", text.bytes, carom_buffer_string(&level->boxes));
    carom_buffer_free(&text);
}

const char *yard_rules(const yard *level, bool as_flags) {
    static carom_buffer text;
    carom_buffer_clear(&text);
    for (int avoid = 0; avoid < 2; avoid++) {
        if (!as_flags) carom_buffer_add(&text, avoid ? "}, avoid = {" : "{ reach = {");
        for (size_t i = 0; i < level->features.count; i++) {
            feature_kind kind = level->features.items[i].kind;
            if (kind < LEDGE || (kind >= LOW_WALL) != avoid) continue;
            if (as_flags) carom_buffer_add(&text, avoid ? " --avoid" : " --reach");
            carom_buffer_format(&text, as_flags ? " %s%zu" : " '%s%zu',", avoid ? "secret" : "goal",
                                i);
        }
    }
    if (!as_flags) carom_buffer_add(&text, "} }");
    return carom_buffer_string(&text);
}

void yard_free(yard *level) {
    CAROM_RELEASE(NULL, &level->ground);
    CAROM_RELEASE(NULL, &level->features);
    carom_buffer_free(&level->boxes);
}

bool is_finding_of(const carom_finding *finding, const feature *fault, size_t number) {
    const carom_claim *claim = &finding->claim;
    if (!fault->faulty) return false;
    if (fault->kind <= PIT)
        return claim->kind == (fault->kind == PIT ? CAROM_FINDING_TRAP : CAROM_FINDING_FALL) &&
               carom_level_distance(claim->position, fault->at) < 1.6;
    char name[32];
    (void)snprintf(name, sizeof name, "%s%zu", fault->kind < LOW_WALL ? "goal" : "secret", number);
    return claim->kind ==
               (fault->kind < LOW_WALL ? CAROM_FINDING_UNREACHED : CAROM_FINDING_TOUCHED) &&
           strcmp(carom_buffer_string(&finding->name), name) == 0;
}
