#include "explore/players/walker.h"
#include "explore/rules/pilot.h"
#include "math/linear.h"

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

/// Once it drops straight down with nothing below, the rest of its fall tells nothing new.
static void skip_the_fall(carom_walker_player *self) {
    const carom_referee *referee = &self->referee;
    carom_vec feet = referee->seen.feet;
    carom_actor_def def;
    def.position = (carom_vec){
        feet.x, carom_least(self->rules->bounds.min.y - self->middle.y, feet.y), feet.z};
    carom_bounds shaft = carom_bounds_grown((carom_bounds){def.position, feet},
                                            self->rules->size.y + CAROM_PIVOT_REACH);
    for (size_t i = 0; i < referee->watched.count; i++)
        if (carom_bounds_overlap(shaft,
                                 self->rules->targets.items[referee->watched.items[i]].bounds))
            return;
    if (!carom_probe(referee->world, self->rules, referee->actor, self->def.shape,
                     carom_add(feet, self->middle), def.position, NULL))
        carom_actor_set(referee->world, referee->actor, &def, CAROM_FIELD_POSITION, NULL);
}

carom_walk_result carom_walker_act(carom_walker_player *self, carom_action action, bool to_brink) {
    const carom_sighting *seen = &self->referee.seen;
    carom_walk_result result = {.brink = seen->feet};
    carom_pilot pilot = {.action = action};
    if (self->visit) carom_visit_act(self->visit, action);
    bool may_skip = self->visit && !(action.keys & CAROM_TURNS);
    while (!seen->out && !(to_brink && result.left_ground) &&
           carom_pilot_steer(&pilot, &self->rules->gait, self->tick_rate, seen)) {
        if (may_skip && seen->has_dropped && pilot.tick > action.ticks &&
            carom_is_zero(pilot.heading)) {
            skip_the_fall(self);
            may_skip = false;
        }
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
        carom_visit_mark(self->visit,
                         (carom_mark){CAROM_MARK_STAND, .position = seen->feet,
                                      .passing = carom_is_passing_through(&self->referee)});
    return result;
}

bool carom_walker_find_takeoff(carom_walker_player *self, carom_vec from, carom_vec to,
                               carom_vec *takeoff) {
    carom_walker_place(self, from);
    carom_walk_result trial = carom_walker_act(self, carom_action_toward(to, false), true);
    // On the very brink a round foot has sunk, which costs more than the distance gains.
    *takeoff = carom_add_scaled(trial.brink, carom_heading_to(from, to), -self->radius / 4);
    return trial.left_ground;
}

static void destroy(carom_player *player) {
    carom_walker_player *self = (carom_walker_player *)player;
    carom_referee_close(&self->referee);
    carom_world_destroy(self->referee.world);
    carom_shape_release(self->ball);
    carom_shape_release(self->slim);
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
        carom_shape_capsule(NULL, CAROM_SLIMMING * self->radius,
                            CAROM_SLIMMING * carom_most(rules->size.y, 2 * self->radius),
                            &self->slim, NULL) == CAROM_OK &&
        carom_referee_open(&self->referee))
        return &self->player;
    destroy(&self->player);
    return NULL;
}
