// Sixty random walkers in a loaded level, in two worlds of thirty, watched by the soak's judge.
// They must not snag either: on level ground, one goes on as before wherever the oracle finds room.
//
//   CAROM_SOAK_SECONDS  how long they walk
//   CAROM_SOAK_FIRST    the number of the first world, which seeds it and any generated level
//   CAROM_SOAK_SCENE    only this one: brushes, tiles, e0m1, dm13, town or sandbox
//   CAROM_SOAK_COUNT    go on after a fault, as in soak_test.c
#include "model/input/json.h"
#include "model/level.h"
#include "platform/file.h"
#include "soak/judge.h"
#include "soak/movers.h"
#include "soak/report.h"
#include "soak/room.h"
#include <stdlib.h>
#include <unistd.h>

enum { WORLDS = 2, RATE = 60, SECONDS = 5, SIDE = 12 };

typedef struct {
    soak_round k;
    bool flat;                  ///< The level is seen from the side.
    carom_vec strides[RUNNERS]; ///< How each went in the last tick, if on level ground.
    bool steady[RUNNERS];       ///< It went the same in the tick before that.
    size_t strides_judged;
} walk;

static unsigned setting(const char *name, unsigned otherwise) {
    const char *text = getenv(name);
    return text ? (unsigned)strtoul(text, NULL, 10) : otherwise;
}

static level blockers_of(const carom_level_info *from) {
    level l = {0};
    for (const carom_level_actor *at = from->actors; at < from->actors + from->actor_count; at++) {
        bool made_solid = strcmp(carom_json_member_text(at->data, "bodyType"), "static") == 0;
        if (!at->shape || (at->collision != CAROM_BLOCK && !made_solid)) continue;
        carom_actor_def def = fixed(at->shape, at->transform.position);
        def.rotation = at->transform.rotation, def.scale = at->transform.scale;
        assert_true(CAROM_APPEND(NULL, &l.pieces, def));
        const carom_shape_info *info = carom_shape_describe(at->shape);
        if (info->part_count == 0) soup_add(&l.surface, at->shape, &at->transform);
        for (const carom_part *part = info->parts; part && part < info->parts + info->part_count;
             part++) {
            assert_true(carom_equal(def.scale, V(1, 1, 1)));
            soup_add(&l.surface, part->shape,
                     &(carom_transform){carom_transform_point(&at->transform, part->position),
                                        carom_quat_multiply(def.rotation, part->rotation),
                                        def.scale});
        }
    }
    soup_index(&l.surface);
    return l;
}

/// Just over a random place on a triangle that is not steep, and clear of everything.
static carom_vec free_place(walk *w, const mover *m) {
    soak_round *k = &w->k;
    const soup *surface = &k->level->surface;
    for (;;) {
        const carom_vec *t =
            surface->triangles.items[test_below(&k->rng, (uint32_t)surface->triangles.count)]
                .corners;
        if (carom_normalized(carom_cross(carom_sub(t[1], t[0]), carom_sub(t[2], t[0]))).y < 0.7)
            continue;
        carom_vec at = carom_lerp(t[0], carom_lerp(t[1], t[2], test_between(&k->rng, 0, 1)),
                                  test_between(&k->rng, 0, 1));
        at = V(at.x, at.y + 0.5 - m->shape.box.min.y, w->flat ? 0 : at.z);
        solid body = solid_shifted(&m->shape, at);
        carom_actor_list holders;
        assert_ok(carom_world_query_point(k->scene.world, at, NULL, &holders, NULL));
        if (holders.count == 0 && room_for(k, m, &body, 0.01)) return at;
    }
}

static void enter(soak_round *k, mover *m, carom_actor_def def) {
    def.shape = solid_shape(&k->scene, &m->shape);
    m->actor = spawn(&k->scene, def);
    mover_locate(k, m);
}

static void add_walker(walk *w, mover *m) {
    test_rng *rng = &w->k.rng;
    double radius = test_between(rng, 0.25, 0.5), half = test_between(rng, 0.5, 0.9);
    uint32_t kind = test_below(rng, 4);
    *m = (mover){.shape = kind == 0   ? solid_box(CAROM_VEC_ZERO, V(radius, half, radius))
                          : kind == 1 ? solid_prism(radius, half)
                                      : solid_capsule(radius, half - radius)};
    carom_actor_def def = falling(moving(NULL, free_place(w, m), CAROM_VEC_ZERO, CAROM_WALK));
    def.step_height = (double[]){0, 0.3, 0.5625}[test_below(rng, 3)];
    def.lock = w->flat ? CAROM_LOCK_Z : CAROM_LOCK_NONE;
    enter(&w->k, m, def);
}

static void steer_walker(walk *w, size_t index) {
    soak_round *k = &w->k;
    mover *m = &k->movers[index];
    if (m->spent) {
        carom_actor_destroy(k->scene.world, m->actor);
        add_walker(w, m);
    }
    uint32_t draw = carom_is_zero(m->heading) ? 0 : test_below(&k->rng, 180);
    if (draw < 2) {
        carom_vec way = carom_mul(test_direction(&k->rng), V(1, 0, !w->flat));
        // Many joins run along the axes.
        if (test_below(&k->rng, 4) == 0)
            way = fabs(way.x) > fabs(way.z) ? V(way.x, 0, 0) : V(0, 0, way.z);
        m->heading = carom_scale(carom_normalized(way), test_between(&k->rng, 1, 10));
        w->strides[index] = CAROM_VEC_ZERO;
    }
    m->before = def_of(&k->scene, m->actor);
    bool jumps = draw == 2 && !carom_actor_is_null(m->end.ground);
    m->before.velocity = V(m->heading.x, jumps ? 7.5 : m->before.velocity.y, m->heading.z);
    SET(&k->scene, m->actor, VELOCITY, .velocity = m->before.velocity);
    m->start = m->end;
}

/// It tries the end first, and then ever finer, down to about a seam: a box can be stopped by a
/// corner that it would only have grazed.
static bool is_free_along(const soak_round *k, const mover *m, carom_vec stride) {
    for (int parts = 1; parts <= 2048; parts *= 2) {
        for (int i = 1; i <= parts; i += 2) {
            solid ahead = solid_shifted(&m->start.body, carom_scale(stride, (double)i / parts));
            if (!room_for(k, m, &ahead, -1e-7)) return false;
        }
    }
    return true;
}

/// It could have gone as it was steered, or as it has been going, which may be along a flat wall.
static void judge_stride(walk *w, size_t index) {
    soak_round *k = &w->k;
    mover *m = &k->movers[index];
    carom_vec went = carom_sub(m->end.transform.position, m->start.transform.position);
    const carom_vec ways[] = {carom_scale(m->heading, 1.0 / RATE),
                              carom_scale(w->strides[index], w->steady[index])};
    bool level_ground = !carom_actor_is_null(m->start.ground) &&
                        !carom_actor_is_null(m->end.ground) && fabs(went.y) < INSIDE;
    for (const mover *other = k->movers; other < k->movers + RUNNERS; other++)
        level_ground &= other == m || !boxes_meet(&other->swept, &m->swept);
    w->steady[index] = carom_distance(w->strides[index], went) < INSIDE;
    w->strides[index] = level_ground ? V(went.x, 0, went.z) : CAROM_VEC_ZERO;
    w->strides_judged += level_ground;
    for (size_t i = 0; level_ground && i < CAROM_COUNT_OF(ways); i++) {
        carom_vec forward = carom_normalized(m->heading);
        double lost = carom_dot(ways[i], forward) - carom_dot(went, forward);
        if (lost > 0.1 * carom_length(ways[0]) && is_free_along(k, m, ways[i]))
            report_fault(k, m, FAULT_STUCK, lost);
    }
}

static size_t play(const level *l, bool flat, unsigned number, tally *sums) {
    walk w = {{scene_open(RATE, CAROM_VEC_ZERO), test_rng_from(number), number, l, sums}, flat};
    soak_round *k = &w.k;
    for (size_t i = 0; i < l->pieces.count; i++) spawn(&k->scene, l->pieces.items[i]);
    // The judge expects pushers and triggers. These are out of everyone's way.
    for (mover *m = k->movers + RUNNERS; m < k->movers + MOVERS; m++) {
        m->shape = solid_box(CAROM_VEC_ZERO, V(1, 1, 1));
        enter(k, m, fixed(NULL, V(0, 1e4, 0)));
        m->start = m->end;
    }
    for (size_t i = 0; i < RUNNERS; i++) add_walker(&w, &k->movers[i]);
    for (unsigned i = 0; i < setting("CAROM_SOAK_SECONDS", SECONDS) * RATE; i++) {
        for (size_t index = 0; index < RUNNERS; index++) steer_walker(&w, index);
        assert_ok(carom_world_step(k->scene.world, NULL));
        judge_tick(k);
        for (size_t index = 0; index < RUNNERS; index++) judge_stride(&w, index);
    }
    scene_close(&k->scene);
    return w.strides_judged;
}

static void soak(const char *name, const char *path) {
    const char *only = getenv("CAROM_SOAK_SCENE");
    if ((only && strcmp(only, name) != 0) || carom_file_examine(path).kind != CAROM_FILE_REGULAR)
        skip();
    carom_level *loaded = NULL;
    assert_ok(carom_level_load(NULL, path, NULL, NULL, &loaded, NULL));
    assert_int_equal(carom_level_describe(loaded)->warning_count, 0);
    level l = blockers_of(carom_level_describe(loaded));
    tally sums = {name};
    size_t strides = 0;
    for (unsigned i = 0; i < WORLDS; i++)
        strides += play(&l, strstr(path, ".tmx"), setting("CAROM_SOAK_FIRST", 0) + i, &sums);
    level_free(&l);
    carom_level_release(loaded);
    print_message("%s: %zu strides on level ground\n", name, strides);
    assert_int_equal(report_tally(&sums), 0);
    assert_true(sums.hits > 0 && strides > 0);
}

static char generated[512];

static FILE *begin_file(const char *extension) {
    const char *folder = getenv("TEMP"); // Windows has no /tmp.
    (void)snprintf(generated, sizeof generated, "%s/carom-soak-%d%s", folder ? folder : "/tmp",
                   (int)getpid(), extension);
    FILE *file = NULL;
    assert_int_equal(carom_file_create(generated, &file), 0);
    return file;
}

static int remove_file(void **state) {
    (void)state;
    return remove(generated);
}

static void write_face(FILE *file, carom_vec a, carom_vec b, carom_vec c) {
    (void)fprintf(file, "( %g %g %g ) ( %g %g %g ) ( %g %g %g ) stone 0 0 0 1 1\n", a.x, a.y, a.z,
                  b.x, b.y, b.z, c.x, c.y, c.z);
}

/// From z = -32 up to a triangle, whose corners run anticlockwise from above.
static void write_prism(FILE *file, carom_vec a, carom_vec b, carom_vec c) {
    const carom_vec top[] = {a, b, c};
    (void)fputs("{\n", file);
    write_face(file, a, c, b);
    write_face(file, V(a.x, a.y, -32), V(b.x, b.y, -32), V(c.x, c.y, -32));
    for (int i = 0; i < 3; i++)
        write_face(file, top[i], top[(i + 1) % 3], V(top[i].x, top[i].y, -32));
    (void)fputs("}\n", file);
}

/// Prisms on a shaken grid, in a wall of the same: most are flush, and some make ramps or steps.
TEST(nothing_goes_wrong_on_joined_brushes) {
    test_rng rng = test_rng_from(setting("CAROM_SOAK_FIRST", 0));
    carom_vec grid[SIDE + 1][SIDE + 1];
    for (int i = 0; i < (SIDE + 1) * (SIDE + 1); i++) {
        int x = i % (SIDE + 1), y = i / (SIDE + 1);
        grid[y][x] = V(96 * x + (x % (SIDE - 2) > 1 ? test_below(&rng, 32) : 0),
                       96 * y + (y % (SIDE - 2) > 1 ? test_below(&rng, 32) : 0),
                       test_below(&rng, 8) == 0 ? test_below(&rng, 48) : 0);
    }
    FILE *file = begin_file(".map");
    (void)fputs("{\n", file);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int x = i % SIDE, y = i / SIDE;
        bool wall = x % (SIDE - 1) == 0 || y % (SIDE - 1) == 0;
        carom_vec up = V(0, 0,
                         wall                        ? 128
                         : test_below(&rng, 10) == 0 ? 8 + 8 * test_below(&rng, 3)
                                                     : 0);
        carom_vec near = carom_add(grid[y][x], up), far = carom_add(grid[y + 1][x + 1], up);
        write_prism(file, near, carom_add(grid[y][x + 1], up), far);
        write_prism(file, near, far, carom_add(grid[y + 1][x], up));
        if (x == 0) (void)fputs("}\n{\n", file); // Joins between actors too.
    }
    (void)fputs("}\n", file);
    assert_int_equal(fclose(file), 0);
    soak("brushes", generated);
}

/// Long storeys of squares, with gaps, and with slopes and half tiles on them.
TEST(nothing_goes_wrong_on_joined_tiles) {
    enum { WIDTH = 120, HEIGHT = 31 };
    test_rng rng = test_rng_from(setting("CAROM_SOAK_FIRST", 0));
    FILE *file = begin_file(".tmx");
    (void)fprintf(file,
                  "<map tilewidth='12' tileheight='12'><tileset firstgid='1'><tile "
                  "id='1'><objectgroup><object>"
                  "<polygon points='0,12 12,12 12,3'/></object></objectgroup></tile><tile "
                  "id='2'><objectgroup>"
                  "<object y='9' width='12' height='3'/></objectgroup></tile></tileset>"
                  "<layer name='collision' width='%d' height='%d'><data encoding='csv'>",
                  WIDTH, HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int x = i % WIDTH, y = i / WIDTH;
        uint32_t gid = x % (WIDTH - 1) == 0 || y == HEIGHT - 1 || (y % 5 == 0 && x % 40 > 1);
        if (!gid && y % 5 == 4 && test_below(&rng, 5) == 0)
            gid = (uint32_t[]){1, 2, 0x80000002U, 3}[test_below(&rng, 4)];
        (void)fprintf(file, "%s%u", i > 0 ? "," : "", gid);
    }
    (void)fputs("</data></layer></map>", file);
    assert_int_equal(fclose(file), 0);
    soak("tiles", generated);
}

TEST(nothing_goes_wrong_in_a_quake_episode) {
    soak("e0m1", "../shared/levels/lq_e0m1.map");
}

TEST(nothing_goes_wrong_in_a_quake_arena) {
    soak("dm13", "../shared/levels/lqdm13.map");
}

TEST(nothing_goes_wrong_in_a_godot_town) {
    soak("town", "../shared/levels/town_model.gltf");
}

TEST(nothing_goes_wrong_in_a_tiled_platformer) {
    soak("sandbox", "../shared/levels/tiled/sandbox.tmx");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(nothing_goes_wrong_on_joined_brushes, remove_file),
        cmocka_unit_test_teardown(nothing_goes_wrong_on_joined_tiles, remove_file),
        cmocka_unit_test(nothing_goes_wrong_in_a_quake_episode),
        cmocka_unit_test(nothing_goes_wrong_in_a_quake_arena),
        cmocka_unit_test(nothing_goes_wrong_in_a_godot_town),
        cmocka_unit_test(nothing_goes_wrong_in_a_tiled_platformer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
