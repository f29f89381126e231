#include "explore/players/walker.h"
#include "explore/rules/pilot.h"

static void tick(carom_walker_player *self, carom_vec heading, bool jump) {
    carom_referee *referee = &self->referee;
    carom_actor_def def;
    def.velocity.y = jump ? self->rules->gait.jump_speed : 0;
    if (carom_actor_is_null(referee->seen.ground))
        carom_actor_get(referee->world, referee->actor, &def);
    def.velocity.x = heading.x * self->rules->gait.speed;
    def.velocity.z = heading.z * self->rules->gait.speed;
    bool stepped = carom_actor_set(referee->world, referee->actor, &def, CAROM_FIELD_VELOCITY,
                                   NULL) == CAROM_OK &&
                   carom_world_step(referee->world, NULL) == CAROM_OK;
    for (carom_event event; carom_world_next_event(referee->world, &event);)
        carom_referee_hear(referee, &event);
    carom_referee_look(referee);
    if (!self->visit) return;
    self->visit->failed |= !stepped;
    carom_visit_tick(self->visit, referee);
    if (self->measuring) carom_visit_measure(self->visit, referee);
}

static void spawn(carom_walker_player *self, carom_vec position) {
    carom_referee *referee = &self->referee;
    carom_actor_def def = self->def;
    def.position = position;
    carom_actor old = referee->actor;
    if (carom_actor_spawn(referee->world, &def, &referee->actor, NULL) == CAROM_OK)
        carom_actor_destroy(referee->world, old);
    else if (self->visit)
        self->visit->failed = true;
    carom_referee_start(referee);
    if (self->visit) carom_visit_mark(self->visit, (carom_mark){.kind = CAROM_MARK_RETURN});
}

void carom_walker_restart(carom_walker_player *self) {
    spawn(self, self->def.position);
}

void carom_walker_place(carom_walker_player *self, carom_vec feet) {
    spawn(self, carom_add(feet, self->middle));
    tick(self, CAROM_VEC_ZERO, false);
}

/// A round foot keeps to an edge that is higher above its sole than one that it would land on. A
/// walker that was spawned there would fall, so that is no place to return to.
static bool hangs_by_an_edge(const carom_walker_player *self) {
    const carom_referee *referee = &self->referee;
    carom_actor_state state;
    carom_contact_list contacts = {0};
    carom_actor_get_state(referee->world, referee->actor, &state);
    carom_actor_contacts(referee->world, referee->actor, &contacts, NULL);
    carom_vec ankle = carom_raised_by(referee->seen.feet, self->radius), up = state.ground_normal;
    bool hangs = !carom_actor_is_null(state.ground);
    for (size_t i = 0; i < contacts.count; i++)
        hangs &= carom_dot(carom_sub(contacts.items[i].point, ankle), up) + self->radius >
                 self->rules->step_height + 1e-4;
    return hangs && contacts.count > 0;
}

carom_walk_result carom_walker_act(carom_walker_player *self, carom_action action, bool to_brink) {
    const carom_sighting *seen = &self->referee.seen;
    carom_walk_result result = {.brink = seen->feet};
    carom_pilot pilot = {.action = action};
    if (self->visit) carom_visit_act(self->visit, action);
    while (!seen->out && !(to_brink && result.left_ground) &&
           carom_pilot_steer(&pilot, &self->rules->gait, self->tick_rate, seen)) {
        tick(self, pilot.heading, pilot.jump);
        result.left_ground |= carom_actor_is_null(seen->ground);
        if (!result.left_ground) result.brink = seen->feet;
    }
    carom_vec goal = {action.x, 0, self->rules->gait.flat ? seen->feet.z : action.z};
    result.end = seen->feet;
    result.ticks = pilot.tick;
    result.arrived = carom_level_distance(seen->feet, goal) < 0.01;
    result.stands = seen->stands && !(to_brink && result.left_ground);
    if (self->visit && result.stands && !hangs_by_an_edge(self))
        carom_visit_mark(self->visit, (carom_mark){CAROM_MARK_STAND, .position = seen->feet});
    return result;
}

static void destroy(carom_player *player) {
    carom_walker_player *self = (carom_walker_player *)player;
    carom_referee_close(&self->referee);
    carom_world_destroy(self->referee.world);
    carom_shape_release(self->ball);
    carom_free(NULL, self);
}

carom_player *carom_walker_player_create(const carom_world *world, carom_actor actor,
                                         const carom_rules *rules) {
    carom_walker_player *self = carom_allocate(NULL, 1, sizeof *self);
    if (!self) return NULL;
    self->player = (carom_player){carom_walker_visit, carom_walker_prove, NULL, destroy};
    self->rules = rules;
    self->referee = (carom_referee){rules, .actor = actor};
    carom_actor_get(world, actor, &self->def);
    self->def.velocity = CAROM_VEC_ZERO;
    self->middle = (carom_vec){0, rules->size.y / 2, 0};
    self->radius = carom_actor_width(rules) / 2;
    self->gravity = -self->def.acceleration.y;
    self->jump_height = rules->gait.jump_speed * rules->gait.jump_speed / (2 * self->gravity);
    self->tick_rate = carom_world_tick_rate(world);
    if (carom_world_create(NULL, &self->referee.world, NULL) == CAROM_OK &&
        carom_world_copy(self->referee.world, world, NULL) == CAROM_OK &&
        carom_shape_sphere(NULL, self->radius, &self->ball, NULL) == CAROM_OK &&
        carom_referee_open(&self->referee))
        return &self->player;
    destroy(&self->player);
    return NULL;
}
