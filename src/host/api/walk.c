// `require "carom.walk"`, which is written in Lua.
#include "host/api/api.h"
#include "walk_library.h"

static int warn(lua_State *L) {
    size_t length = 0;
    const char *text = luaL_checklstring(L, 1, &length);
    carom_run_note(carom_run_of(L), CAROM_NOTE_WARNING, text, length);
    return 0;
}

/// Takes a list of names and a name, and gives the one that it is a near miss of, or nil.
static int suggest(lua_State *L) {
    size_t count = lua_rawlen(L, 1);
    const char **names = (const char **)lua_newuserdatauv(L, (count + 1) * sizeof *names, 0);
    for (size_t i = 0; i <= count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, 1, (lua_Integer)i + 1);
        names[i] = lua_tostring(L, -1);
    }
    lua_pushstring(L, count > 0 ? carom_lua_suggestion(names, luaL_checkstring(L, 2)) : NULL);
    return 1;
}

static bool first_hit(carom_world *world, carom_vec from, double rise, carom_hit *hit) {
    carom_hit_list hits = {0};
    carom_cast ray = {.from = from, .to = {from.x, rise, from.z}};
    if (carom_world_cast(world, &ray, &hits, NULL) != CAROM_OK || hits.count == 0) return false;
    *hit = hits.items[0];
    return true;
}

/// Of the mesh that a ray has hit: whether that triangle's front faces up, and how tall the mesh
/// is.
typedef struct {
    bool is_mesh, faces_up;
    double height;
} surface;

static surface surface_of(const carom_world *world, const carom_hit *hit) {
    carom_actor_def def;
    if (hit->triangle == CAROM_NO_INDEX || !carom_actor_get(world, hit->actor, &def))
        return (surface){0};
    const carom_shape_info *info = carom_shape_describe(def.shape);
    carom_part part = {.shape = def.shape, .rotation = CAROM_QUAT_IDENTITY};
    if (hit->part < info->part_count) part = info->parts[hit->part];
    info = carom_shape_describe(part.shape);
    if (info->kind != CAROM_SHAPE_MESH) return (surface){0};
    carom_transform at = {def.position, def.rotation, def.scale};
    carom_vec corners[3];
    for (size_t i = 0; i < 3; i++) {
        carom_vec local = info->vertices[info->triangles[3 * (size_t)hit->triangle + i]];
        corners[i] = carom_transform_point(&at, carom_quat_rotate(part.rotation, local));
    }
    carom_vec normal =
        carom_cross(carom_sub(corners[1], corners[0]), carom_sub(corners[2], corners[0]));
    carom_bounds bounds = carom_bounds_transformed(
        carom_bounds_transformed(info->bounds,
                                 &(carom_transform){part.position, part.rotation, {1, 1, 1}}),
        &at);
    return (surface){true, normal.y * at.scale.x * at.scale.y * at.scale.z > 0,
                     bounds.max.y - bounds.min.y};
}

/// What is overhead is the back of a mesh that rises and falls by more than `height`, and what is
/// underfoot is something else.
static bool is_under_terrain(carom_world *world, carom_vec point, const carom_hit *under,
                             double height) {
    carom_hit over;
    if (!first_hit(world, point, CAROM_MAX_COORDINATE, &over) ||
        (over.actor.index == under->actor.index && over.part == under->part))
        return false;
    surface terrain = surface_of(world, &over);
    return terrain.faces_up && terrain.height > height;
}

/// What is underfoot is the back of a ceiling: it faces down, at a floor that faces up.
static bool is_over_a_room(carom_world *world, const carom_hit *under, double height) {
    surface ceiling = surface_of(world, under);
    if (!ceiling.is_mesh || ceiling.faces_up) return false;
    for (carom_hit below = *under;
         first_hit(world, carom_sub(below.point, (carom_vec){0, height / 4, 0}),
                   -CAROM_MAX_COORDINATE, &below);)
        if (surface_of(world, &below).faces_up) return true;
    return false;
}

/// Takes a point and the capsule's height. Says whether the point is behind the level's scenery.
static int is_backstage(lua_State *L) {
    carom_world *world = carom_run_world(carom_run_of(L));
    carom_vec point = carom_lua_check_vec(L, 1, "point");
    double height = luaL_checknumber(L, 2);
    carom_hit under;
    lua_pushboolean(L, first_hit(world, point, -CAROM_MAX_COORDINATE, &under) &&
                           (is_under_terrain(world, point, &under, height) ||
                            is_over_a_room(world, &under, height)));
    return 1;
}

static int load_walk(lua_State *L) {
    static const luaL_Reg functions[] = {{"fail", carom_library_fail},
                                         {"warn", warn},
                                         {"suggest", suggest},
                                         {"is_backstage", is_backstage},
                                         {0}};
    luaL_newlib(L, functions);
    carom_load_library(L, embedded_files);
    return 1;
}

void carom_open_walk(lua_State *L) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushcfunction(L, load_walk);
    lua_setfield(L, -2, "carom.walk");
    lua_pop(L, 1);
}
