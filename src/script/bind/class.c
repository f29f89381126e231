// Metatables made from class descriptions.
#include "script/bind/class.h"
#include "script/bind/state.h"
#include <string.h>

// The upvalues of the metamethods that all classes share. A class's own functions have the first.
enum { VEC_METATABLE = CAROM_LUA_VEC_UPVALUE, BY_NAME, CLASS, MEMBERS, SHORTCUTS };
enum { MAX_MEMBERS = 128, ROOM = 64, SHORTCUT_BITS = 7, SHORTCUT_COUNT = 1 << SHORTCUT_BITS };

/// Lua keeps one copy of each short string, so a field can be found by the address of its name, in
/// an open hash table of these. A key that is not found there is looked up in BY_NAME.
typedef struct {
    const void *name; ///< BY_NAME keeps it alive.
    const carom_lua_field *field;
} shortcut;

typedef struct {
    const carom_lua_members *members;
    shortcut all[SHORTCUT_COUNT];
} shortcuts;

/// The entry for the key at `index`, or else an empty one.
static shortcut *find_shortcut(lua_State *L, shortcuts *table, int index) {
    shortcut *all = table->all;
    const void *name = lua_topointer(L, index);
    size_t place = (uintptr_t)name * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SHORTCUT_BITS);
    while (all[place].name != name && all[place].name) place = (place + 1) % SHORTCUT_COUNT;
    return &all[place];
}

/// Scripts cannot reach a metatable, so a metamethod's first argument is always an instance.
static const carom_lua_class *running_class(lua_State *L) {
    return lua_touserdata(L, lua_upvalueindex(CLASS));
}

static const carom_lua_members *running_members(lua_State *L) {
    return lua_touserdata(L, lua_upvalueindex(MEMBERS));
}

static int read_member(lua_State *L) {
    const carom_lua_field *field =
        find_shortcut(L, lua_touserdata(L, lua_upvalueindex(SHORTCUTS)), 2)->field;
    if (field) {
        field->get(L, lua_touserdata(L, 1), field);
        return 1;
    }
    lua_pushvalue(L, 2);
    int type = lua_rawget(L, lua_upvalueindex(BY_NAME));
    if (type == LUA_TLIGHTUSERDATA) {
        field = lua_touserdata(L, -1);
        field->get(L, lua_touserdata(L, 1), field);
    } else if (type == LUA_TNIL && lua_type(L, 2) == LUA_TSTRING) {
        carom_lua_fail_member(L, running_class(L), lua_tostring(L, 2), false);
    }
    return 1;
}

int carom_lua_write_member(lua_State *L) {
    shortcuts *table = lua_touserdata(L, lua_upvalueindex(SHORTCUTS));
    const carom_lua_members *members = table->members;
    const carom_lua_field *field = find_shortcut(L, table, 2)->field;
    if (!field) {
        lua_pushvalue(L, 2);
        lua_rawget(L, lua_upvalueindex(BY_NAME));
        field = lua_touserdata(L, -1);
    }
    if (!field || !field->set) {
        const char *key = field ? field->name : carom_lua_check_text(L, 2, "a field's name");
        carom_lua_fail_member(L, running_class(L), key, true);
    }
    if (members->write)
        members->write(L, lua_touserdata(L, 1), field);
    else
        field->set(L, 3, lua_touserdata(L, 1), field);
    return 0;
}

/// The iterator of `pairs`: the fields that are not nil, in the class's order.
static int next_field(lua_State *L) {
    const carom_lua_class *class = running_class(L);
    void *self = carom_lua_check(L, 1, "the value iterated", class);
    lua_settop(L, 2);
    const carom_lua_field *field = running_members(L)->fields;
    if (!lua_isnil(L, 2)) {
        if (lua_rawget(L, lua_upvalueindex(BY_NAME)) != LUA_TLIGHTUSERDATA) return 0;
        field = (const carom_lua_field *)lua_touserdata(L, -1) + 1;
    }
    for (; field && field->name; field++) {
        lua_settop(L, 1);
        field->get(L, self, field);
        if (lua_isnil(L, -1)) continue;
        lua_pushstring(L, field->name);
        lua_insert(L, -2);
        return 2;
    }
    return 0;
}

static int list_fields(lua_State *L) {
    for (int upvalue = 1; upvalue <= MEMBERS; upvalue++)
        lua_pushvalue(L, lua_upvalueindex(upvalue));
    lua_pushcclosure(L, next_field, MEMBERS);
    lua_pushvalue(L, 1);
    return 2;
}

static int name_class(lua_State *L) {
    lua_pushstring(L, running_class(L)->name);
    return 1;
}

/// Adds functions, which may be NULL, to the table on top of the stack.
static void add_functions(lua_State *L, const luaL_Reg *functions) {
    if (!functions) return;
    carom_lua_push_metatable(L, carom_script_of(L)->vec_class);
    luaL_setfuncs(L, functions, 1);
}

static void index_members(lua_State *L, const carom_lua_members *members, bool numbered) {
    lua_createtable(L, 0, ROOM); // Roomy, so that few lookups follow a chain.
    add_functions(L, members->methods);
    for (const carom_lua_field *field = members->fields; field && field->name; field++) {
        lua_pushlightuserdata(L, (void *)field);
        lua_setfield(L, -2, field->name);
        if (!numbered) continue;
        lua_pushlightuserdata(L, (void *)field);
        lua_rawseti(L, -2, field - members->fields + 1);
    }
}

static void make_shortcuts(lua_State *L, const carom_lua_members *members) {
    shortcuts *table = lua_newuserdatauv(L, sizeof *table, 0);
    *table = (shortcuts){.members = members};
    for (const carom_lua_field *field = members->fields; field && field->name; field++) {
        lua_pushstring(L, field->name);
        *find_shortcut(L, table, -1) = (shortcut){lua_topointer(L, -1), field};
        lua_pop(L, 1);
    }
}

/// The registry has the metatable under the class's address, and two more values under its parts'.
void carom_lua_define_with(lua_State *L, const carom_lua_class *class,
                           const carom_lua_members *members) {
    const luaL_Reg common[] = {
        {"__index", read_member},
        {"__newindex", members->intercept ? members->intercept : carom_lua_write_member},
        {"__pairs", list_fields},
        {"__tostring", name_class},
        {0}};
    carom_script *script = carom_script_of(L);
    if (!script->vec_class) script->vec_class = class;
    lua_pushlightuserdata(L, (void *)members);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &class->members);
    lua_createtable(L, 0, 16);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, class);
    carom_lua_push_metatable(L, script->vec_class);
    index_members(L, members, class->numbered);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &class->noun);
    lua_pushlightuserdata(L, (void *)class);
    lua_pushlightuserdata(L, (void *)members);
    make_shortcuts(L, members);
    luaL_setfuncs(L, common, SHORTCUTS);
    add_functions(L, class->metamethods);
    carom_lua_put_text(L, "__name", class->name);
    carom_lua_put_text(L, "__metatable", class->name);
    carom_lua_put_text(L, "noun", class->noun);
    lua_pop(L, 1);
}

void carom_lua_define(lua_State *L, const carom_lua_class *class) {
    carom_lua_define_with(L, class, &class->members);
}

void *carom_lua_new(lua_State *L, const carom_lua_class *class, size_t size, int user_values) {
    const carom_lua_class **instance = lua_newuserdatauv(L, size, user_values);
    *instance = class;
    carom_lua_push_metatable(L, class);
    lua_setmetatable(L, -2);
    return (void *)instance;
}

void carom_lua_push_members(lua_State *L, const carom_lua_class *class) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &class->noun);
}

void *carom_lua_check(lua_State *L, int index, const char *what, const carom_lua_class *class) {
    void *instance = carom_lua_to(L, index, class);
    if (!instance) carom_lua_fail_type(L, index, what, class->noun);
    return instance;
}

void *carom_lua_check_self(lua_State *L, const carom_lua_class *class) {
    void *self = carom_lua_to(L, 1, class);
    if (self) return self;
    lua_Debug call;
    bool named = lua_getstack(L, 0, &call) && lua_getinfo(L, "n", &call) && call.name;
    carom_lua_fail(L, "this is a method of %s; call it with a colon, as in %s:%s(...)", class->noun,
                   class->name, named ? call.name : "method");
}

void carom_lua_fail_member(lua_State *L, const carom_lua_class *class, const char *key,
                           bool writing) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &class->members);
    const carom_lua_members *members = lua_touserdata(L, -1);
    const char *names[MAX_MEMBERS + 1] = {0};
    int count = 0;
    for (const carom_lua_field *field = members->fields; field && field->name; field++)
        names[count++] = field->name;
    int field_count = count;
    for (const luaL_Reg *method = members->methods; method && method->name; method++)
        names[count++] = method->name;

    const char *advice = writing && class->advice ? class->advice : "";
    if (carom_lua_find_name(names, key) >= 0)
        carom_lua_fail(L, "%s.%s is read only%s%s", class->name, key, *advice ? ". " : "", advice);
    const char *meant = carom_lua_suggestion(names, key);
    bool method = meant ? carom_lua_find_name(names, meant) >= field_count : field_count == 0;
    carom_hint hint = carom_lua_hint(names, key);
    const char *joint = *hint.text ? " " : ". ";
    carom_lua_fail(L, "unknown %s %s '%.80s'%s%s%s", class->name, method ? "method" : "field", key,
                   hint.text, *advice ? joint : "", advice);
}

void carom_lua_get_number(lua_State *L, void *self, const carom_lua_field *field) {
    lua_pushnumber(L, *(const double *)((const char *)self + field->offset));
}

static int read_missing_field(lua_State *L) {
    if (lua_type(L, 2) != LUA_TSTRING) return 0;
    const char *const *names = lua_touserdata(L, lua_upvalueindex(2));
    const char *key = lua_tostring(L, 2);
    if (carom_lua_find_name(names, key) >= 0) return 0;
    const char *meant = carom_lua_suggestion(names, key);
    if (!meant || !carom_lua_near_miss(meant, key)) return 0;
    carom_lua_fail_name(L, lua_tostring(L, lua_upvalueindex(1)), key, names);
}

void carom_lua_push_record(lua_State *L, const char *what, const char *const *names) {
    int count = 0;
    while (names[count]) count++;
    lua_createtable(L, 0, count);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, (const void *)names) == LUA_TNIL) {
        lua_pop(L, 1);
        lua_createtable(L, 0, 1);
        lua_pushfstring(L, "%s field", what);
        lua_pushlightuserdata(L, (void *)names);
        lua_pushcclosure(L, read_missing_field, 2);
        lua_setfield(L, -2, "__index");
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, (const void *)names);
    }
    // A script can reach this metatable, and must not get a finalizer past a sandbox that way.
    lua_pushliteral(L, "__gc");
    lua_pushnil(L);
    lua_rawset(L, -3);
    lua_setmetatable(L, -2);
}

void carom_lua_put_number(lua_State *L, const char *key, double number) {
    lua_pushnumber(L, number);
    lua_setfield(L, -2, key);
}

void carom_lua_put_integer(lua_State *L, const char *key, uint64_t integer) {
    lua_pushinteger(L, (lua_Integer)integer);
    lua_setfield(L, -2, key);
}

void carom_lua_put_text(lua_State *L, const char *key, const char *text) {
    lua_pushstring(L, text);
    lua_setfield(L, -2, key);
}
