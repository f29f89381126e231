#include "host/explore/trial.h"
#include "host/api/api.h"
#include "math/linear.h"
#include "sandbox/sandbox.h"

static const char options_key; ///< In the registry: a copy of the trial's options.

void carom_trial_choose(lua_State *L, int index, const carom_gait *gait) {
    carom_trial *trial = carom_run_of(L)->trial, checked;
    if (trial->chosen)
        carom_lua_fail(L, "a file can have only one playthrough, and no exploration beside it");
    carom_trial_check(L, index, gait, &checked);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &options_key);
    *trial = checked;
}

static int push_option(lua_State *L, const char *name) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &options_key);
    int type = lua_getfield(L, -1, name);
    lua_remove(L, -2);
    return type;
}

const char *carom_trial_name_of(void *run, carom_actor actor) {
    const carom_looks *looks = carom_script_looks(((carom_run *)run)->script, actor);
    return looks && carom_frame_is_own_name(looks->name, looks->id) ? looks->name : NULL;
}

void carom_trial_add_source(const carom_trial *trial, carom_buffer *text) {
    if (trial->source.file)
        carom_buffer_format(text, "%s:%d: ", trial->source.file, trial->source.line);
}

/// Fails the run, at the line that declared the trial. `name` fills in the format.
static _Noreturn void refuse(lua_State *L, const char *format, const char *name) {
    carom_run *run = carom_run_of(L);
    const char *message = lua_pushfstring(L, format, name);
    carom_trial_add_source(run->trial, &run->error);
    carom_buffer_add(&run->error, message);
    carom_run_halt(L, "");
}

static carom_actor_list list_actors(lua_State *L) {
    carom_actor_list actors;
    if (carom_world_actors(carom_run_world(carom_run_of(L)), &actors, NULL) != CAROM_OK)
        carom_lua_fail(L, "out of memory");
    return actors;
}

/// The living actor that the value on top of the stack is, or that is the first with that name.
static carom_actor find_actor(lua_State *L) {
    carom_run *run = carom_run_of(L);
    const carom_looks *given = carom_lua_to_actor(L, -1);
    if (given)
        return carom_actor_alive(carom_run_world(run), given->actor) ? given->actor
                                                                     : (carom_actor){0};
    carom_actor_list actors = list_actors(L);
    for (size_t i = 0; i < actors.count; i++)
        if (strcmp(carom_script_looks(run->script, actors.items[i])->name, lua_tostring(L, -1)) ==
            0)
            return actors.items[i];
    return (carom_actor){0};
}

/// The target's name is kept alive by the list at `list`.
static void add_target(lua_State *L, int list, carom_target target) {
    carom_run *run = carom_run_of(L);
    if (carom_actor_equal(target.actor, run->trial->referee.actor))
        refuse(L, "'%s' is the actor that explores, so it cannot be in reach or avoid",
               target.name);
    lua_pushstring(L, target.name);
    target.name = lua_tostring(L, -1);
    luaL_ref(L, list);
    if (!carom_rules_add_target(&run->trial->rules, carom_run_world(run), target))
        carom_lua_fail(L, "out of memory");
}

static void add_by_name(lua_State *L, int list, const char *name, bool avoid) {
    carom_run *run = carom_run_of(L);
    bool found = false;
    carom_actor_list actors = list_actors(L);
    for (size_t i = 0; i < actors.count; i++) {
        if (strcmp(carom_script_looks(run->script, actors.items[i])->name, name) != 0) continue;
        add_target(L, list,
                   (carom_target){name, actors.items[i], .avoid = avoid, .required = !avoid});
        found = true;
    }
    add_target(L, list, (carom_target){name, .avoid = avoid, .required = !avoid && !found});
    if (found) return;
    // It may yet be spawned, unless it is a slip for one that has been.
    carom_names_note(&run->names, CAROM_SOUGHT_NAME, name, &run->watchdog);
    carom_buffer_clear(&run->scratch);
    if (carom_names_report(&run->names, "", &run->scratch))
        refuse(L, "%s", strstr(carom_buffer_string(&run->scratch), "no actor has been"));
}

static void add_targets(lua_State *L, bool avoid) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &options_key);
    int options = lua_gettop(L);
    push_option(L, avoid ? "avoid" : "reach");
    for (lua_Integer i = 1; lua_rawgeti(L, options + 1, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
        const carom_looks *actor = carom_lua_to_actor(L, -1);
        if (!actor)
            add_by_name(L, options, lua_tostring(L, -1), avoid);
        else if (carom_actor_is_null(find_actor(L)))
            refuse(L, "'%s', in reach or avoid, is destroyed before the game starts", actor->name);
        else
            add_target(
                L, options,
                (carom_target){actor->name, actor->actor, .avoid = avoid, .required = !avoid});
    }
    lua_settop(L, options - 1);
}

static void check_start(lua_State *L, carom_actor actor) {
    carom_run *run = carom_run_of(L);
    carom_world *world = carom_run_world(run);
    const char *name = carom_script_looks(run->script, actor)->name;
    carom_actor_def def;
    carom_actor_state state;
    carom_actor_get(world, actor, &def);
    carom_actor_get_state(world, actor, &state);
    if (def.type != CAROM_DYNAMIC || !def.shape)
        refuse(L, "'%s' cannot explore; give it type = \"dynamic\" and a shape", name);
    carom_actor_list round = {0};
    carom_filter blockers = {.as = def.layer, .ignore = {&actor, 1}};
    carom_world_query_point(world, carom_bounds_center(state.bounds), &blockers, &round, NULL);
    for (size_t i = 0; i < round.count; i++) {
        carom_actor_get(world, round.items[i], &def);
        if (carom_is_zero(def.one_way) &&
            carom_world_why(world, actor, round.items[i]).response == CAROM_BLOCK)
            refuse(L, "the actor starts inside '%s'; start it in the open, above a floor",
                   carom_script_looks(run->script, round.items[i])->name);
    }
}

int carom_trial_open(lua_State *L) {
    carom_run *run = carom_run_of(L);
    carom_trial *trial = run->trial;
    if (trial->open) return 0;
    if (!trial->chosen)
        refuse(L, "%s did not declare the exploration under this seed and these params",
               run->def.script);
    push_option(L, "actor");
    carom_actor actor = find_actor(L);
    if (carom_actor_is_null(actor))
        refuse(L, "there is no living actor '%s' to explore with",
               lua_isstring(L, -1) ? lua_tostring(L, -1) : carom_lua_to_actor(L, -1)->name);
    check_start(L, actor);
    carom_world *world = carom_run_world(run);
    carom_actor_list actors = list_actors(L);
    trial->referee = (carom_referee){
        &trial->rules, world,
        actor,         carom_trial_name_of,
        run,           .first_late_id = carom_actor_id(world, actors.items[actors.count - 1]) + 1};
    add_targets(L, false);
    add_targets(L, true);
    carom_error error;
    if (carom_rules_measure(&trial->rules, world, actor, &error) != CAROM_OK)
        refuse(L, "%s", error.message);
    if (!carom_referee_open(&trial->referee)) carom_lua_fail(L, "out of memory");
    carom_referee_start(&trial->referee);
    trial->turn = (carom_turn){.referee = &trial->referee};
    trial->open = true;
    return 0;
}

bool carom_trial_hold(carom_run *run, uint32_t keys) {
    for (uint32_t i = 0; i < run->trial->rules.key_count; i++) {
        bool down = keys >> i & 1;
        carom_input_change change = {.kind = down ? CAROM_INPUT_PRESS : CAROM_INPUT_RELEASE,
                                     .key = run->trial->keys[i]};
        if (run->controls.down[change.key] != down &&
            !CAROM_APPEND(NULL, &run->controls.waiting, change))
            return false;
    }
    return true;
}

/// It holds if it returns a true value, or nothing at all, as one that only asserts does.
static void check_always(lua_State *L, carom_trial *trial) {
    int result = lua_gettop(L) + 1;
    if (push_option(L, "always") == LUA_TNIL) return;
    lua_call(L, 0, LUA_MULTRET);
    if (lua_isnone(L, result) || lua_toboolean(L, result)) return;
    carom_buffer_clear(&trial->broken);
    carom_buffer_add(&trial->broken, lua_isnoneornil(L, result + 1)
                                         ? "always returned false"
                                         : carom_sandbox_to_text(L, result + 1, NULL));
    trial->turn.broken = carom_buffer_string(&trial->broken);
}

void carom_trial_look(lua_State *L) {
    carom_run *run = carom_run_of(L);
    carom_trial *trial = run->trial;
    int top = lua_gettop(L);
    trial->turn.broken = NULL;
    if (!carom_actor_alive(trial->referee.world, trial->referee.actor)) {
        push_option(L, "actor");
        trial->referee.actor = find_actor(L);
    }
    bool gone = carom_actor_is_null(trial->referee.actor);
    if (!gone) carom_referee_look(&trial->referee);
    trial->turn.over = gone || run->quit;
    check_always(L, trial);
    lua_settop(L, top);
    if (!trial->turn.over && push_option(L, "state") != LUA_TNIL) {
        lua_call(L, 0, LUA_MULTRET);
        trial->turn.state = carom_state_digest(L, top + 1);
    }
    lua_settop(L, top);
}

void carom_trial_free(carom_trial *trial) {
    carom_referee_close(&trial->referee);
    CAROM_RELEASE(NULL, &trial->rules.targets);
    CAROM_RELEASE(NULL, &trial->route);
    CAROM_RELEASE(NULL, &trial->culprit);
    carom_buffer_free(&trial->broken);
    carom_buffer_free(&trial->answer);
}
