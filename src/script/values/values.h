// The values that belong to no world: vectors, rotations, bounds, shapes and models.
#pragma once
#include "script/bind/state.h"

// Each defines its classes, and adds its functions to the module's table on top of the stack.
void carom_lua_open_vec(lua_State *L);
void carom_lua_open_quat(lua_State *L);
void carom_lua_open_bounds(lua_State *L);
void carom_lua_open_shape(lua_State *L);
void carom_lua_open_model(lua_State *L);

/// A quicker `carom_lua_push_vec`, only for a class's getters, methods and metamethods.
void carom_lua_give_vec(lua_State *L, carom_vec vec);
/// As `carom_lua_get_number` and `carom_lua_put_number`.
void carom_lua_get_vec(lua_State *L, void *self, const carom_lua_field *field);
void carom_lua_put_vec(lua_State *L, const char *key, carom_vec vec);
/// Whether the value is a vec, a finite `{1, 2, 3}` or the like. `check_vec` says what is wrong.
bool carom_lua_to_finite_vec(lua_State *L, int index, carom_vec *vec);
/// As `carom_lua_give_vec`, but raises an error if the arithmetic overflowed. Returns 1.
int carom_lua_give_result(lua_State *L, carom_vec result);
/// A vector with all three components, for where a z of 0 is no safe guess: a size or a turn.
carom_vec carom_lua_check_xyz(lua_State *L, int index, const char *what);
/// The same, or one number for all three axes.
carom_vec carom_lua_check_extent(lua_State *L, int index, const char *what);
/// The same direction, scaled so that squaring it neither overflows nor gives zero.
carom_vec carom_lua_rescale(carom_vec v);
/// Raises an error unless each component is from `least` to `most`.
void carom_lua_limit_vec(lua_State *L, carom_vec vec, const char *what, double least, double most);
/// Pushes "(1, 2, 3)" and returns it.
const char *carom_lua_push_vec_text(lua_State *L, carom_vec vec);

/// Reads a list of vectors into a buffer, which it pushes.
carom_points carom_lua_push_points(lua_State *L, int index, const char *what);
void carom_lua_push_corners(lua_State *L, const carom_vec corners[8]);
void carom_lua_push_bounds(lua_State *L, carom_bounds bounds);
/// A bounds value, or `{min =, max =}`.
carom_bounds carom_lua_check_bounds(lua_State *L, int index, const char *what);
/// Whether the value is a bounds value, or a table with a `min` or a `max`.
bool carom_lua_is_bounds(lua_State *L, int index);
void carom_lua_push_sphere(lua_State *L, carom_sphere sphere);

/// Pushes a shape value that holds nothing yet, and returns the place for its one reference.
carom_shape **carom_lua_new_shape(lua_State *L);
/// The name of a part of a compound, or NULL. `shape` may be NULL and `part` out of range.
const char *carom_lua_part_name(const carom_shape *shape, uint32_t part);

/// Loads the file named at `path`, with the options at `options` if that is not 0, and pushes it.
void carom_lua_push_model(lua_State *L, int path, int options);
/// Borrowed from the Lua value.
carom_model *carom_lua_check_model(lua_State *L, int index, const char *what);
/// Pushes a shape of the model at `index`: the same value each time.
void carom_lua_push_model_shape(lua_State *L, int index, carom_volume volume);
