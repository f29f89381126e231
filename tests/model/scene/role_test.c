#include "scratch.h"
#include <string.h>

static const carom_bounds unit = {{0, 0, 0}, {1, 1, 1}};

TEST(a_name_says_what_a_node_is_for) {
    static const struct {
        const char *line, *part;
        carom_shape_kind kind;
        bool drawn;
    } cases[] = {
        {"o UBX_Robot_01", "Robot_01", CAROM_SHAPE_BOX, false},
        {"o usp_head", "head", CAROM_SHAPE_SPHERE, false},
        {"g Ucp_left arm", "left arm", CAROM_SHAPE_CAPSULE, false},
        {"g props UCX_rock", "rock", CAROM_SHAPE_HULL, false},
        {"o UCX_rock\ng rock_granite", "rock", CAROM_SHAPE_HULL, false},
        {"o floor-col", "floor", CAROM_SHAPE_MESH, true},
        {"o floor-ColOnly", "floor", CAROM_SHAPE_MESH, false},
        {"o rock-convcol.001", "rock.001", CAROM_SHAPE_HULL, true},
        {"g rock-convcolonly", "rock", CAROM_SHAPE_HULL, false},
        {"o Wall_col", "Wall", CAROM_SHAPE_MESH, true},
        {"o Wall_convcolonly_02", "Wall_02", CAROM_SHAPE_HULL, false},
        {"o Wall$colonly", "Wall", CAROM_SHAPE_MESH, false},
        {"o Floor-col_Cube.001", "Floor", CAROM_SHAPE_MESH, true},
        {"o Ramp$convcol.002_Ramp_mesh", "Ramp.002", CAROM_SHAPE_HULL, true},
        {"o stone_col_top", NULL, 0, true},
        {"o stone-col-top", NULL, 0, true},
        {"o protocol", NULL, 0, true},
        {"o stone-column", NULL, 0, true},
        {"o my_UBX_box", NULL, 0, true},
    };
    for (size_t i = 0; i < CAROM_COUNT_OF(cases); i++) {
        draft file = {0};
        draft_box(&file, cases[i].line, unit, NULL);
        carom_model *model = load(scratch_text("named.obj", file.data), NULL);
        const carom_model_info *info = carom_model_describe(model);
        assert_int_equal(info->triangle_count, cases[i].drawn ? 12 : 0);
        assert_int_equal(info->authored_count, cases[i].part != NULL);
        assert_bounds(info->bounds, unit, 0);
        if (cases[i].part) {
            const carom_part *part = shape_of(model, CAROM_VOLUME_AUTHORED)->parts;
            assert_string_equal(part->name, cases[i].part);
            assert_int_equal(carom_shape_describe(part->shape)->kind, cases[i].kind);
        } else {
            carom_shape *shape = NULL;
            carom_error error;
            assert_int_equal(carom_model_shape(model, CAROM_VOLUME_AUTHORED, &shape, &error),
                             CAROM_INVALID);
            assert_non_null(strstr(error.message, "named.obj: it has no authored collision"));
        }
        carom_model_release(model);
    }
}

TEST(a_group_that_comes_back_is_one_part) {
    draft file = {0};
    draft_box(&file, "g UBX_empty\ng UBX_wall", unit, NULL);
    draft_box(&file, "g looks", unit, NULL);
    draft_box(&file, "g UBX_wall", (carom_bounds){{1, 0, 0}, {2, 1, 1}}, NULL);
    carom_model *model = load(scratch_text("groups.obj", file.data), NULL);
    assert_int_equal(shape_of(model, CAROM_VOLUME_AUTHORED)->part_count, 1);
    assert_bounds(shape_of(model, CAROM_VOLUME_AUTHORED)->bounds,
                  (carom_bounds){{0, 0, 0}, {2, 1, 1}}, 0);
    assert_bounds(shape_of(model, CAROM_VOLUME_MESH)->bounds, unit, 0);
    carom_model_release(model);
}

TEST(collision_moves_with_the_looks_under_scale_and_up) {
    carom_bounds box = {{100, 200, 0}, {300, 250, 400}};
    carom_transform turned = {{5, 6, 7}, carom_quat_from_euler((carom_vec){0, 0, 30}), {1, 1, 1}};
    draft file = {0};
    draft_box(&file, "o wall", box, &turned);
    draft_box(&file, "o UBX_wall", box, &turned);
    carom_bounds in_file = carom_bounds_transformed(box, &turned);
    for (int side = -1; side <= 1; side += 2) {
        carom_model_options options = {{0.01 * side, 0.01, 0.01}, CAROM_UP_Z};
        carom_model *model = load(scratch_text("centimetres.obj", file.data), &options);
        carom_transform converted = {
            {0, 0, 0}, carom_quat_from_euler((carom_vec){-90, 0, 0}), options.scale};
        carom_bounds want = carom_bounds_transformed(in_file, &converted);
        const carom_shape_info *authored = shape_of(model, CAROM_VOLUME_AUTHORED);
        assert_bounds(carom_model_describe(model)->bounds, want, 1e-12);
        assert_bounds(authored->bounds, want, 1e-9);
        assert_near(want.max.y, 4.07, 1e-12);
        assert_near(enclosed_volume(model), 2 * 0.5 * 4, 1e-9);
        carom_vec half = carom_shape_describe(authored->parts[0].shape)->bounds.max;
        assert_near(8 * half.x * half.y * half.z, 2 * 0.5 * 4, 1e-9);
        carom_model_release(model);
    }
}

TEST(the_looks_never_change_the_authored_shape) {
    uint64_t hashes[2];
    for (int detailed = 0; detailed < 2; detailed++) {
        draft file = {0};
        for (int i = 0; i <= 5 * detailed; i++)
            draft_box(&file, "o looks", (carom_bounds){{-i, 0, 0}, {1, 2 + i, 1}}, NULL);
        draft_box(&file, "o UCP_body", (carom_bounds){{0, 0, 0}, {1, 3, 1}}, NULL);
        draft_box(&file, "o shell-colonly", unit, NULL);
        carom_model *model = load(scratch_text("looks.obj", file.data), NULL);
        hashes[detailed] = shape_of(model, CAROM_VOLUME_AUTHORED)->hash;
        carom_model_release(model);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

TEST(a_scale_of_zero_or_nan_is_rejected) {
    carom_model *model = NULL;
    carom_error error;
    assert_int_equal(
        carom_model_load(NULL, "a.obj", &(carom_model_options){{1, 0, 1}, 0}, NULL, &model, &error),
        CAROM_INVALID);
    assert_string_equal(error.message, "a.obj: scale is 0; it must not be zero on any axis");
    assert_int_equal(carom_model_load(NULL, "a.obj", &(carom_model_options){{NAN, 1, 1}, 0}, NULL,
                                      &model, &error),
                     CAROM_INVALID);
    assert_string_equal(error.message, "a.obj: scale.x is NaN; it must be a finite number");
}

TEST(noimp_and_navmesh_are_neither_drawn_nor_collided_with) {
    static const char *const lines[] = {"o a-noimp", "o a_navmesh.001", "o a$noimp_Cube\ng b-col",
                                        "o UCX_a-noimp", "g all a-navmesh"};
    for (size_t i = 0; i < CAROM_COUNT_OF(lines); i++) {
        draft file = {0};
        draft_box(&file, lines[i], (carom_bounds){{5, 5, 5}, {6, 6, 6}}, NULL);
        draft_box(&file, "o kept", unit, NULL);
        carom_model *model = load(scratch_text("left.obj", file.data), NULL);
        const carom_model_info *info = carom_model_describe(model);
        assert_true(info->triangle_count == 12 && info->authored_count == 0 &&
                    info->mesh_count == 1);
        assert_string_equal(info->meshes[0].name, "kept");
        assert_bounds(info->bounds, unit, 0);
        carom_model_release(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_name_says_what_a_node_is_for),
        cmocka_unit_test(a_group_that_comes_back_is_one_part),
        cmocka_unit_test(collision_moves_with_the_looks_under_scale_and_up),
        cmocka_unit_test(the_looks_never_change_the_authored_shape),
        cmocka_unit_test(a_scale_of_zero_or_nan_is_rejected),
        cmocka_unit_test(noimp_and_navmesh_are_neither_drawn_nor_collided_with),
    };
    return cmocka_run_group_tests(tests, scratch_create, scratch_remove);
}
