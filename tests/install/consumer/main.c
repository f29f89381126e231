// A program outside the checkout: a ball at 10 m/s meets a wall 4 m away.
#include <carom/carom.h>
#include <stdio.h>

int main(void) {
    carom_world *world = NULL;
    carom_actor_def wall = carom_actor_def_default();
    carom_actor_def ball = carom_actor_def_default();
    ball.type = CAROM_DYNAMIC;
    ball.velocity = (carom_vec){10, 0, 0};
    if (carom_world_create(NULL, &world, NULL) ||
        carom_shape_box(NULL, (carom_bounds){{4.5, -1, -1}, {5, 1, 1}}, &wall.shape, NULL) ||
        carom_shape_sphere(NULL, 0.5, &ball.shape, NULL) ||
        carom_actor_spawn(world, &wall, NULL, NULL) || carom_actor_spawn(world, &ball, NULL, NULL))
        return 1;
    for (int tick = 0; tick < 60 && carom_world_step(world, NULL) == CAROM_OK; tick++)
        for (carom_event event; carom_world_next_event(world, &event);)
            if (event.kind == CAROM_EVENT_HIT) printf("hit at %.3f\n", event.time);
    carom_world_destroy(world);
    carom_shape_release(wall.shape);
    carom_shape_release(ball.shape);
    return 0;
}
