// Materials, triangles and the fields that the world changes by itself, through a recording.
#include "cli/program.h"
#include "record/history.h"
#include <string.h>

static carom_history *history;
static carom_cursor *cursor;

static const carom_frame *recorded_tick(uint64_t tick) {
    const carom_frame *frame = NULL;
    if (!history) {
        assert_status(shell("carom a.lua --headless --ticks 40 --record a.carom"), 0);
        assert_ok(carom_history_open("a.carom", &history, NULL));
        cursor = carom_cursor_create(history);
    }
    assert_ok(carom_cursor_seek(cursor, tick, &frame, NULL));
    return frame;
}

static int close_recording(void **state) {
    carom_cursor_destroy(cursor);
    carom_history_destroy(history);
    history = NULL;
    cursor = NULL;
    return leave_scratch(state);
}

#define WALKER                                                                                     \
    PRELUDE                                                                                        \
    "world:spawn { name = 'w', type = 'dynamic', movement = 'walk', material = 'felt', "           \
    "  shape = shape.sphere(0.2), position = { -1, 0.21, 1 }, acceleration = { 0, -20, 0 } } "
#define TWO_TRIANGLES                                                                              \
    "v -2 0 -2\nv 2 0 -2\nv 2 0 2\nv -2 0 2\nusemtl ice\nf 1 2 3\nusemtl %s\nf 1 3 4\n"
#define ON_MESH WALKER "world:spawn { shape = carom.model('m.obj'):shape 'mesh' } "

TEST(contacts_hits_and_ground_keep_their_materials_and_triangles) {
    save("m.obj", TWO_TRIANGLES, "mud");
    save("a.lua", ON_MESH);
    const carom_frame *frame = recorded_tick(2);
    assert_string_equal(frame->events.items[0].a_surface.material, "felt");
    assert_string_equal(frame->events.items[0].b_surface.material, "mud");
    frame = recorded_tick(40);
    const carom_frame_motion *walker = &frame->actors.items[0].motion;
    assert_string_equal(walker->ground_material, "mud");
    assert_string_equal(walker->contacts.items[0].surface.material, "mud");
    assert_int_equal(walker->contacts.items[0].surface.triangle, 2);
    assert_string_equal(carom_shape_material(frame->actors.items[1].shape, CAROM_NO_INDEX, 0),
                        "ice");
    assert_has(shell("carom a.lua --headless --ticks 40 --events - | tee run.jsonl")->out,
               "\"own_material\":\"felt\",\"material\":\"mud\",\"triangle\":2}");
    assert_prints("carom replay a.carom --headless --events - | cmp - run.jsonl", "");

    save("m.obj", TWO_TRIANGLES, "tar");
    assert_status(shell("carom a.lua --headless --ticks 40 --record b.carom"), 0);
    assert_has(assert_status(shell("carom diff a.carom b.carom"), 1)->out,
               "tick 0, actor actor2 (id 2), field shape's materials");
}

TEST(shapes_that_differ_only_in_materials_stay_apart_down_to_their_faces) {
    const carom_face faces[] = {{{0, 1, 0}, "grass"}, {{1, 0, 0}, "soil"}};
    carom_part part = {.rotation = CAROM_QUAT_IDENTITY, .material = "rock", .faces = faces};
    carom_frame_actor actors[3];
    assert_ok(carom_shape_box(NULL, (carom_bounds){.max = {1, 1, 1}}, &part.shape, NULL));
    for (; part.face_count < 3; part.face_count++) {
        actors[part.face_count] = carom_frame_actor_default(part.face_count + 1);
        assert_ok(carom_shape_compound(NULL, &part, 1, &actors[part.face_count].shape, NULL));
    }
    carom_history *written = NULL;
    assert_ok(carom_history_create(&(carom_history_def){0}, &written, NULL));
    assert_ok(carom_history_append(written, &(carom_changes){.frame.actors = {actors, 3}}, NULL));
    assert_ok(carom_history_save(written, "a.carom", NULL));
    carom_history_destroy(written);
    assert_ok(carom_history_open("a.carom", &history, NULL));
    cursor = carom_cursor_create(history);
    const char *const wanted[] = {"rock", "grass", "soil"};
    for (int i = 0; i < 3; i++) {
        assert_string_equal(carom_shape_material_facing(recorded_tick(0)->actors.items[i].shape, 0,
                                                        CAROM_NO_INDEX, &CAROM_TRANSFORM_IDENTITY,
                                                        (carom_vec){1, 0, 0}),
                            wanted[i]);
        carom_shape_release(actors[i].shape);
    }
    carom_shape_release(part.shape);
}

TEST(a_carried_velocity_and_the_spin_of_a_pose_are_followed_as_the_world_changes_them) {
    save("a.lua",
         WALKER "world:spawn { shape = shape.box { 9, 1, 9 }, position = { 0, -0.5, 0 }, "
                "  surface_velocity = { 2, 0, 0 } } "
                "local top = world:spawn { type = 'dynamic', spin = { 0, 90, 0 } } "
                "world:after(0.3, function() top:pose_to({ rotation = { 0, 0, 0 } }, 0.2) end)");
    const carom_frame_fields fields = recorded_tick(10)->actors.items[0].other_fields;
    assert_int_equal(fields.count, 2);
    assert_string_equal(fields.items[0].word, "felt");
    assert_string_equal(fields.items[1].name, "carried_velocity");
    assert_near(fields.items[1].numbers.items[0], 2, 1e-9);
    assert_vec_near(recorded_tick(10)->actors.items[2].spin, 0, 90, 0, 0);
    assert_vec_near(recorded_tick(40)->actors.items[2].spin, 0, 0, 0, 0);
}

// The file holds a failed test in a map of one brush, with a mesh beside it. It pins the fields
// that tests/record/version1.carom is too old to have.
TEST(a_saved_recording_of_materials_mouse_look_and_a_failure_opens_whole) {
    assert_status(shell("cp $ROOT/tests/record/materials.carom a.carom"), 0);
    assert_ok(carom_history_open("a.carom", &history, NULL));
    cursor = carom_cursor_create(history);
    const carom_frame *frame = recorded_tick(1);
    assert_true(frame->has_materials && frame->input.uses_mouse && frame->camera.fov == 70);
    assert_true(frame->input.mouse_dx == 3 && frame->input.mouse_dy == -4);
    const carom_frame_event *hit = recorded_tick(2)->events.items;
    assert_true(hit->a_surface.part == 1 && hit->b_surface.triangle == 0);
    assert_string_equal(hit->a_surface.material, "grass");
    assert_string_equal(hit->b_surface.material, "felt");

    frame = recorded_tick(6);
    const carom_frame_actor *actors = frame->actors.items;
    assert_string_equal(carom_shape_material_facing(actors[0].shape, 0, CAROM_NO_INDEX,
                                                    &CAROM_TRANSFORM_IDENTITY,
                                                    (carom_vec){1, 0, 0}),
                        "soil");
    assert_string_equal(carom_shape_material(actors[1].shape, CAROM_NO_INDEX, 1), "mud");
    assert_string_equal(actors[2].motion.ground_material, "grass");
    assert_string_equal(actors[2].motion.contacts.items[0].surface.material, "grass");
    const carom_frame_blame *blame = &frame->notes.items[0].blame;
    assert_true(blame->a == 3 && blame->b == 2 && blame->has_approach);
    assert_near(blame->gap, 3 - 0.21 - 0.2, 1e-6);
    assert_vec_near(blame->point_b, 0, 3, 0, 1e-6);
    assert_vec_near(blame->position_a, 0, 0.21, 0, 1e-6);
}

#define RECORDING(test) cmocka_unit_test_setup_teardown(test, enter_scratch, close_recording)

int main(void) {
    const struct CMUnitTest tests[] = {
        RECORDING(contacts_hits_and_ground_keep_their_materials_and_triangles),
        RECORDING(a_saved_recording_of_materials_mouse_look_and_a_failure_opens_whole),
        RECORDING(shapes_that_differ_only_in_materials_stay_apart_down_to_their_faces),
        RECORDING(a_carried_velocity_and_the_spin_of_a_pose_are_followed_as_the_world_changes_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
