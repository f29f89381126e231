// Casts and region queries. A script's `filter` never runs inside the core: the core lists all that
// might count, and the filter then sifts a copy of the list, free to change the world meanwhile.
#include "script/query/query.h"
#include "script/world/actor.h"
#include <string.h>

#define COMMON_OPTIONS "ignore", "as", "triggers", "layers", "filter"
static const char *const point_options[] = {COMMON_OPTIONS, NULL};
static const char *const shape_options[] = {COMMON_OPTIONS, "rotation", NULL};
static const char *const height_options[] = {COMMON_OPTIONS, "below", NULL};

/// A query under way. Its world is at stack index 1.
typedef struct {
    carom_lua_world *world;
    carom_query report;
    carom_filter filter;
    int function;        ///< The stack index of the `filter` option, or 0.
    carom_status status; ///< Of the core's answer.
    carom_error error;
} query;

/// Puts the query to the core, with a call that fills `q->error`.
#define ASK(q, call) CAROM_IN_CORE((q)->world->script, (q)->status = (call))

static query start(lua_State *L, const char *kind, int arguments) {
    carom_lua_world *world = carom_lua_check_world(L);
    lua_settop(L, arguments);
    return (query){world, .report = {kind, .rotation = CAROM_QUAT_IDENTITY}};
}

/// The set of the layers named on top of the stack.
static uint64_t check_layers(lua_State *L, const carom_lua_world *world) {
    bool single = lua_type(L, -1) == LUA_TSTRING;
    size_t count = single ? 1 : carom_lua_check_list(L, -1, "layers");
    uint64_t layers = 0;
    for (size_t i = 0; i < count; i++) {
        if (single)
            lua_pushvalue(L, -1);
        else
            lua_rawgeti(L, -1, (lua_Integer)i + 1);
        const char *name = carom_lua_check_text(L, -1, "each of layers");
        uint32_t layer = carom_lua_find_layer(world, name, world->layer_count);
        if (layer < world->layer_count)
            layers |= UINT64_C(1) << layer;
        else
            carom_script_named(world->script, CAROM_SOUGHT_LAYER, name);
        lua_pop(L, 1);
    }
    return layers;
}

/// Leaves on the stack what the query borrows.
static void read_options(lua_State *L, query *q, int index, const char *const *names) {
    if (!carom_lua_check_options(L, index, q->report.kind, names)) return;
    carom_lua_reserve(L, 2 * LUA_MINSTACK);
    if (carom_lua_push_option(L, index, "ignore"))
        q->filter.ignore = carom_lua_push_handles(L, -1, "ignore", q->world);
    if (carom_lua_push_option(L, index, "as")) {
        // An unused layer answers as the next new one would, and is not added.
        uint32_t count = q->world->layer_count;
        q->filter.as = carom_lua_check_layer(L, 1, -1, "as", &count);
        if (count > q->world->layer_count)
            carom_script_named(q->world->script, CAROM_SOUGHT_LAYER, lua_tostring(L, -1));
    }
    if (carom_lua_push_option(L, index, "triggers"))
        q->filter.triggers = carom_lua_check_boolean(L, -1, "triggers");
    q->filter.by_layers = carom_lua_push_option(L, index, "layers");
    if (q->filter.by_layers) q->filter.layers = check_layers(L, q->world);
    if (carom_lua_push_option(L, index, "rotation"))
        q->report.rotation = carom_lua_check_rotation(L, -1, "rotation");
    if (carom_lua_push_option(L, index, "filter")) {
        carom_lua_check_function(L, -1, "filter");
        q->function = lua_gettop(L);
    }
}

static bool passes(lua_State *L, const query *q, carom_actor actor) {
    if (!carom_actor_alive(q->world->core, actor)) return false;
    lua_pushvalue(L, q->function);
    carom_lua_push_actor(L, 1, actor);
    lua_call(L, 1, 1);
    bool passed = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return passed;
}

/// Keeps at most `most` of a list of items that each start with an actor, and that pass the filter.
/// They are left in a buffer on the stack.
static const void *sift(lua_State *L, const query *q, const void *items, size_t *count, size_t size,
                        size_t most) {
    if (!q->function || *count == 0) return items;
    char *copy = carom_lua_push_buffer(L, *count, size);
    memcpy(copy, items, *count * size);
    size_t kept = 0;
    for (size_t i = 0; i < *count && kept < most; i++)
        if (passes(L, q, *(const carom_actor *)(copy + i * size)))
            memmove(copy + kept++ * size, copy + i * size, size);
    *count = kept;
    return copy;
}

static void sift_hits(lua_State *L, query *q, size_t most) {
    carom_lua_try(L, q->status, &q->error);
    carom_hit_list *hits = &q->report.hits;
    hits->items = sift(L, q, hits->items, &hits->count, sizeof *hits->items, most);
}

/// Comes last, since the host may use the world and so end the loan of the core's list.
static void report(const query *q) {
    const carom_script *script = q->world->script;
    if (script->hooks.queried && q->world == script->world)
        script->hooks.queried(script->hooks.context, &q->report);
}

static void push_hit(lua_State *L, const query *q, const carom_hit *hit) {
    static const char *const fields[] = {"actor",  "point", "normal",   "distance", "fraction",
                                         "inside", "part",  "triangle", "material", NULL};
    carom_lua_push_record(L, "hit", fields);
    carom_lua_push_actor(L, 1, hit->actor);
    lua_setfield(L, -2, "actor");
    carom_lua_put_vec(L, "point", hit->point);
    carom_lua_put_vec(L, "normal", hit->normal);
    carom_lua_put_number(L, "distance", hit->distance);
    carom_lua_put_number(L, "fraction", hit->fraction);
    lua_pushboolean(L, hit->inside);
    lua_setfield(L, -2, "inside");
    carom_lua_put_surface(L, q->world, hit->actor, "part", hit->part, hit->triangle, hit->material);
}

/// `from`, `to` and the options are the last three arguments.
static int cast(lua_State *L, query *q, bool all) {
    int options = lua_gettop(L);
    carom_query *asked = &q->report;
    asked->from = carom_lua_check_vec(L, options - 2, "from");
    asked->to = carom_lua_check_vec(L, options - 1, "to");
    read_options(L, q, options, asked->shape ? shape_options : point_options);
    carom_cast request = {asked->from,     asked->to,          asked->shape,
                          asked->rotation, all || q->function, q->filter};
    ASK(q, carom_world_cast(q->world->core, &request, &asked->hits, &q->error));
    sift_hits(L, q, all ? SIZE_MAX : 1);
    if (all) lua_createtable(L, (int)asked->hits.count, 0);
    if (!all && asked->hits.count == 0) lua_pushnil(L);
    for (size_t i = 0; i < asked->hits.count; i++) {
        push_hit(L, q, &asked->hits.items[i]);
        if (all) lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    report(q);
    return 1;
}

int carom_lua_raycast(lua_State *L) {
    query q = start(L, "raycast", 4);
    return cast(L, &q, false);
}

int carom_lua_raycast_all(lua_State *L) {
    query q = start(L, "raycast_all", 4);
    return cast(L, &q, true);
}

static int sweep(lua_State *L, const char *kind, bool all) {
    query q = start(L, kind, 5);
    q.report.shape = carom_lua_check_shape(L, 2, "shape");
    return cast(L, &q, all);
}

int carom_lua_sweep(lua_State *L) {
    return sweep(L, "sweep", false);
}

int carom_lua_sweep_all(lua_State *L) {
    return sweep(L, "sweep_all", true);
}

int carom_lua_height_at(lua_State *L) {
    query q = start(L, "height_at", 4);
    carom_vec top = {carom_lua_check_number(L, 2, "x"), INFINITY, 0};
    top.z = carom_lua_check_number(L, 3, "z");
    read_options(L, &q, 4, height_options);
    if (carom_lua_push_option(L, 4, "below")) top.y = carom_lua_check_number(L, -1, "below");
    carom_hit_list *hits = &q.report.hits;
    ASK(&q, carom_world_height_at(q.world->core, top, q.function != 0, &q.filter, hits, &q.error));
    sift_hits(L, &q, 1);

    bool found = hits->count > 0;
    double level = found ? hits->items->point.y : isinf(top.y) ? 0 : top.y;
    q.report.to = (carom_vec){top.x, level, top.z};
    q.report.from = isinf(top.y) ? q.report.to : top;
    if (found) {
        lua_pushnumber(L, level);
        carom_lua_push_actor(L, 1, hits->items->actor);
        carom_lua_push_vec(L, hits->items->normal);
    } else {
        lua_pushnil(L);
    }
    report(&q);
    return found ? 3 : 1;
}

/// The place and the options are the last two arguments.
static void read_region(lua_State *L, query *q) {
    int options = lua_gettop(L);
    carom_query *asked = &q->report;
    asked->from = asked->to =
        carom_lua_check_vec(L, options - 1, asked->shape ? "position" : "point");
    q->filter.triggers = true;
    read_options(L, q, options, asked->shape ? shape_options : point_options);
}

static int give_actors(lua_State *L, query *q) {
    carom_lua_try(L, q->status, &q->error);
    carom_actor_list *actors = &q->report.actors;
    actors->items = sift(L, q, actors->items, &actors->count, sizeof *actors->items, SIZE_MAX);
    carom_lua_push_actors(L, 1, *actors);
    report(q);
    return 1;
}

int carom_lua_query_shape(lua_State *L) {
    query q = start(L, "query_shape", 4);
    carom_query *asked = &q.report;
    asked->shape = carom_lua_check_shape(L, 2, "shape");
    read_region(L, &q);
    ASK(&q, carom_world_query_shape(q.world->core, asked->shape, asked->from, asked->rotation,
                                    &q.filter, &asked->actors, &q.error));
    return give_actors(L, &q);
}

typedef carom_status point_query(carom_world *, carom_vec, const carom_filter *, carom_actor_list *,
                                 carom_error *);

static int query_at_point(lua_State *L, const char *kind, point_query *ask) {
    query q = start(L, kind, 3);
    read_region(L, &q);
    ASK(&q, ask(q.world->core, q.report.from, &q.filter, &q.report.actors, &q.error));
    return give_actors(L, &q);
}

int carom_lua_query_point(lua_State *L) {
    return query_at_point(L, "query_point", carom_world_query_point);
}

int carom_lua_query_floor(lua_State *L) {
    return query_at_point(L, "query_floor", carom_world_query_floor);
}
