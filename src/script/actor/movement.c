// The field `movement`: one word, or a table of them by the material or layer that is touched.
#include "script/actor/fields.h"
#include <string.h>

void carom_lua_get_movement(lua_State *L, void *self, const carom_lua_field *field) {
    const carom_lua_actor *actor = self;
    carom_actor_def def = carom_lua_def_of(L, actor);
    if (!actor->movement.table) {
        lua_pushstring(L, field->choices[def.movement]);
        return;
    }
    carom_lua_core_of(L, actor->world); // It owns the rules.
    lua_newtable(L);
    for (size_t i = 0; i < def.movement_rules.count; i++) {
        const carom_movement_rule *rule = &def.movement_rules.items[i];
        carom_lua_put_text(L, rule->material, field->choices[rule->movement]);
    }
    if (actor->movement.has_others) carom_lua_put_text(L, "others", field->choices[def.movement]);
}

static carom_movement check_entry(lua_State *L, int table, const char *key,
                                  const carom_lua_field *field) {
    carom_lua_push_option(L, table, key);
    int movement = carom_lua_check_name(L, -1, field->name, field->choices);
    if (movement == CAROM_WALK || movement == CAROM_PUSH)
        carom_lua_fail(L,
                       "movement.%.80s is '%s', but a table holds only 'stop', 'slide' and "
                       "'bounce'; write movement = '%s' on its own",
                       key, field->choices[movement], field->choices[movement]);
    lua_pop(L, 1);
    return (carom_movement)movement;
}

/// A key may be a material, so it makes no layer. If one is made later, the rule is told of it
/// then.
static void read_rules(lua_State *L, int table, carom_lua_draft *draft,
                       const carom_lua_field *field) {
    const char *keys[CAROM_MAX_MOVEMENT_RULES + 1];
    size_t count = carom_lua_sorted_keys(L, table, field->name,
                                         "materials or layers, as in { metal = 'bounce' }", keys,
                                         CAROM_MAX_MOVEMENT_RULES);
    carom_movement_rule *rules = carom_lua_push_buffer(L, count, sizeof *rules);
    carom_lua_world *world = lua_touserdata(L, draft->world);
    world->has_movement_rules = true;
    draft->def.movement = carom_actor_def_default().movement;
    draft->def.movement_rules.items = rules;
    for (size_t i = 0; i < count; i++) {
        carom_movement movement = check_entry(L, table, keys[i], field);
        if (strcmp(keys[i], "others") == 0) {
            draft->def.movement = movement;
            draft->movement.has_others = true;
            continue;
        }
        uint32_t layer = carom_lua_find_layer(world, keys[i], draft->layer_count);
        rules[draft->def.movement_rules.count++] = (carom_movement_rule){
            keys[i], layer < draft->layer_count ? layer : CAROM_NO_INDEX, movement};
    }
}

void carom_lua_set_movement(lua_State *L, int index, void *target, const carom_lua_field *field) {
    carom_lua_draft *draft = target;
    draft->changes |= CAROM_FIELD_MOVEMENT_RULES;
    draft->movement = (carom_lua_movement_form){.table = lua_istable(L, index)};
    if (draft->movement.table)
        read_rules(L, lua_absindex(L, index), draft, field);
    else
        draft->def.movement =
            (carom_movement)carom_lua_check_name(L, index, field->name, field->choices);
}

static carom_status renumber_rules(const carom_lua_world *world, carom_actor actor,
                                   carom_error *error) {
    carom_actor_def def;
    carom_movement_rule rules[CAROM_MAX_MOVEMENT_RULES];
    bool changed = false;
    if (!carom_actor_get(world->core, actor, &def)) return CAROM_OK;
    for (size_t i = 0; i < def.movement_rules.count; i++) {
        rules[i] = def.movement_rules.items[i];
        uint32_t layer = carom_lua_find_layer(world, rules[i].material, world->layer_count);
        if (layer == world->layer_count || layer == rules[i].layer) continue;
        rules[i].layer = layer;
        changed = true;
    }
    if (!changed) return CAROM_OK;
    def.movement_rules.items = rules;
    return carom_actor_set(world->core, actor, &def, CAROM_FIELD_MOVEMENT_RULES, error);
}

void carom_lua_apply_new_layers(lua_State *L, const carom_lua_world *world) {
    if (!world->has_movement_rules) return;
    carom_actor_list all = {0};
    carom_error error;
    carom_status status = carom_world_actors(world->core, &all, &error);
    for (size_t i = 0; status == CAROM_OK && i < all.count; i++)
        status = renumber_rules(world, all.items[i], &error);
    carom_lua_try(L, status, &error);
}
