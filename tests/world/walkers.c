#include "walkers.h"

carom_shape *body(scene *s, int kind) {
    return kind == 0 ? capsule(s, 0.4, 1.8) : kind == 1 ? box(s, 0.8, 1.8, 0.8) : ball(s, 0.4);
}

carom_actor land(scene *s, int kind, carom_vec feet) {
    carom_actor actor = spawn(s, walker(body(s, kind), feet));
    run(s, 0.5);
    assert_true(is_grounded(s, actor));
    return actor;
}

void stroll(scene *s, carom_actor actor, double x, double z, double seconds) {
    for (int i = 0; i < ticks_in(s, seconds); i++) {
        steer(s, actor, x, z);
        if (!is_grounded(s, actor)) {
            carom_vec at = position_of(s, actor);
            fail_msg("in the air at (%g, %g, %g), going (%g, %g)", at.x, at.y, at.z, x, z);
        }
        assert_near(def_of(s, actor).velocity.y, 0, 0);
    }
}
