// A walker keeps its pace against a ledge from a real level, if that file is at hand.
#include "model/model.h"
#include "scene.h"
#include <stdio.h>

static const char LEDGE[] = "../shared/faults/files/ledge.obj";

static void walk_at(scene *s, carom_shape *ledge, carom_shape *shape, double bearing) {
    carom_quat turn = carom_quat_from_axis(V(0, 1, 0), bearing);
    carom_vec heading = carom_quat_rotate(turn, V(-3.917, 0, 4.545));
    spawn(s, fixed(ledge, CAROM_VEC_ZERO));
    carom_actor_def def = walker(shape, V(-17.6705, -7.6647, -5.6912));
    def.step_height = 0.45;
    carom_actor hero = spawn(s, def);
    // The first ticks may move a flat foot out of the ground.
    run(s, 0.1);
    int paces = 0;
    for (int i = 0; i < ticks_in(s, 3); i++) {
        carom_vec from = position_of(s, hero);
        bool stood = is_grounded(s, hero);
        steer(s, hero, heading.x, heading.z);
        if (!stood || !is_grounded(s, hero)) continue;
        carom_vec went = carom_mul(carom_sub(position_of(s, hero), from), V(1, 0, 1));
        assert_true(carom_length(went) <= carom_length(heading) / s->rate + 1e-4);
        assert_true(carom_dot(went, carom_normalized(heading)) >= -1e-4);
        paces++;
    }
    assert_true(paces > 0);
    scene_clear(s);
}

static void walk_at_the_ledge(scene *s) {
    carom_model *model = NULL;
    carom_shape *ledge = NULL;
    assert_ok(carom_model_load(NULL, LEDGE, NULL, NULL, &model, NULL));
    assert_ok(carom_model_shape(model, CAROM_VOLUME_MESH, &ledge, NULL));
    for (int bearing = -20; bearing <= 20; bearing += 20) {
        walk_at(s, ledge, capsule(s, 0.4, 1.75), bearing);
        walk_at(s, ledge, ball(s, 0.4), bearing);
    }
    walk_at(s, ledge, box(s, 0.6, 1.75, 0.6), 0);
    carom_model_release(model);
}

TEST(a_walker_is_not_thrown_back_from_a_real_ledge) {
    FILE *file = fopen(LEDGE, "rb");
    if (!file) {
        skip();
        return;
    }
    fclose(file);
    scene_each_setting(walk_at_the_ledge);
    scene_each_setting_turned(walk_at_the_ledge, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walker_is_not_thrown_back_from_a_real_ledge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
