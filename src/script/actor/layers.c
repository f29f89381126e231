// The fields `layer` and `collision`.
#include "script/actor/fields.h"
#include <stdlib.h>
#include <string.h>

static const char *const responses[] = {
    [CAROM_IGNORE] = "ignore", [CAROM_OVERLAP] = "overlap", [CAROM_BLOCK] = "block", NULL};

void carom_lua_get_layer(lua_State *L, void *self, const carom_lua_field *field) {
    (void)field;
    const carom_lua_actor *actor = self;
    lua_pushstring(L, actor->world->layers[carom_lua_def_of(L, actor).layer]);
}

void carom_lua_set_layer(lua_State *L, int index, void *target, const carom_lua_field *field) {
    carom_lua_draft *draft = target;
    draft->def.layer =
        carom_lua_check_layer(L, draft->world, index, field->name, &draft->layer_count);
}

void carom_lua_get_collision(lua_State *L, void *self, const carom_lua_field *field) {
    (void)field;
    const carom_lua_actor *actor = self;
    const carom_lua_collision_form *form = &actor->collision;
    if (!form->table) {
        lua_pushstring(L, responses[form->others]);
        return;
    }
    carom_collision collision = carom_lua_def_of(L, actor).collision;
    lua_newtable(L);
    for (uint64_t left = form->named; left; left &= left - 1) {
        int layer = __builtin_ctzll(left);
        carom_response response = collision.block >> layer & 1     ? CAROM_BLOCK
                                  : collision.overlap >> layer & 1 ? CAROM_OVERLAP
                                                                   : CAROM_IGNORE;
        carom_lua_put_text(L, actor->world->layers[layer], responses[response]);
    }
    if (form->has_others) carom_lua_put_text(L, "others", responses[form->others]);
}

static void respond(carom_collision *collision, uint64_t layers, carom_response response) {
    if (response == CAROM_BLOCK) collision->block |= layers;
    if (response == CAROM_OVERLAP) collision->overlap |= layers;
}

static carom_response check_response(lua_State *L, int index) {
    return (carom_response)carom_lua_check_name(L, index, "collision", responses);
}

size_t carom_lua_sorted_keys(lua_State *L, int index, const char *what, const char *wanted,
                             const char **keys, size_t most) {
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING) carom_lua_fail(L, "%s's keys must be %s", what, wanted);
        if (count > most) carom_lua_fail(L, "%s has too many keys; the limit is %zu", what, most);
        keys[count++] = carom_lua_check_text(L, -2, "a key");
    }
    qsort((void *)keys, count, sizeof *keys, carom_lua_compare_names);
    return count;
}

static void read_responses(lua_State *L, int index, carom_lua_draft *draft) {
    const char *keys[CAROM_MAX_LAYERS + 1];
    size_t count = carom_lua_sorted_keys(
        L, index, "collision", "layers, as in { enemy = 'overlap' }", keys, CAROM_MAX_LAYERS);
    for (size_t i = 0; i < count; i++) {
        lua_pushstring(L, keys[i]);
        carom_lua_push_option(L, index, keys[i]);
        carom_response response = check_response(L, -1);
        if (strcmp(keys[i], "others") == 0) {
            draft->collision.others = response;
            draft->collision.has_others = true;
        } else {
            uint32_t layer =
                carom_lua_check_layer(L, draft->world, -2, "layer", &draft->layer_count);
            draft->collision.named |= UINT64_C(1) << layer;
            respond(&draft->def.collision, UINT64_C(1) << layer, response);
            // To the core, a layer that is in both sets is blocked by name.
            if (response == CAROM_BLOCK) draft->def.collision.overlap |= UINT64_C(1) << layer;
        }
        lua_pop(L, 2);
    }
}

void carom_lua_set_collision(lua_State *L, int index, void *target, const carom_lua_field *field) {
    carom_lua_draft *draft = target;
    draft->def.collision = (carom_collision){0};
    draft->collision =
        (carom_lua_collision_form){.others = CAROM_BLOCK, .table = lua_istable(L, index)};
    if (draft->collision.table)
        read_responses(L, index, draft);
    else if (lua_type(L, index) == LUA_TSTRING)
        draft->collision.others = check_response(L, index);
    else
        carom_lua_fail_type(L, index, field->name,
                            "'block', 'overlap', 'ignore' or a table of those by layer");
    respond(&draft->def.collision, ~draft->collision.named, draft->collision.others);
}
