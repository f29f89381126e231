// The kinds of userdata that the module makes. A class is a table of fields and one of methods,
// which drive reading, writing, `pairs` and spelling hints.
//
// Every instance starts with a pointer to its class, so telling one costs no table lookup.
#pragma once
#include "script/args.h"

typedef struct carom_lua_field carom_lua_field;
struct carom_lua_field {
    const char *name;
    /// Pushes the value. The instance is also at stack index 1.
    void (*get)(lua_State *L, void *self, const carom_lua_field *field);
    /// Checks the value at `index` and puts it in `target`. NULL makes the field read only.
    void (*set)(lua_State *L, int index, void *target, const carom_lua_field *field);
    size_t offset; ///< For a getter or setter that serves several fields.
    uint64_t bits; ///< The class's own. For an actor, what a write adds to its `changes`.
    const char *const *choices; ///< For an enumeration: the name of each value, and then NULL.
};

/// Declares a `get` function, which may leave `self` and `field` unused.
#define CAROM_LUA_GETTER(name)                                                                     \
    static void name(lua_State *L, __attribute__((unused)) void *self,                             \
                     __attribute__((unused)) const carom_lua_field *field)

typedef struct {
    const carom_lua_field *fields; ///< Each list may be NULL, and ends with a NULL name.
    const luaL_Reg *methods;
    /// Writes the value at stack index 3. Without this, `set` is given the instance.
    void (*write)(lua_State *L, void *self, const carom_lua_field *field);
    /// If set, it takes each write first, and hands those that it leaves to
    /// `carom_lua_write_member`.
    lua_CFunction intercept;
} carom_lua_members;

typedef struct {
    const char *name; ///< "actor".
    const char *noun; ///< "an actor".
    carom_lua_members members;
    const luaL_Reg *metamethods;
    bool numbered;      ///< The fields can also be read as [1], [2] and so on.
    bool plain;         ///< An instance never changes, and its bytes are its value.
    const char *advice; ///< Added to the error for a write that is refused. May be NULL.
} carom_lua_class;

/// Makes the metatable. Call it once for each state, before making an instance; the vec's first.
void carom_lua_define(lua_State *L, const carom_lua_class *class);
/// The same for a class whose members come from code that is built on it. They must last as long as
/// the state.
void carom_lua_define_with(lua_State *L, const carom_lua_class *class,
                           const carom_lua_members *members);

/// The `__newindex` of every class.
int carom_lua_write_member(lua_State *L);

static inline void carom_lua_push_metatable(lua_State *L, const carom_lua_class *class) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, class);
}

/// Pushes an instance, of which only the class pointer is set.
void *carom_lua_new(lua_State *L, const carom_lua_class *class, size_t size, int user_values);
/// Pushes the table from each member's name to its function, or its field as a light userdata.
void carom_lua_push_members(lua_State *L, const carom_lua_class *class);

/// The instance at `index`, or NULL.
static inline void *carom_lua_to(lua_State *L, int index, const carom_lua_class *class) {
    const carom_lua_class **instance = lua_touserdata(L, index);
    bool matches = instance && lua_rawlen(L, index) >= sizeof(void *) && *instance == class;
    return matches ? (void *)instance : NULL;
}

void *carom_lua_check(lua_State *L, int index, const char *what, const carom_lua_class *class);
/// A method's first argument. The error shows a caller who used a dot the colon.
void *carom_lua_check_self(lua_State *L, const carom_lua_class *class);
/// Raises the error for a key that names no member, or no field that can be written.
_Noreturn void carom_lua_fail_member(lua_State *L, const carom_lua_class *class, const char *key,
                                     bool writing);

/// Scripts make vectors by the million, so every function of every class has their metatable at
/// hand, as this upvalue.
#define CAROM_LUA_VEC_UPVALUE 1

/// A getter for a member of the instance at `field->offset`.
void carom_lua_get_number(lua_State *L, void *self, const carom_lua_field *field);

/// Pushes an empty table for a result that has these fields. It is a plain table, but reading a
/// near miss of one of them is an error. `names` must be static: its address is the cache's key.
void carom_lua_push_record(lua_State *L, const char *what, const char *const *names);
// Each sets a field of the table on top of the stack.
void carom_lua_put_number(lua_State *L, const char *key, double number);
void carom_lua_put_integer(lua_State *L, const char *key, uint64_t integer);
/// NULL leaves the field nil.
void carom_lua_put_text(lua_State *L, const char *key, const char *text);
